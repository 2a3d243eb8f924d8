"""Word and sentence vectors against the libraries' usual calls. Loading the model is included."""

import numpy as np
from harness import measure, show, stsb_pairs

import embedscope as es
from embedscope.config import catalogue
from embedscope.inputs.downloads import download
from embedscope.models.sources import resolve

WORDS, PAIRS = 3000, 1500


def ours(folder, texts, unit):
    es.embed(folder, texts[:2], unit=unit)
    return lambda: es.embed(folder, texts, unit=unit)


def padded_batches(folder, words):
    import torch
    from transformers import AutoModel, AutoTokenizer

    from embedscope.devices import pick_device

    @torch.inference_mode()
    def work(words=words):
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModel.from_pretrained(folder).to(pick_device("auto"))
        batches = (words[start : start + 32] for start in range(0, len(words), 32))
        inputs = (tokenizer(batch, padding=True, return_tensors="pt") for batch in batches)
        vectors = [model(**own.to(model.device)).last_hidden_state[:, 0] for own in inputs]
        return torch.cat(vectors).cpu().numpy()

    work(words[:2])
    return work


def encode(folder, texts):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(folder).encode(texts[:2])
    return lambda: SentenceTransformer(folder).encode(texts)


def compare(name, folder, unit, items):
    peer, peer_name = {
        "word": (padded_batches, "transformers, padded batches of 32"),
        "sentence": (encode, "sentence-transformers"),
    }[unit]
    sides = measure(ours, folder, items, unit), measure(peer, folder, items)
    np.testing.assert_allclose(sides[0][0], sides[1][0], atol=1e-4)
    show(f"{len(items):,} {unit}s, {name}", peer_name, *sides, "equal to 1e-4")


def run():
    listed = es.read_words(download(*catalogue.GUTENBERG[:2]))
    words = listed[:: len(listed) // WORDS][:WORDS]
    texts = stsb_pairs(PAIRS)[["text1", "text2"]].stack().unique().tolist()
    for name, unit, items in (("bert-base-cased", "word", words), ("minilm", "sentence", texts)):
        compare(f"`{name}`", resolve(name).source, unit, items)
