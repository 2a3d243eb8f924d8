"""Tables 2 and 3 of Hiraoka and Okazaki (2024), for the rows of a run that were made their way."""

from collections.abc import Mapping
from typing import Any

MEASURES = [
    ("length", "", "mse"),
    ("length", "", "weighted_f1"),
    ("substring", "", "weighted_f1"),
    ("character", "forward", "accuracy"),
    ("character", "backward", "accuracy"),
]
PROBES = {
    ("word2vec", "subword"): (9.48, 26.85, 99.68, 21.48, 18.93),
    ("fasttext", "subword"): (2.18, 30.23, 99.62, 37.67, 25.91),
    ("gensim:glove-wiki-gigaword-300", "subword"): (4.43, 19.06, 98.25, 19.38, 14.36),
    ("google-bert/bert-base-uncased", "subword"): (1.52, 42.68, 99.00, 38.80, 22.52),
    ("google-bert/bert-base-cased", "subword"): (1.48, 41.69, 99.63, 39.54, 26.35),
    ("google-t5/t5-base", "subword"): (1.61, 27.90, 99.83, 28.89, 13.05),
    ("meta-llama/Llama-2-7b-hf", "subword"): (0.35, 75.37, 99.93, 51.39, 41.93),
    ("meta-llama/Llama-2-7b-chat-hf", "subword"): (0.54, 60.99, 99.93, 51.68, 40.60),
    ("google-bert/bert-base-uncased", "word"): (1.16, 41.37, 98.58, 38.77, 32.81),
    ("google-bert/bert-base-cased", "word"): (3.79, 39.14, 98.59, 37.57, 34.30),
    ("google-t5/t5-base", "word"): (0.75, 52.30, 97.56, 48.10, 42.37),
    ("meta-llama/Llama-2-7b-hf", "word"): (0.35, 52.45, 98.21, 55.15, 47.37),
    ("meta-llama/Llama-2-7b-chat-hf", "word"): (1.00, 46.27, 98.13, 54.85, 47.87),
    ("google/canine-c", "word"): (0.38, 88.81, 99.91, 83.53, 77.27),
}
GENERATION = {
    "google-bert/bert-base-uncased": 9.97,
    "google-bert/bert-base-cased": 2.96,
    "meta-llama/Llama-2-7b-hf": 3.54,
    "meta-llama/Llama-2-7b-chat-hf": 21.08,
}
UNCHANGED = {"weights": "pretrained", "tokenizer": None, "pooling": None, "template": "{word}"}
PROBING = {"max_items": None, "random_folds": True, "folds": 10}
TRAINING = {"dimensions": 768, "window": 5, "min_count": 10, "epochs": 10}


def published(row: Any, run: Mapping[str, Any]) -> float | None:
    """The paper's figure for a row of scores, as printed there, if the two are comparable."""
    config, model = run["config"], run["models"][row.model]
    surface, measure = config["surface"], (row.question, row.direction, row.metric)
    same_words = row.words == "gutenberg" and row.words not in config["word_lists"]
    if not (UNCHANGED.items() <= model.items() and (same_words or row.unit == "subword")):
        return None
    if row.asked:
        same_prompt = row.probe == "length" and row.probe not in config["prompts"]
        same = same_prompt and surface["generation_words"] == 1000 and measure == MEASURES[1]
        return GENERATION.get(model["source"]) if same else None
    last = row.layer in ("", "-1") or (row.featured and surface["layers"] == "all")
    if row.probe != "paper" or not last or not PROBING.items() <= surface.items():
        return None
    if row.question == "substring" and surface["substring_pairs"]:
        return None
    figures = PROBES.get((_identity(model), row.unit), ())
    return dict(zip(MEASURES, figures, strict=False)).get(measure)


def _identity(model: Mapping[str, Any]) -> str:
    """Trained vectors have no hub id, and are known by their corpus and recipe."""
    if (training := model["train"]) and model["source"] == "wikipedia.xml.bz2":
        return training["algorithm"] if TRAINING.items() <= training.items() else ""
    return model["source"]
