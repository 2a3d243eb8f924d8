import numpy as np
import pytest

import embedscope as es
from embedscope.topology.inverse import explain_pair, setter, trace
from embedscope.topology.persistence import alpha_tree
from oracles import dense_wasserstein

CASES = [
    {"filtration": "alpha", "homology": 0},
    {"filtration": "alpha", "homology": 1},
    {"filtration": "alpha", "homology": 2, "radii": "plain"},
    {"filtration": "rips", "homology": 0, "radii": "plain"},
    {"filtration": "rips", "homology": 1},
]


def diagram(vector, delay, stride, dimension=3, **options):
    return es.diagrams(es.delay_embed([vector], delay, stride, dimension), **options)[0]


def squared_radius(corners):
    """From the Cayley-Menger determinants."""
    squares = ((corners[:, None] - corners) ** 2).sum(axis=2)
    bordered = np.pad(squares, (1, 0), constant_values=1)
    bordered[0, 0] = 0
    return -np.linalg.det(squares) / np.linalg.det(bordered) / 2


@pytest.mark.parametrize("options", [*CASES, {"dimension": 2}, {"dimension": 4}])
@pytest.mark.parametrize(("delay", "stride"), [(1, 1), (3, 2)])
def test_the_named_components_and_no_others_move_a_value(delay, stride, options):
    vector = np.random.default_rng(0).normal(size=64)
    table, bars = trace(vector, delay, stride, **options), diagram(vector, delay, stride, **options)
    assert len(bars)
    assert table[["birth", "death"]].to_numpy().tolist() == bars.tolist()
    for component, nudge in enumerate(np.eye(64) * 1e-7):
        moved = diagram(vector + nudge, delay, stride, **options)
        nearest = np.abs(bars[:, None] - moved).max(axis=2).argmin(axis=1)
        changed = np.abs(moved[nearest] - bars) > 1e-13 * bars
        for end, column in enumerate([table.birth_components, table.death_components]):
            assert changed[:, end].tolist() == [component in named for named in column]


@pytest.mark.parametrize("options", CASES)
def test_among_ties_and_repeated_points_each_simplex_has_its_value(options):
    vector = np.round(np.random.default_rng(0).normal(size=300) * 3)
    [cloud] = es.delay_embed([vector], 1, 1)
    table = trace(vector, 1, 1, **options | {"radii": "squared"})
    for end in ("birth", "death") if options["homology"] else ("death",):
        radii = [squared_radius(cloud[list(simplex)]) for simplex in table[f"{end}_simplex"]]
        np.testing.assert_allclose(radii, table[end], 1e-9)
    assert not table.duplicated(["birth_simplex", "death_simplex"]).any()


def test_a_rips_loop_is_not_blamed_on_an_equal_edge_elsewhere():
    points = [[50, 0], [52, 0], [0, 0], [2, 0], [2, 2], [0, 2], [90, 0], [92, 2]]
    table = trace(np.ravel(points), 1, 2, dimension=2, filtration="rips")
    [row] = table.itertuples()
    assert set(row.birth_simplex + row.death_simplex) <= {2, 3, 4, 5}


def test_an_attached_edge_takes_its_value_from_the_obtuse_triangle():
    points = np.array([[0, 0], [4, 0], [2, 1.0]])
    tree = alpha_tree(points)
    assert setter(tree, points, [0, 1]) == (0, 1, 2)
    assert setter(tree, points, [0, 2]) == (0, 2)


@pytest.mark.parametrize("options", CASES)
@pytest.mark.parametrize(("order", "ground"), [(2, np.inf), (1, 2)])
def test_the_explanation_is_an_optimal_matching_of_both_traces(order, ground, options):
    vectors = np.random.default_rng(0).normal(size=(2, 100))
    table = explain_pair(*vectors, 2, 1, order=order, ground=ground, **options)
    expected = dense_wasserstein(*(diagram(v, 2, 1, **options) for v in vectors), order, ground)
    assert table.cost.sum() ** (1 / order) == pytest.approx(expected, 1e-9)
    np.testing.assert_allclose(table.share, table.cost / table.cost.sum())
    assert table.share.is_monotonic_decreasing

    left, right = (table[[f"birth{side}", f"death{side}"]].to_numpy() for side in "12")
    starts = np.where(np.isnan(left), right.mean(axis=1, keepdims=True), left)
    ends = np.where(np.isnan(right), left.mean(axis=1, keepdims=True), right)
    np.testing.assert_allclose(table.cost, np.linalg.norm(starts - ends, ground, axis=1) ** order)
    for side, vector in zip("12", vectors, strict=True):
        rows = table[[f"birth{side}", f"death{side}", f"components{side}"]].dropna(how="all")
        assert sorted(rows.itertuples(index=False, name=None)) == sorted(
            (row.birth, row.death, tuple(sorted({*row.birth_components, *row.death_components})))
            for row in trace(vector, 2, 1, **options).itertuples()
        )


def test_a_planted_change_takes_the_whole_share():
    first = np.random.default_rng(0).normal(size=120)
    table = explain_pair(first, first + 1e-6 * np.eye(120)[40], 1, 1)
    blamed = table.components1.fillna(table.components2).map(lambda components: 40 in components)
    assert blamed.mean() < 0.25
    assert table.share[blamed].sum() == pytest.approx(1)


def test_empty_and_equal_diagrams():
    vector, flat = np.random.default_rng(0).normal(size=40), np.zeros(40)
    columns = [
        "birth1",
        "death1",
        "components1",
        "birth2",
        "death2",
        "components2",
        "cost",
        "share",
    ]
    assert explain_pair(flat, flat, 1, 1).to_dict("list") == {name: [] for name in columns}
    assert set(explain_pair(vector, vector, 1, 1).share) == {0}
    for vectors, missing in [((vector, flat), "components2"), ((flat, vector), "components1")]:
        table = explain_pair(*vectors, 1, 1)
        assert table[missing].isna().all()
        assert table.share.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("first", "options", "message"),
    [
        (np.ones((1, 9)), {}, "first must have 1 axes"),
        ([0, 1, np.nan], {}, "NaN"),
        (np.ones(20_000), {}, "points at most"),
        (np.ones(9), {"order": 0}, "order"),
        (np.ones(9), {"filtration": "cech"}, "filtration"),
    ],
)
def test_bad_arguments_are_refused(first, options, message):
    with pytest.raises(ValueError, match=message):
        explain_pair(first, np.ones(9), 1, 1, **options)
