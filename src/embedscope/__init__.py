"""See what is inside an embedding.

Each public function loads its libraries on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from embedscope.inputs.pairs import read_pairs as read_pairs
    from embedscope.inputs.words import read_words as read_words
    from embedscope.items import Vocabulary as Vocabulary
    from embedscope.models.embedding import embed as embed
    from embedscope.models.tokens import vocabulary as vocabulary
    from embedscope.similarity.study import correlate as correlate
    from embedscope.surface.study import probe as probe
    from embedscope.topology.clouds import delay_embed as delay_embed
    from embedscope.topology.distances import bottleneck as bottleneck
    from embedscope.topology.distances import sliced_wasserstein as sliced_wasserstein
    from embedscope.topology.distances import wasserstein as wasserstein
    from embedscope.topology.inverse import explain_pair as explain_pair
    from embedscope.topology.inverse import trace as trace
    from embedscope.topology.persistence import diagrams as diagrams

_HOMES = {
    "Vocabulary": "items",
    "bottleneck": "topology.distances",
    "correlate": "similarity.study",
    "delay_embed": "topology.clouds",
    "diagrams": "topology.persistence",
    "embed": "models.embedding",
    "explain_pair": "topology.inverse",
    "probe": "surface.study",
    "read_pairs": "inputs.pairs",
    "read_words": "inputs.words",
    "sliced_wasserstein": "topology.distances",
    "trace": "topology.inverse",
    "vocabulary": "models.tokens",
    "wasserstein": "topology.distances",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'embedscope' has no attribute {name!r}")
    return getattr(import_module(f"embedscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
