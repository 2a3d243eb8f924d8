"""The results in about a dozen sentences, however many models there are."""

import math
from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from embedscope.report import comparisons as similarity
from embedscope.report.comparisons import METHODS, Comparison
from embedscope.report.measures import METRICS, beats, in_order, question_name, telling
from embedscope.report.tables import Results, groups, where
from embedscope.report.wording import amount, count, listing, signed, span

MOST_TASKS = 5
MOST_NAMED = 2
# More comparisons than this are told method by method.
MOST_COMPARISONS = 4

PASSED = "beat baseline and control"
PARTLY = "beat baseline and control only in part"
FAILED = "do not beat both baseline and control"
AGAINST_COSINE = {
    similarity.BETTER: "Better than cosine",
    similarity.UNCLEAR: "No clear difference from cosine",
    similarity.WORSE: "Worse than cosine",
    similarity.TOO_FEW: "Too few pairs to tell from cosine",
}


def findings(results: Results) -> list[str]:
    scores = telling(where(results.scores, featured=True))
    compared = similarity.comparisons(results)
    if len(compared) > MOST_COMPARISONS and "cosine" in compared[0].chosen:
        similar = _by_method(compared)
    else:
        similar = _cut([_against_cosine(one) for one in compared], MOST_COMPARISONS, "comparisons")
    return [
        *_cut(_by_question(where(scores, asked=False), ""), MOST_TASKS, "tasks"),
        *_by_question(where(scores, asked=True), " asked of the model"),
        *similar,
        *_projections(compared),
    ]


def _cut(lines: list[str], most: int, what: str) -> list[str]:
    if len(lines) <= most + 1:
        return lines
    return [*lines[:most], f"{len(lines) - most} more {what} are in the report's tables."]


def _by_question(scores: pd.DataFrame, how: str) -> list[str]:
    lines = []
    for question in dict.fromkeys(question for question, _, _ in in_order(scores)):
        rows = where(scores, question=question)
        outcomes: dict[str, list[str]] = {outcome: [] for outcome in (PASSED, PARTLY, FAILED)}
        for subject, own in groups(rows, "subject"):
            outcome, detail = _outcome(own)
            outcomes[outcome].append(f"{subject} ({detail})")
        clauses = [f"{listing(names, MOST_NAMED)} {k}" for k, names in outcomes.items() if names]
        tested = f"{question_name(question)}{how}, on {span(rows['n'])} items"
        lines.append(f"{tested}: {'; '.join(clauses)}.")
    return lines


def _outcome(scores: pd.DataFrame) -> tuple[str, str]:
    """A task is passed only if every one of its scores is."""
    rows = {row.direction or METRICS[row.metric]: row for row in scores.itertuples()}
    failed = [name for name, row in rows.items() if not beats(row)]
    if 0 < len(failed) < len(rows):
        return PARTLY, f"not in {listing(failed)}"
    first = next(iter(rows.values())).metric
    values = [f"{name} {_value(row)}" for name, row in rows.items() if row.metric == first]
    return FAILED if failed else PASSED, ", ".join(values)


def _value(row: Any) -> str:
    return amount(row.value) if row.metric == "mse" or math.isnan(row.value) else f"{row.value:.1%}"


def _against_cosine(one: Comparison) -> str:
    cosine, clauses = one.chosen.get("cosine"), defaultdict(list)
    for method, row in one.chosen.items():
        if math.isnan(row.spearman):
            clauses["Undefined"].append(METHODS[method])
            continue
        if method == "cosine":
            continue
        if cosine is None or math.isnan(cosine.spearman):
            label = "Follows the scores" if row.spearman_high < 0 else "Not shown to follow them"
        else:
            label = AGAINST_COSINE[one.verdict(method, "cosine")]
        clauses[label].append(f"{METHODS[method]} {signed(row.spearman, 2)}")
    split = "" if one.split == "all" else f" {one.split}"
    line = f"{one.name}, {count(one.reported['n'].max())}{split} pairs"
    line += ", chosen in-sample" * bool(one.in_sample) + " (Spearman, −1 is best)."
    if cosine is not None and not math.isnan(cosine.spearman):
        line += f" Cosine {signed(cosine.spearman, 2)}."
    return " ".join([line, *(f"{k}: {listing(names)}." for k, names in sorted(clauses.items()))])


def _by_method(compared: list[Comparison]) -> list[str]:
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for one in compared:
        for method, row in one.chosen.items():
            undefined = math.isnan(row.spearman + one.chosen["cosine"].spearman)
            verdicts[method]["undefined" if undefined else one.verdict(method, "cosine")] += 1
    sizes = span(one.reported["n"].max() for one in compared)
    return [f"Similarity, in {len(compared)} comparisons on {sizes} pairs:"] + [
        f"Against cosine, {METHODS[method]}: "
        f"{listing([f'{verdict} in {n}' for verdict, n in counts.most_common()])}."
        for method, counts in verdicts.items()
        if method != "cosine"
    ]


def _projections(compared: list[Comparison]) -> list[str]:
    verdicts = Counter(verdict for one in compared for _, _, verdict in one.equal_sizes)
    del verdicts[similarity.TOO_FEW]
    worse = verdicts[similarity.WORSE]
    if not verdicts:
        return []
    return [
        "A random projection does as well as sampled clouds of the same size, or better, in "
        f"{verdicts[similarity.AS_WELL]} of {verdicts.total()} cases"
        + (f", and is clearly worse in {worse}." if worse else ".")
    ]
