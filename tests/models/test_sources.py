import json
import shutil
from unittest.mock import Mock

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import errors
from huggingface_hub.utils import filter_repo_objects
from safetensors.torch import load_file, save_file

import embedscope as es
import tiny
from embedscope.models.sources import resolve

COMMIT = "c0ffee"
SMALL = {"config.json", "vocab.txt", "1_Pooling/config.json"}
OTHERS = {"pytorch_model.bin", "tf_model.h5", "onnx/config.json", "modeling.py"}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in for the download, whose `files` are those of every repository."""

    def download(name, revision, allow_patterns, ignore_patterns):
        patterns = {"allow_patterns": allow_patterns, "ignore_patterns": ignore_patterns}
        for file in filter_repo_objects(mock.files, **patterns):
            (tmp_path / COMMIT / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / COMMIT / file).touch()
        return str(tmp_path / COMMIT)

    mock = Mock(side_effect=download, files=SMALL | OTHERS | {"model.safetensors"})
    monkeypatch.setattr(huggingface_hub, "snapshot_download", mock)
    return mock


def fetched(tmp_path):
    folder = tmp_path / COMMIT
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_built_in_name_gives_a_folder_and_its_exact_revision(hub, tmp_path):
    model = resolve("gpt2", revision="main")
    assert (model.source, model.revision) == (str(tmp_path / COMMIT), COMMIT)
    assert hub.call_args.args == ("openai-community/gpt2",)
    assert hub.call_args.kwargs["revision"] == "main"


@pytest.mark.parametrize(
    ("options", "large"),
    [
        ({}, {"model.safetensors"}),
        ({"weights": "random"}, set()),
        ({"trust_remote_code": True}, {"model.safetensors", "modeling.py"}),
    ],
)
def test_only_the_needed_files_are_fetched(hub, tmp_path, options, large):
    resolve("some/model", **options)
    assert fetched(tmp_path) == SMALL | large


def test_old_weights_are_fetched_from_the_same_revision(hub, tmp_path):
    hub.files = SMALL | OTHERS
    resolve("some/model")
    assert fetched(tmp_path) == SMALL | {"pytorch_model.bin"}
    assert hub.call_args.kwargs["revision"] == COMMIT


def test_a_local_model_fetches_only_its_tokenizer(hub, tmp_path):
    model = resolve(tiny.shared("bert"), tokenizer="some/tokenizer")
    assert (model.source, model.tokenizer) == (str(tiny.shared("bert")), str(tmp_path / COMMIT))
    assert fetched(tmp_path) == SMALL


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("llama2-7b", errors.GatedRepoError, "Llama-2-7b-hf is gated.*hf auth login"),
        ("some/model", errors.RevisionNotFoundError, "has no revision 'v9'"),
        ("some/model", errors.RepositoryNotFoundError, r"no file or folder here.*\(Refused\)"),
        ("bert-base-casd", errors.RepositoryNotFoundError, "did you mean 'bert-base-cased'"),
    ],
)
def test_a_refusal_of_the_hub_is_explained(hub, name, error, message):
    hub.side_effect = error("Refused\nat length", response=Mock(headers={}))
    with pytest.raises(ValueError, match=message):
        resolve(name, revision="v9")


@pytest.mark.parametrize("error", [errors.LocalEntryNotFoundError("Offline"), TimeoutError()])
def test_no_network_is_explained(hub, error):
    hub.side_effect = error
    with pytest.raises(ValueError, match="Check the name and the network"):
        resolve("some/model")


@pytest.mark.parametrize("kind", ["bert", "sentence"])
def test_missing_weights_are_refused(kind, tmp_path):
    path = shutil.copytree(tiny.shared(kind), tmp_path / kind) / "model.safetensors"
    save_file({k: v.clone() for k, v in load_file(path).items() if "layer.1." not in k}, path)
    with pytest.raises(ValueError, match=r"no weights for 16 parts.*layer\.1\."):
        es.embed(path.parent, ["A cat."])


@pytest.fixture
def custom(tmp_path, monkeypatch):
    """A model that needs its own code, and a user who must never be asked about it."""
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("the user was prompted"))
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "lib"))
    monkeypatch.syspath_prepend(tmp_path / "lib")
    folder = tiny.build("bert", tmp_path / "custom")
    (folder / "own.py").write_text(
        "from transformers import BertConfig, BertModel\n"
        "class Config(BertConfig): model_type = 'own'\n"
        "class Network(BertModel): config_class = Config\n"
    )
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Network"}
    edit_json(folder / "config.json", model_type="own", auto_map=classes)
    return folder


def test_remote_code_runs_only_on_request(custom):
    for use in (es.vocabulary, lambda folder: es.embed(folder, ["A cat."])):
        with pytest.raises(ValueError, match=r"(?s)custom code.*trust_remote_code"):
            use(custom)
    found = es.embed(custom, ["A cat."], trust_remote_code=True)
    np.testing.assert_array_equal(found, es.embed(tiny.shared("bert"), ["A cat."]))
