import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from embedscope.surface import ridge
from embedscope.surface.targets import Lesson


def test_ridge_equals_scikit_learn(monkeypatch):
    monkeypatch.setattr(ridge, "PENALTIES", np.array([0.1]))
    rng = np.random.default_rng(0)
    known, asked = (np.float32(rng.normal(3, 2, (count, 12))) for count in (200, 30))
    y = known @ rng.normal(size=12) + rng.normal(size=200)
    weights = rng.uniform(0.5, 2, 200)
    scaler = StandardScaler().fit(known)
    model = Ridge(alpha=0.1 * weights.sum()).fit(scaler.transform(known), y, weights)
    found = ridge.linear(known, Lesson(y[:, None], weights[:, None]), asked)
    np.testing.assert_allclose(found[:, 0], model.predict(scaler.transform(asked)), atol=1e-4)
