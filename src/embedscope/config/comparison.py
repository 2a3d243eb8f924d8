"""The methods that the similarity study compares, and every setting of each."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from embedscope.config import defaults
from embedscope.config.section import Choices, Count, Grid, Section
from embedscope.topology.limits import check_cloud_size

MOST_SETTINGS = 2000

Homology = Annotated[int, Field(ge=0, le=2)]
Order = Annotated[float, Field(ge=1, allow_inf_nan=False)]
Radii = Literal["squared", "plain"]


class Variant(NamedTuple):
    """One setting of one method. `labels` are the columns that name it in the table."""

    labels: dict[str, Any]
    options: dict[str, Any]

    @property
    def method(self) -> str:
        return self.labels["method"]

    @property
    def on_clouds(self) -> bool:
        return self.method in ("sampled", "transport")


class Sampled(Section):
    sizes: Grid[Annotated[int, Field(ge=2, le=1024)]] = (2, 4, 8)
    """Points in a cloud. With 2, a diagram is only the distance between them."""
    counts: Grid[Count] = (16, 64, 256, 1024)
    """Clouds for a sentence. More follow the scores better, and store more numbers."""
    dimension: Count = 3
    """Components in a point."""
    weights: tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...] = ()
    """How likely each component is to be drawn, one number for each. Empty means equally."""
    homology: Homology = 0
    """0 has a fast path; 1 and 2 need larger clouds and much longer."""
    radii: Radii = "plain"
    """`plain` or `squared`."""
    order: Order = 2
    """The order of the Wasserstein distance."""


class Comparison(Section):
    methods: Annotated[Choices[defaults.Method], Field(min_length=1)] = defaults.METHODS
    """Also `transport`, which compares the delay clouds without persistence."""
    normalize: bool = False
    """Scale every vector to length 1 first. Many sentence models already do."""
    delays: Grid[Count] = (1, 2, 4, 8, 16)
    """τ: the step between the components of one point."""
    strides: Grid[Count] = (1, 2, 4, 8, 16)
    """L: the step from one point to the next. Small strides cost the most."""
    dimension: Count = 3
    """Components in a point of a delay cloud. Only 3 has the fast path."""
    filtration: Literal["alpha", "rips"] = "alpha"
    """`alpha` or `rips`."""
    radii: Radii = "squared"
    """`squared`, as in the paper, or `plain`."""
    homology: Grid[Homology] = (1,)
    """Any of 0, 1 and 2. Several are combined into one distance."""
    distance: Literal["wasserstein", "bottleneck", "sliced"] = "wasserstein"
    """`wasserstein`, `bottleneck` or `sliced`. Changing it keeps the diagrams."""
    order: Order = 2
    """The order of `wasserstein`."""
    ground: Annotated[float, Field(ge=1)] = math.inf
    """The p of its ground metric: 1, 2, `.inf` or any number between."""
    directions: Count = 50
    """Slices of `sliced`."""
    sampled: Sampled = Sampled()
    """Settings of sampled clouds."""
    perplexities: Grid[Annotated[float, Field(gt=0, allow_inf_nan=False)]] = (1, 2, 4, 8)
    """t-SNE's grid."""
    pca_dimensions: Grid[Count] = (2,)
    """PCA's grid."""
    projection_dimensions: tuple[Annotated[int, Field(ge=1, le=100_000)], ...] = ()
    """The random projection's grid. Empty means 2 and each size that sampled clouds store."""
    repeats: Count = 3
    """Seeds for t-SNE and the projection, whose correlations are means over them."""

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        grids = (self.delays, self.strides), (self.sampled.sizes, self.sampled.counts)
        if (most := max(len(rows) * len(columns) for rows, columns in grids)) > MOST_SETTINGS:
            raise ValueError(f"a grid may have {MOST_SETTINGS:,} cells, not {most:,}")
        if self.filtration == "alpha" and (degree := max(self.homology)) >= self.dimension:
            raise ValueError(f"homology {degree} is always empty at dimension {self.dimension}")
        return self

    def check_width(self, width: int, prefix: str) -> None:
        if {"delay", "transport"} & set(self.methods):
            longest = (width - 1) // (self.dimension - 1) if self.dimension > 1 else math.inf
            if max(self.delays) > longest:
                raise ValueError(
                    f"{prefix}delays: {max(self.delays)} is too long for vectors of {width} "
                    f"components; use delays of at most {longest}"
                )
        if "delay" in self.methods:
            points = (width - 1 - (self.dimension - 1) * self.delays[0]) // self.strides[0] + 1
            try:
                check_cloud_size(points, self.dimension, self.homology[-1], self.filtration)
            except ValueError as error:
                raise ValueError(f"{prefix}strides: {error}") from None
        if "sampled" in self.methods and len(self.sampled.weights) not in (0, width):
            raise ValueError(
                f"{prefix}sampled.weights: has {len(self.sampled.weights)} numbers for vectors of "
                f"{width} components"
            )

    def topology(self) -> dict[str, Any]:
        """What the cells of the delay grid have in common."""
        keys = {"wasserstein": ("order", "ground"), "sliced": ("directions",), "bottleneck": ()}
        return {
            "homology": self.homology,
            "persistence": self.pick("dimension", "filtration", "radii"),
            "metric": self.pick("distance", *keys[self.distance]),
        }

    def variants(self, seed: int) -> Iterator[Variant]:
        seeds = {"seeds": [(seed + repeat) % 2**32 for repeat in range(self.repeats)]}
        cells = {"delay": self.delays, "stride": self.strides}
        clouds = {"size": self.sampled.sizes, "count": self.sampled.counts}
        draw = self.sampled.pick("dimension", "homology", "radii", "order")
        stored = [2, *((size - 1) * count for size, count in product(*clouds.values()))]
        methods: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
            "delay": (cells, self.topology()),
            "transport": (cells, self.pick("dimension")),
            "sampled": (clouds, draw | {"weights": self.sampled.weights or None, "seed": seed}),
            "tsne": ({"perplexity": self.perplexities}, seeds),
            "pca": ({"dimensions": self.pca_dimensions}, {}),
            "projection": (
                {"dimensions": sorted(set(self.projection_dimensions or stored))},
                seeds,
            ),
            "cosine": ({}, {}),
        }
        for method in self.methods:
            grid, common = methods[method]
            for values in product(*grid.values()):
                own = dict(zip(grid, values, strict=True))
                setting = ",".join(f"{key}={value:.12g}" for key, value in own.items()) or "full"
                labels = {"method": method, "setting": setting}
                yield Variant(labels | {key: own.get(key) for key in cells}, own | common)
