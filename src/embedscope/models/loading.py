"""Load a transformer's configuration, tokenizer and weights, and tell what kind it is."""

from typing import Any, Literal, get_args

import torch
import transformers
from transformers.models.auto import modeling_auto

from embedscope.checks import check_choice
from embedscope.config import defaults
from embedscope.devices import pick_device
from embedscope.models.onednn import accelerate
from embedscope.models.sources import Model

Kind = Literal["masked", "encoder-decoder", "causal", "character"]

TWIN_SEED = 0


class MissingWeightsError(ValueError):
    """The checkpoint does not fill the network that was asked for."""


def load_config(model: Model) -> Any:
    # A load report lists every unused head. Missing weights, which matter, are checked below.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.AutoConfig.from_pretrained(
        model.source, trust_remote_code=model.trust_remote_code
    )


def load_tokenizer(model: Model) -> Any:
    source = model.tokenizer or model.source
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        source, trust_remote_code=model.trust_remote_code
    )
    # Without its files, a tokenizer loads all the same, with special tokens and perhaps a space.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ValueError(f"{source} has no tokenizer; save one there, or name one as `tokenizer`")
    rows = getattr(load_config(model), "vocab_size", None) if model.tokenizer else None
    if rows and tokenizer.vocab_size > rows:
        raise ValueError(
            f"the tokenizer of {source} does not fit {model.source}: "
            f"it has {tokenizer.vocab_size} tokens for {rows} rows"
        )
    return tokenizer


def kind_of(config: Any) -> Kind:
    if config.model_type == "canine":
        return "character"
    if config.is_encoder_decoder or "T5" in type(config).__name__:
        return "encoder-decoder"
    masked = config.model_type in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    causal = config.model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES or any(
        name.endswith("ForCausalLM") for name in config.architectures or ()
    )
    return "causal" if causal and (not masked or getattr(config, "is_decoder", False)) else "masked"


def encoder_class(config: Any) -> Any:
    """The class that loads no decoder and no head, where there is one."""
    alone = config.model_type in modeling_auto.MODEL_FOR_TEXT_ENCODING_MAPPING_NAMES
    return transformers.AutoModelForTextEncoding if alone else transformers.AutoModel


def load_network(model: Model, auto_class: Any) -> Any:
    """The network in evaluation mode, on its device. An untrained twin is always the same one."""
    check_choice(model.dtype, "dtype", get_args(defaults.Dtype))
    check_choice(model.weights, "weights", get_args(defaults.Weights))
    device, config = pick_device(model.device), load_config(model)
    options = {"dtype": getattr(torch, model.dtype), "trust_remote_code": model.trust_remote_code}
    if model.weights == "random":
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(TWIN_SEED)
            network = auto_class.from_config(config, **options)
    else:
        network = _pretrained(model, auto_class, options)
    accelerate(network.to(device).eval())
    return network


def _pretrained(model: Model, auto_class: Any, options: dict[str, Any]) -> Any:
    network, report = auto_class.from_pretrained(model.source, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise MissingWeightsError(
            f"{model.source} has no weights for {len(missing)} parts of a "
            f"{type(network).__name__}, such as {missing[0]}, which would be random"
        )
    return network


def opening(tokenizer: Any, kind: Kind) -> list[int]:
    """The BOS that a causal model needs and its tokenizer does not add.

    Position 0 of such a model holds a huge vector that says little about its token.
    """
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if kind != "causal" or start is None or tokenizer("a")["input_ids"][0] == start:
        return []
    return [start]
