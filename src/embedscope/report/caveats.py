"""What a reader must know before quoting a finding."""

from collections.abc import Iterator

from embedscope.config.defaults import FOLDS
from embedscope.report.comparisons import comparisons
from embedscope.report.tables import Results, where
from embedscope.report.wording import count, listing, span

MOST_NAMED = 3


def caveats(results: Results) -> list[str]:
    skipped = [f"Skipped: {'; '.join(results.run['skipped'])}."] * bool(results.run["skipped"])
    return [*_surface(results), *_similarity(results), *skipped]


def _surface(results: Results) -> Iterator[str]:
    counts = where(results.labelled("surface_counts"), asked=False)
    if counts.empty:
        return
    config = results.run["config"]["surface"]
    folds, run_folds, pairs = config["folds"], config["run_folds"], config["substring_pairs"]
    sampled = counts[counts["probed"] < counts["listed"] - counts["left_out"]]
    if config["max_items"] and len(sampled):
        yield (
            f"At most {config['max_items']:,} of {span(sampled['listed'])} items were sampled "
            "(max_items). Probes learn from fewer, so scores are lower than in full."
        )
    if folds < FOLDS:
        yield (
            f"There are {folds} folds, not {FOLDS}: a probe learns from {1 - 1 / folds:.0%} "
            f"of the items, not {1 - 1 / FOLDS:.0%}, which lowers scores."
        )
    if run_folds and run_folds < folds:
        yield f"Only {run_folds} of {folds} folds were run (run_folds), so intervals are wider."
    if pairs and (counts["task"] == "substring").any():
        yield (
            f"Substring probes saw at most {pairs:,} pairs an epoch (substring_pairs), "
            "which can lower their scores."
        )
    if config["random_folds"]:
        worst = counts.sort_values("leaking", ascending=False).drop_duplicates("series")
        leaks = [
            f"{count(row.leaking)} of {count(row.tested)} for {row.series}"
            for row in worst[worst["leaking"] > 0].itertuples()
        ]
        yield (
            "Under random_folds, test items with an equal in training leak and raise the scores: "
            f"{listing(leaks, MOST_NAMED)}."
            if leaks
            else "Folds were random (random_folds), but no test item has an equal in training."
        )
    if not counts["featured"].all():
        yield "Findings are of each model's last probed layer; the layer curves show the others."


def _similarity(results: Results) -> Iterator[str]:
    compared = comparisons(results)
    if names := list(dict.fromkeys(one.pairs for one in compared if one.in_sample)):
        yield (
            f"On {listing(names, MOST_NAMED)}, settings were chosen in-sample, on the pairs that "
            "score them. That flatters the methods with many settings."
        )
    counts = results.tables["similarity_counts"]
    shared = counts[counts["shared_texts"] > 0].drop_duplicates("pairs")
    if names := [f"{count(row.shared_texts)} in {row.pairs}" for row in shared.itertuples()]:
        yield (
            f"Some test texts also occur where settings are chosen: {listing(names, MOST_NAMED)}. "
            "The test split is not wholly new."
        )
    if names := [
        f"{count(row.truncated)} of {count(row.texts)} for {row.model} on {row.pairs}"
        for row in counts[counts["truncated"] > 0].itertuples()
    ]:
        yield f"Texts were truncated to fit the model: {listing(names, MOST_NAMED)}."
