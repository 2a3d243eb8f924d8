"""The columns of every table in results/tables. docs/outputs.md says what they mean."""

PROBE = ["model", "unit", "words", "layer", "probe", "task"]
MEASURES = ["direction", "position", "metric", "value", "low", "high", "baseline", "control", "n"]
BREAKDOWN = ["by", "bin", *(name for name in MEASURES if name != "position")]
ITEMS = ["listed", "left_out", "reasons", "probed", "tested", "leaking"]
SURFACE = {
    "scores": PROBE + MEASURES,
    "breakdown": PROBE + BREAKDOWN,
    "counts": [*PROBE, *ITEMS, "dtype", "predictions"],
}

SPLIT = ["model", "pairs", "split"]
SIMILARITY = {
    "scores": [
        *(*SPLIT, "method", "setting", "delay", "stride", "n", "pearson", "spearman"),
        *("spearman_low", "spearman_high", "selected", "chosen_on", "p_value"),
        *("partial_spearman", "seeds", "seed_sd", "numbers", "note"),
    ],
    "differences": [*SPLIT, "method", "other", "difference", "low", "high", "n"],
    "small_samples": [*SPLIT, "method", "n", "settings", "median", "low", "high"],
    "permutations": [*SPLIT, "setting", "permutation", "spearman"],
    "counts": ["model", "pairs", "n", "texts", "dimensions", "truncated", "shared_texts"],
}

WHOLE_NUMBERS = ["layer", "position", "delay", "stride"]
TEXTS = [
    *("model", "unit", "words", "probe", "task", "direction", "metric", "by", "reasons", "dtype"),
    *("pairs", "split", "method", "other", "setting", "chosen_on", "note", "predictions"),
]
