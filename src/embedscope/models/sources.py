"""How a model is named, and where its files are."""

from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from embedscope.config.catalogue import MODELS
from embedscope.names import unknown

GENSIM_PREFIX = "gensim:"

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
# The numbered folders hold the later modules of a sentence-transformers model.
_WEIGHTS = ["model*.safetensors", "[0-9]_*/*"]
_OLD_WEIGHTS = "pytorch_model*.bin"
_EXPORTS = ["onnx/*", "openvino/*", "coreml/*", "original/*", "runs/*"]


@dataclass(frozen=True)
class Model:
    """The fields are the keys of a `models:` entry that say how to load it."""

    source: str
    revision: str | None = None
    tokenizer: str | None = None
    weights: str = "pretrained"
    dtype: str = "float32"
    device: str = "auto"
    trust_remote_code: bool = False
    strings: str | None = None
    trust_pickle: bool = False

    @property
    def static(self) -> bool:
        return is_static(self.source)


def is_static(source: str) -> bool:
    return source.startswith(GENSIM_PREFIX) or Path(source).is_file()


def resolve(name: str | PathLike[str], **options: Any) -> Model:
    """The model with a built-in name, hub id or path, with its files on this machine."""
    entry = MODELS.get(name) if isinstance(name, str) else None
    if entry and "train" in entry:
        raise ValueError(f"{name} is trained by the workflow; pass a file of vectors instead")
    return fetch(Model(entry["source"] if entry else fspath(name), **options))


def fetch(model: Model) -> Model:
    """Download what is not yet here. The result names local paths and the exact revision."""
    if model.source.startswith(GENSIM_PREFIX):
        from embedscope.models.static import download_static

        return replace(model, source=str(download_static(model.source.removeprefix(GENSIM_PREFIX))))
    code = ["*.py"] if model.trust_remote_code else []
    if model.tokenizer and not Path(model.tokenizer).exists():
        model = replace(model, tokenizer=str(_snapshot(model.tokenizer, None, _SMALL_FILES + code)))
    if Path(model.source).exists():
        return model
    pretrained = model.weights == "pretrained"
    folder = _snapshot(model.source, model.revision, _SMALL_FILES + code + _WEIGHTS * pretrained)
    if pretrained and not any(folder.glob(_WEIGHTS[0])):
        _snapshot(model.source, folder.name, [_OLD_WEIGHTS])
    return replace(model, source=str(folder), revision=folder.name)


def _snapshot(name: str, revision: str | None, patterns: list[str]) -> Path:
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=patterns, ignore_patterns=_EXPORTS
            )
        )
    except errors.GatedRepoError as error:
        raise ValueError(
            f"{name} is gated: accept its licence on the model hub, then run `hf auth login` "
            "or set HF_TOKEN"
        ) from error
    except errors.RevisionNotFoundError as error:
        raise ValueError(f"{name} has no revision {revision!r} on the model hub") from error
    except (OSError, errors.HFValidationError) as error:
        hint = "" if "/" in name else f" As a built-in name, {unknown(name, MODELS)}"
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ValueError(
            f"{name} is no file or folder here, and the model hub did not give it "
            f"({reason}). Check the name and the network; for a "
            f"private or gated model, run `hf auth login`.{hint}"
        ) from error
