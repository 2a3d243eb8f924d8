import re
import tomllib

import pytest
import yaml

from embedscope.config.crosscheck_steps import read_pins
from embedscope.launch import ROOT

PINS = read_pins(ROOT / "envs/embedscope.yaml")


def names(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def test_conda_has_the_versions_of_the_constraints():
    assert set(PINS) <= set((ROOT / "constraints.txt").read_text().splitlines())


def test_conda_has_every_library_of_the_jobs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    missing = names(project["dependencies"]) - names(PINS)
    assert missing == {"snakemake", "snakemake-executor-plugin-slurm"}


@pytest.mark.parametrize("name", ["embedscope", "reference"])
def test_conda_forge_is_the_only_channel(name):
    environment = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())
    assert environment["channels"] == ["conda-forge", "nodefaults"]
