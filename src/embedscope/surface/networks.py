"""Three-layer MLP probes that answer questions about one item.

`shared` is one trunk with an output for every question. `paper` is one plain MLP a question.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from embedscope.checks import Array
from embedscope.devices import pick_device
from embedscope.surface.targets import Lesson
from embedscope.surface.training import BATCH, Recipe, standardise, train

CHUNK = 1024
DROPOUT = 0.2
TRUSTS = np.linspace(0, 1.2, 13)


class DotProducts(nn.Linear):
    """The paper's head: a linear layer, and its output's dot product with each class's vector.

    A class with no token of its own (a row of zeros) learns its vector.
    """

    def __init__(self, inputs: int, vectors: Tensor) -> None:
        super().__init__(inputs, vectors.shape[1])
        self.fixed = nn.Buffer(vectors)
        self.missing = nn.Buffer(~vectors.any(1, keepdim=True))
        self.learnt = nn.Parameter(torch.zeros_like(vectors), bool(self.missing.any()))

    def forward(self, input: Tensor) -> Tensor:
        vectors = self.fixed + self.learnt * self.missing
        if len(vectors) > BATCH:
            return super().forward(input) @ vectors.T
        # The same product, in the order that is cheaper for few classes.
        return functional.linear(input, vectors @ self.weight, vectors @ self.bias)


class Dropout(nn.Module):
    """Each mask is a random stretch of one long draw, which is far cheaper than a new draw."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.kept: Tensor = nn.Buffer(functional.dropout(torch.ones(4 * BATCH * width), DROPOUT))

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        self.kept = self.kept.to(input.dtype)
        start = int(torch.randint(len(self.kept) - input.numel(), ()))
        return input * self.kept[start : start + input.numel()].view_as(input)


def _mlp(inputs: int, width: int, between: nn.Module, head: nn.Linear) -> nn.Sequential:
    first, second = nn.Linear(inputs, width), nn.Linear(width, head.in_features)
    return nn.Sequential(first, nn.ReLU(True), between, second, nn.ReLU(True), head)


def _loss(outputs: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """The weighted loss of (items, questions, classes) outputs, as a mean over the items."""
    if targets.is_floating_point():
        losses = (outputs[..., 0] - targets).square()
    else:
        losses = functional.cross_entropy(outputs.flatten(0, 1), targets.ravel(), reduction="none")
    return (losses.ravel() * weights.ravel()).sum() / len(outputs)


def _fit(
    network: nn.Module, offset: Tensor, data: tuple[Tensor, ...], used: Tensor, recipe: Recipe
) -> None:
    """Train `offset + network(x)`, of shape (questions, classes), on the items marked `used`."""

    def loss(rows: Tensor) -> Tensor:
        x, y, weights = (part.index_select(0, rows) for part in data)
        outputs = network(x).view(-1, *offset.shape)
        return _loss(outputs + offset.to(outputs.dtype), y, weights)

    items = used.nonzero()[:, 0]
    size = recipe.batch_size(len(items))
    orders = (items[torch.randperm(len(items))] for _ in range(recipe.epochs))
    losses = (loss(rows) for order in orders for rows in order.split(size))
    train(network, losses, recipe.epochs * math.ceil(len(items) / size), recipe)


@torch.no_grad()
def _predict(network: nn.Module, offset: Tensor, x: Tensor, numbers: bool, trust: float) -> Array:
    outputs = (offset + trust * network(part).view(-1, *offset.shape) for part in x.split(CHUNK))
    return torch.cat([out[..., 0] if numbers else out.argmax(2) for out in outputs]).cpu().numpy()


def _tensors(recipe: Recipe, *arrays: Array) -> list[Tensor]:
    return [torch.as_tensor(array, device=pick_device(recipe.device)) for array in arrays]


def _log_priors(lesson: Lesson, classes: int) -> Array:
    columns = zip(lesson.targets.T, lesson.weights.T, strict=True)
    counts = np.stack([np.bincount(column, weight, classes) for column, weight in columns]) + 0.1
    return np.log(counts / counts.sum(1, keepdims=True)).astype(np.float32)


def shared(known: Array, lesson: Lesson, groups: Array, asked: Array, recipe: Recipe) -> Array:
    """Answers for the `asked` vectors, as (items, questions) numbers or class indices.

    The network learns a correction to the best constant answer. A few training groups are kept
    back to choose how far to trust it, so on noise the probe gives that constant.
    """
    numbers = lesson.classes is None
    targets, centre, unit = lesson.targets, 0.0, 1.0
    if lesson.classes is None:
        centre, unit = targets.mean(), targets.std()
        targets, priors = standardise(targets)[0], np.zeros((1, 1), np.float32)
    else:
        priors = _log_priors(lesson, len(lesson.classes))
    arrays = (*standardise(known, asked), targets, lesson.weights, priors, _keep_back(groups))
    x, queries, y, weights, offset, back = _tensors(recipe, *arrays)

    # The output layer, with a row for each question and class, is most of the cost.
    head = nn.Linear(math.ceil(recipe.width / 2), offset.numel())
    network = _mlp(x.shape[1], recipe.width, Dropout(recipe.width), head).to(x.device)
    _fit(network, offset, (x, y, weights), ~back, recipe)
    trust = 1.0
    if back.any():
        with torch.no_grad():
            correction = network(x[back]).view(-1, *offset.shape)
        losses = [_loss(offset + t * correction, y[back], weights[back]).item() for t in TRUSTS]
        trust = TRUSTS[np.argmin(losses)]
    predicted = _predict(network, offset, queries, numbers, trust)
    return centre + unit * predicted if numbers else predicted


def _keep_back(groups: Array) -> Array:
    """Mark a tenth of the groups, or 500 of them if that is fewer."""
    names = np.unique(groups)
    return np.isin(groups, names[torch.randperm(len(names))[: min(len(names) // 10, 500)].numpy()])


def paper(
    known: Array, lesson: Lesson, class_vectors: Array | None, asked: Array, recipe: Recipe
) -> Array:
    """The same answers from an MLP for each question, with a dot-product head if given vectors."""
    x, queries, y, weights = _tensors(recipe, known, asked, lesson.targets, lesson.weights)
    offset = x.new_zeros(1, 1 if lesson.classes is None else len(lesson.classes))
    columns = []
    for target, weight in zip(y.split(1, 1), weights.split(1, 1), strict=True):
        head = (
            nn.Linear(recipe.width, offset.numel())
            if class_vectors is None
            else DotProducts(recipe.width, torch.tensor(class_vectors))
        )
        network = _mlp(x.shape[1], recipe.width, nn.Identity(), head).to(x.device)
        rows = weight[:, 0] > 0
        if rows.any():
            _fit(network, offset, (x, target, weight), rows, recipe)
        columns.append(_predict(network, offset, queries, lesson.classes is None, 1))
    return np.hstack(columns)
