"""The linear probe: ridge regression in closed form, on numbers or one-hot classes."""

import numpy as np

from embedscope.checks import Array
from embedscope.surface.targets import Lesson
from embedscope.surface.training import standardise

# Per training item. Generalised cross-validation on the training items chooses among them.
PENALTIES = np.logspace(-5, 3, 17)


def linear(known: Array, lesson: Lesson, asked: Array) -> Array:
    """Answers for the `asked` vectors, as (items, questions) numbers or class indices."""
    x, queries = standardise(known, asked)
    predicted = np.zeros((len(asked), lesson.targets.shape[1]), lesson.targets.dtype)
    # Questions that are asked of the same items share one decomposition.
    alike: dict[bytes, list[int]] = {}
    for question, weights in enumerate(lesson.weights.T):
        if weights.any():
            alike.setdefault(weights.tobytes(), []).append(question)
    for questions in alike.values():
        weights = lesson.weights[:, questions[0]]
        rows = weights > 0
        ridge = _Ridge(x[rows], weights[rows])
        for question in questions:
            y = lesson.targets[rows, question, None]
            if lesson.classes is None:
                predicted[:, question] = ridge.predict(y, queries)[:, 0]
            else:
                seen = np.unique(y)
                predicted[:, question] = seen[ridge.predict(y == seen, queries).argmax(1)]
    return predicted


class _Ridge:
    """Weighted ridge with a free intercept, for any targets and penalty."""

    def __init__(self, x: Array, weights: Array) -> None:
        self.shares = weights / weights.sum()
        self.centre = self.shares @ x
        self.x = (x - self.centre) * np.sqrt(self.shares)[:, None]
        spectrum, self.basis = np.linalg.eigh(np.float64(self.x.T @ self.x))
        self.spectrum = spectrum.clip(0)

    def predict(self, y: Array, queries: Array) -> Array:
        mean = self.shares @ y
        centred = (y - mean) * np.sqrt(self.shares)[:, None]
        moments = self.basis.T @ (self.x.T @ centred)
        inverse = 1 / (self.spectrum + PENALTIES[:, None])
        explained = (inverse * (2 - self.spectrum * inverse)) @ np.square(moments).sum(1)
        residual = np.maximum(np.square(centred, dtype=np.float64).sum() - explained, 1e-12)
        freedom = np.maximum(len(y) - 1 - inverse @ self.spectrum, 1e-9)
        best = np.argmin(residual / freedom**2)
        return mean + (queries - self.centre) @ np.float32(
            self.basis @ (inverse[best] * moments.T).T
        )
