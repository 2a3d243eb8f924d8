"""Vectors of whole texts from a transformer."""

import unicodedata
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import torch

from embedscope.checks import Array, check_choice
from embedscope.config import defaults
from embedscope.models import loading
from embedscope.models.batches import in_batches
from embedscope.models.sources import Model

# For models that state no limit of their own.
LONGEST = 8192


def token_ids(tokenizer: Any, texts: Sequence[str], **options: Any) -> list[list[int]]:
    if not texts:
        return []
    # A word such as "</s>" is text, not a control token.
    return tokenizer(list(texts), split_special_tokens=True, **options)["input_ids"]


def holds_unknown(tokenizer: Any, ids: Sequence[int]) -> bool:
    # GPT-2 knows every byte, and has one token for the start, the end and the unknown.
    unknown = tokenizer.unk_token_id
    return unknown in ids and unknown != tokenizer.eos_token_id


def spell(tokenizer: Any, word: str) -> str:
    """The word as the model sees it: in lower case and without accents, if it is uncased."""
    normalizer = getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None)
    if normalizer is None:
        return word
    parts = (normalizer.normalize_str(part).replace("▁", " ") for part in word.split())
    return unicodedata.normalize("NFC", " ".join("".join(part.split()) for part in parts))


def longest_input(tokenizer: Any, network: Any) -> int:
    positions = getattr(network.config, "max_position_embeddings", None) or LONGEST
    # RoBERTa and its kin start counting positions after the padding index.
    skipped = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", -1) + 1
    return min(tokenizer.model_max_length, positions - skipped)


class Encoder:
    """Layer 0 is the embedding layer's output, layer k that of block k, and −1 the last."""

    def __init__(self, model: Model) -> None:
        self.config = loading.load_config(model)
        self.kind = loading.kind_of(self.config)
        self.tokenizer = loading.load_tokenizer(model)
        network = loading.load_network(model, loading.encoder_class(self.config))
        self.network = network.get_encoder() if self.kind == "encoder-decoder" else network
        self.network.config.use_cache = False
        self.opening = loading.opening(self.tokenizer, self.kind)

    def tokenize(self, texts: Sequence[str]) -> tuple[list[tuple[int, ...]], list[int]]:
        """Each text's token ids, and which texts were cut to fit the model."""
        limit = longest_input(self.tokenizer, self.network) - len(self.opening)
        sequences = token_ids(self.tokenizer, texts)
        long = [index for index, ids in enumerate(sequences) if len(ids) > limit]
        cut = token_ids(self.tokenizer, [texts[i] for i in long], truncation=True, max_length=limit)
        for index, ids in zip(long, cut, strict=True):
            sequences[index] = ids
        return [(*self.opening, *ids) for ids in sequences], long

    def encode(
        self, sequences: Sequence[tuple[int, ...]], pooling: str, layers: Sequence[int] | None
    ) -> Array:
        """(layers, sequences, width) float32 vectors, for every layer if `layers` is None."""
        check_choice(pooling, "pooling", get_args(defaults.Pooling))
        rows: dict[tuple[int, ...], int] = {}
        places = [rows.setdefault(ids, len(rows)) for ids in sequences]
        distinct = list(rows)
        shape = self._pool([self.tokenize(["a"])[0][0]], pooling, layers).shape
        vectors = np.empty((shape[0], len(distinct), shape[2]), np.float32)

        def pool(batch: list[int]) -> Array:
            return self._pool([distinct[row] for row in batch], pooling, layers)

        for batch, pooled in in_batches(map(len, distinct), pool):
            vectors[:, batch] = pooled
        if not np.isfinite(vectors).all():
            raise ValueError("the model gave NaN or infinite vectors; try dtype: float32")
        return vectors if len(distinct) == len(places) else vectors[:, places]

    @torch.inference_mode()
    def _pool(
        self, batch: list[tuple[int, ...]], pooling: str, layers: Sequence[int] | None
    ) -> Array:
        ids = torch.tensor(batch, device=self.network.device)
        length = ids.shape[1]
        # CANINE folds four characters into one position, and crashes on fewer.
        padding = (0, max(getattr(self.config, "downsampling_rate", 1) - length, 0))
        ids, mask = (torch.nn.functional.pad(x, padding) for x in (ids, torch.ones_like(ids)))
        only_last = layers is not None and list(layers) == [-1]
        output = self.network(
            input_ids=ids, attention_mask=mask, output_hidden_states=not only_last
        )
        states = [output.last_hidden_state] if only_last else output.hidden_states
        for layer in layers or ():
            if not -len(states) <= layer < len(states):
                raise ValueError(f"layer {layer} does not exist: the last is {len(states) - 1}")
        start = int(self.kind == "causal" and length > 1)  # after the BOS
        spans = {"first": slice(start, start + 1), "last": slice(-1, None)}
        span = spans.get(pooling, slice(start, None))
        chosen = states if layers is None else [states[layer] for layer in layers]
        pooled = [state[:, :length][:, span].float().mean(1) for state in chosen]
        return torch.stack(pooled).cpu().numpy()
