"""Vectors of sentences, always computed in float32."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from embedscope.checks import Array
from embedscope.devices import pick_device
from embedscope.models import loading
from embedscope.models.batches import in_batches
from embedscope.models.encoder import Encoder
from embedscope.models.onednn import accelerate
from embedscope.models.sources import Model


def embed_sentences(
    model: Model, texts: Sequence[str], pooling: str | None, layer: int
) -> tuple[Array, int]:
    """(texts, width) vectors, and how many texts were cut to fit the model.

    A sentence-transformers model keeps its own pooling, normalisation and prompt, unless another
    pooling, layer, tokenizer or set of weights is asked for. Any other model is mean-pooled.
    """
    # bfloat16 moves a diagram by a quarter of a typical distance between two sentences.
    model = replace(model, dtype="float32")
    unchanged = (pooling, layer, model.tokenizer, model.weights) == (None, -1, None, "pretrained")
    if unchanged and Path(model.source, "modules.json").is_file():
        return _with_own_modules(model, list(texts))
    encoder = Encoder(model)
    sequences, cut = encoder.tokenize(texts)
    return encoder.encode(sequences, pooling or "mean", [layer])[0], len(cut)


def _with_own_modules(model: Model, texts: list[str]) -> tuple[Array, int]:
    from sentence_transformers import SentenceTransformer

    # SentenceTransformer makes up missing weights and a missing tokenizer; these refuse them.
    loading.load_tokenizer(model)
    auto_class = loading.encoder_class(loading.load_config(model))
    loading.load_network(replace(model, device="cpu"), auto_class)
    network = SentenceTransformer(
        model.source,
        device=str(pick_device(model.device)),
        trust_remote_code=model.trust_remote_code,
        model_kwargs={"dtype": model.dtype},
    ).float()
    accelerate(network)
    prompt = network.prompts.get(network.default_prompt_name) or ""
    lengths = [len(network.tokenizer(prompt + text)["input_ids"]) for text in texts]
    limit = network.max_seq_length or max(lengths, default=0)
    vectors = np.empty((len(texts), network.encode(["a"]).shape[1]), np.float32)

    def encode(batch: list[int]) -> Array:
        own = [texts[index] for index in batch]
        return network.encode(own, batch_size=len(own), show_progress_bar=False)

    for batch, encoded in in_batches((min(length, limit) for length in lengths), encode):
        vectors[batch] = encoded
    if not np.isfinite(vectors).all():
        raise ValueError("the model gave NaN or infinite vectors")
    return vectors, sum(length > limit for length in lengths)
