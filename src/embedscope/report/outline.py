"""The report's sections, in order."""

from embedscope.report import similarity_charts, similarity_tables, surface_charts, surface_tables
from embedscope.report.blocks import Part, Section
from embedscope.report.comparisons import Comparison, comparisons
from embedscope.report.example_pairs import example_part
from embedscope.report.predictions import predictions
from embedscope.report.provenance import provenance
from embedscope.report.tables import Results

# Later comparisons start folded, and go without example pairs.
MOST_OPEN = 4

SURFACE = "Does a vector know how its word is spelt? Probes are scored on held-out items."
SIMILARITY = (
    "Correlations are of a method's distance against the similarity score, so −1 is best and 0 is "
    "no relation. Brackets and bars are 95% intervals, unless noted."
)
COLUMNS = (
    "“Minus cosine” is a paired difference in Spearman. “Given cosine” is the partial correlation: "
    "near 0, the method adds nothing to cosine. “p of the search” is how often shuffled scores "
    "give some setting as good a correlation, on the pairs where settings are chosen."
)
CHARTS = (
    "The order of a vector's components is arbitrary: if shuffling them does as well, the delay "
    "cell owes nothing to it. Judge that on test, as the cell was chosen for the model's order. On "
    "few pairs the best of many settings looks good by luck: that chart's bars hold the middle "
    "90% of random draws, and its legend counts the settings."
)


def sections(results: Results) -> list[Section]:
    found = [_surface(results)] if len(results.scores) else []
    found += [_similarity(one, place) for place, one in enumerate(comparisons(results))]
    return [*found, provenance(results)]


def _surface(results: Results) -> Section:
    makers = [
        *(surface_tables.probe_scores, surface_tables.generation),
        *(surface_charts.positions, surface_charts.layers, surface_charts.sizes, predictions),
    ]
    return Section("Surface", SURFACE, [make(results) for make in makers])


def _similarity(one: Comparison, place: int) -> Section:
    tables = [similarity_tables.methods(one), similarity_tables.differences(one)]
    charts, sizes = similarity_charts.charts(one), similarity_tables.equal_sizes(one)
    parts = [
        Part("Methods side by side", [COLUMNS], tables),
        Part("Settings, luck and size", [CHARTS], [sizes], charts),
    ]
    for entry in one.results.examples if place < MOST_OPEN else ():
        if (entry["model"], entry["pairs"]) == (one.model, one.pairs):
            parts += [example_part(one.name, example) for example in entry["examples"]]
    return Section(f"Similarity: {one.name}", SIMILARITY, parts, folded=place >= MOST_OPEN)
