import numpy as np
import pytest
import torch

import embedscope as es
import planted

WORDS = planted.words(1200)
SIGNAL, NOISE = planted.vectors(WORDS), planted.noise(WORDS)
QUICK = {"folds": 3, "run_folds": 1, "width": 64}
PROBES = {"shared": {}, "linear": {}, "paper": {"epochs": 60}}


def scores(vectors, task, probe="shared", **options):
    table = es.probe(vectors, WORDS, task, probe=probe, **(QUICK | PROBES[probe] | options))
    return table.set_index("position" if task == "character" else "metric")


@pytest.mark.parametrize("probe", PROBES)
def test_a_planted_length_is_found(probe):
    mse = scores(SIGNAL, "length", probe).loc["mse"]
    assert mse.low < mse.value < mse.high < 0.1 * mse.baseline
    assert mse.control > 0.9 * mse.baseline


@pytest.mark.parametrize("probe", ["shared", "paper"])
def test_both_precisions_give_the_same_score_within_its_interval(monkeypatch, probe):
    capabilities = dict(torch.cpu.get_capabilities(), avx512_bf16=True)  # emulated, if need be
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    mixed, full = (
        scores(SIGNAL, "length", probe, bfloat16=flag, device="cpu").loc["mse"]
        for flag in (True, False)
    )
    assert mixed.value != full.value
    assert full.low < mixed.value < full.high


@pytest.mark.parametrize("probe", PROBES)
def test_only_the_planted_positions_are_found(probe):
    table = scores(SIGNAL, "character", probe, candidates=planted.letters())
    assert table.loc[[1, -1], "value"].min() > 0.93
    assert table.loc[[3, -3], "value"].max() < 0.7
    assert (table.loc[[1, -1], "control"] < table.loc[[1, -1], "baseline"] + 0.05).all()
    assert table.loc[1, "n"] == 400 > table.loc[8, "n"]
    assert 9 not in table.index


@pytest.mark.parametrize("probe", PROBES)
def test_planted_letters_are_found(probe):
    row = scores(SIGNAL, "contains", probe).loc["macro_f1"]
    assert row.value > 0.95
    assert row.baseline == pytest.approx(1 / 3)
    assert row.control < 0.56


@pytest.mark.parametrize("probe", ["shared", "paper"])
def test_planted_substrings_are_found_and_the_control_knows_only_the_candidate(probe):
    row = scores(SIGNAL, "substring", probe, candidates=planted.letters(), width=256).loc["auroc"]
    assert row.value > 0.97
    assert row.baseline == 0.5
    assert 0.55 < row.control < 0.8


@pytest.mark.parametrize("probe", ["shared", "linear"])
def test_noise_stays_at_the_baseline(probe):
    mse = scores(NOISE, "length", probe).loc["mse"]
    assert mse.value == pytest.approx(mse.baseline, rel=0.05)
    table = scores(NOISE, "character", probe).loc[[1, 2, 3, -1, -2, -3]]
    np.testing.assert_allclose(table["value"], table["baseline"], atol=0.04)


def test_noise_tells_the_substring_probe_no_more_than_its_control_knows():
    row = scores(NOISE, "substring", candidates=planted.letters()).loc["auroc"]
    assert row.value == pytest.approx(row.control, abs=0.04)


def test_own_labels_are_numbers_or_classes():
    vowels = [None if index % 5 == 0 else word[0] in "ae" for index, word in enumerate(WORDS)]
    accuracy = scores(SIGNAL, "starts with a vowel", labels=vowels, run_folds=3).loc["accuracy"]
    assert accuracy.value > 0.95
    assert accuracy.n == 960
    mse = scores(SIGNAL, "year", labels=[1900 + 10 * len(word) for word in WORDS]).loc["mse"]
    assert mse.value < 0.1 * mse.baseline


def test_repeated_vectors_leak_only_with_random_folds():
    strings = WORDS[:300] + [word + "!" for word in WORDS[:300]]
    vectors = np.tile(np.random.default_rng(0).normal(size=(300, 400)), (2, 1))
    labels = [word[0] for word in strings]
    guarded, leaky = (
        es.probe(vectors, strings, "first", labels=labels, probe="linear", random_folds=random)
        for random in (False, True)
    )
    assert guarded.value[0] < guarded.baseline[0] + 0.05
    assert leaky.value[0] > 0.8


def test_a_seed_repeats_and_leaves_the_callers_torch_alone():
    state = torch.get_rng_state()
    with torch.no_grad():
        first, again, other = (scores(SIGNAL, "length", seed=seed, epochs=1) for seed in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"task": "lenght"}, "did you mean 'length'"),
        ({"probe": "mlp"}, "choose from"),
        ({"vectors": NOISE[:5]}, "5 rows for 20 strings"),
        ({"vectors": NOISE[:20] * np.nan}, "NaN"),
        ({"vectors": np.ones((20, 4))}, "only 1"),
        ({"folds": 21}, "fewer folds"),
        ({"labels": [1, 2]}, "2 values for 20"),
        ({"labels": [1] * 20}, "two different"),
        ({"task": "substring", "strings": list("abcdefghijklmnopqrst")}, "no candidate"),
        ({"task": "substring", "probe": "linear"}, "cannot relate"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        es.probe(**{"vectors": NOISE[:20], "strings": WORDS[:20], "task": "length"} | change)
