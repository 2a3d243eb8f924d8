"""What each feature costs through Python, for an input and for ten times as much."""

from functools import partial

import numpy as np
import pandas as pd
from harness import heading, measure, row

import embedscope as es
from embedscope.models.sources import resolve


def unit_vectors(count, width):
    vectors = np.random.default_rng(count).standard_normal((count, width), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def words(count, step):
    import wordfreq

    return wordfreq.top_n_list("en", count * step)[::step]


def diagrams(count, width, stride=1, **options):
    return partial(es.diagrams, es.delay_embed(unit_vectors(count, width), 1, stride), **options)


def distances(count, width, name):
    found = diagrams(2 * count, width)()
    return partial(getattr(es, name), found[::2], found[1::2])


def correlate(count, width, method, **options):
    texts = [str(number) for number in range(2 * count)]
    pairs = pd.DataFrame({"text1": texts[::2], "text2": texts[1::2], "score": np.arange(count) % 6})
    vectors = unit_vectors(len(texts), width)
    return partial(es.correlate, vectors, texts, pairs, methods=[method], **options)


def probe(count, width, task, name):
    candidates = es.Vocabulary(words(2000, 1), unit_vectors(2000, width))
    options = {"probe": name, "run_folds": 1, "epochs": 2, "candidates": candidates}
    return partial(es.probe, unit_vectors(count, width), words(count, 2), task, **options)


def embed(count, name):
    return partial(es.embed, name, words(count, 10), unit="word")


def every_layer(count, name):
    from embedscope.models.words import embed_words

    return partial(embed_words, resolve(name), words(count, 10), None, None, "{word}")


def ask(count, name):
    from embedscope.surface.generation import generate

    return partial(generate, resolve(name), words(count, 10), "length", None, 0)


ONE_CELL = {"delays": [1], "strides": [4]}
CASES = {
    "Alpha diagrams, 768 components": (50, partial(diagrams, width=768)),
    "Alpha diagrams, 4,096 components": (5, partial(diagrams, width=4096)),
    "Rips diagrams, 768 components, stride 4": (
        20,
        partial(diagrams, width=768, stride=4, filtration="rips"),
    ),
    **{
        f"`{name}`, {width:,} components": (count, partial(distances, width=width, name=name))
        for name in ("wasserstein", "bottleneck", "sliced_wasserstein")
        for count, width in ((20, 768), (1, 4096))
    },
    **{
        f"`correlate`, {method}, 1,536 components": (
            count,
            partial(correlate, width=1536, method=method, **options),
        )
        for method, count, options in (
            ("delay", 100, ONE_CELL),
            ("sampled", 200, {}),
            ("transport", 50, ONE_CELL),
            ("tsne", 100, {"perplexities": [8], "repeats": 1}),
            ("pca", 200, {}),
            ("projection", 200, {}),
        )
    },
    **{
        f"`probe`, {name} {task}, {width:,} components": (
            count,
            partial(probe, width=width, task=task, name=name),
        )
        for name, task, width, count in (
            ("shared", "character", 4096, 2000),
            ("shared", "contains", 768, 2000),
            ("shared", "substring", 768, 2000),
            ("paper", "length", 4096, 2000),
            ("linear", "character", 768, 2000),
        )
    },
    "`embed`, words, `minilm`": (1000, partial(embed, name="minilm")),
    "Every layer of the same": (1000, partial(every_layer, name="minilm")),
    "Generation of lengths, `bert-base-cased`": (30, partial(ask, name="bert-base-cased")),
}


def timed(name, count):
    small, prepare = CASES[name]
    prepare(max(small // 5, 1))()
    work = prepare(count)
    return lambda: len(work())


def run():
    heading("Work", "Items", "Cost", "Ten times as many", "Growth")
    for name, (count, _) in CASES.items():
        (_, few, _), (_, many, megabytes) = (measure(timed, name, n) for n in (count, 10 * count))
        costs = f"{few:.3f} s", f"{many:.2f} s, {megabytes:.0f} MB"
        row(name, f"{count:,}", *costs, f"{many / few:.1f}×")
