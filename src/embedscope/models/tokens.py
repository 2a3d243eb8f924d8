"""A model's vocabulary: the spelling and the input vector of each token."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open

from embedscope.items import Vocabulary
from embedscope.models import loading
from embedscope.models.sources import Model, resolve

UNUSED = re.compile(r"\[unused\d+\]|<unused\d+>")


def vocabulary(model: str | PathLike[str], **options: Any) -> Vocabulary:
    """The tokens of a built-in name, hub id, folder or file of static vectors.

    Markers such as `##` and `▁` are no part of a string. `options` are the keys of a `models:`
    entry, such as revision and weights.
    """
    return read_vocabulary(resolve(model, **options))


def read_vocabulary(model: Model) -> Vocabulary:
    if model.static:
        from embedscope.models.static import read_static

        return read_static(model.source, strings=model.strings, trust_pickle=model.trust_pickle)
    table = _embedding_table(model)
    rows, strings, left_out = [], [], Counter[str]()
    for row, (string, reason) in enumerate(surfaces(loading.load_tokenizer(model), len(table))):
        if reason:
            left_out[reason] += 1
        else:
            rows.append(row)
            strings.append(string)
    return Vocabulary(strings, table[rows].float().numpy(), dict(left_out))


def surfaces(tokenizer: Any, rows: int) -> Iterator[tuple[str, str | None]]:
    """The spelling of each row of the table, and the reason why it is no item, if it is none.

    Decoding a token after a known one makes the tokenizer's own decoder undo its markers.
    """
    anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
    prefix = tokenizer.decode(anchor)
    tokens = {row: token for token, row in tokenizer.get_vocab().items()}
    special, added = set(tokenizer.all_special_ids), tokenizer.added_tokens_decoder
    for row in range(rows):
        if row not in tokens:
            yield "", "no token"
        elif row in special or row in added:
            yield "", "special" if row in special or added[row].special else "added"
        elif UNUSED.fullmatch(tokens[row]):
            yield "", "unused"
        else:
            text = tokenizer.decode([*anchor, row], clean_up_tokenization_spaces=False)
            string = unicodedata.normalize("NFC", text.removeprefix(prefix).strip())
            # Half a character decodes to U+FFFD too, but then does not encode back to itself.
            broken = "\ufffd" in text and "".join(tokenizer.tokenize(text)) != "".join(
                tokens[part] for part in (*anchor, row)
            )
            yield string, "not text" if broken else None if string else "blank"


def _embedding_table(model: Model) -> torch.Tensor:
    """Read the one tensor from the checkpoint, where its name can be found."""
    config = loading.load_config(model)
    if loading.kind_of(config) == "character":
        raise ValueError(f"{model.source} reads characters and has no table of tokens")
    auto_class = loading.encoder_class(config)
    if model.weights == "pretrained":
        with torch.device("meta"):
            shell = auto_class.from_config(config, trust_remote_code=model.trust_remote_code)
        weight = shell.get_input_embeddings().weight
        names = [name for name, p in shell.named_parameters(remove_duplicate=False) if p is weight]
        names += [f"{shell.base_model_prefix}.{name}" for name in names]
        for path in sorted(Path(model.source).glob("model*.safetensors")):
            with safe_open(path, "pt") as file:
                for name in set(names).intersection(file.keys()):
                    return file.get_tensor(name)
    network = loading.load_network(replace(model, device="cpu"), auto_class)
    return network.get_input_embeddings().weight.detach()
