"""Tiny random models with real tokenizers, built without a network."""

import atexit
import functools
import itertools
import shutil
import string
import tempfile
from pathlib import Path

import torch
import transformers as tf
from tokenizers.pre_tokenizers import ByteLevel

from planted import ALPHABET

KINDS = ["bert", "uncased-bert", "t5", "gpt2", "llama", "canine", "sentence"]
WIDTH, LAYERS, POSITIONS = 32, 2, 256
UNUSED, SENTINELS, SPARE_ROWS = 5, 4, 7
PROMPT = "query: "

CHARACTERS = [*string.ascii_letters, *string.digits, *string.punctuation, "é"]
PAIRS = ["".join(pair) for pair in itertools.product(ALPHABET, repeat=2)]
# Each piece is an earlier one and a letter. Of the numbers, only 10 is a single piece.
PIECES = [
    *PAIRS,
    *(pair + letter for pair in PAIRS[:24] for letter in ALPHABET[:5]),
    *["th", "the", "is", "in", "of", "no", "ye", "yes", "10"],
]
SHAPE = {
    "hidden_size": WIDTH,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 2,
    "intermediate_size": 2 * WIDTH,
    "max_position_embeddings": POSITIONS,
    # With the usual 0.02, an output hardly depends on the other tokens.
    "initializer_range": 0.2,
}


def build(kind, folder):
    """Save a model of one of the KINDS into `folder`, always with the same weights."""
    folder = Path(folder)
    tf.logging.disable_progress_bar()
    with torch.random.fork_rng([]):
        torch.manual_seed(1)
        for part in _BUILDERS[kind]():
            part.save_pretrained(folder)
    if kind == "sentence":
        _add_modules(folder)
    return folder


@functools.cache
def shared(kind):
    """A folder built once for each process. Do not change it."""
    folder = tempfile.mkdtemp(prefix=f"tiny-{kind}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return build(kind, folder)


def _numbered(tokens):
    return {token: row for row, token in enumerate(dict.fromkeys(tokens))}


def _bert(lower=False, network=tf.BertForMaskedLM):
    pieces = [p for p in CHARACTERS + PIECES if not lower or (p == p.lower() and p.isascii())]
    unused = [f"[unused{n}]" for n in range(UNUSED)]
    special = ["[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocab = _numbered(["[PAD]", *unused, *special, *pieces, *("##" + p for p in pieces)])
    tokenizer = tf.BertTokenizer(vocab=vocab, do_lower_case=lower, model_max_length=POSITIONS)
    return tokenizer, network(tf.BertConfig(vocab_size=len(vocab), **SHAPE))


def _t5():
    starts = ["▁" + piece for piece in [*string.ascii_lowercase, *string.digits, *PIECES]]
    vocab = [(token, 0.0) for token in ["<pad>", "</s>", "<unk>"]]
    # Unequal scores, so that no two ways to split a word tie.
    vocab += [(p, -5 - n / 997) for n, p in enumerate(["▁", *CHARACTERS, *PIECES, *starts])]
    vocab += [(f"<extra_id_{n}>", 0.0) for n in reversed(range(SENTINELS))]
    tokenizer = tf.T5Tokenizer(vocab=vocab, extra_ids=SENTINELS, model_max_length=POSITIONS)
    config = tf.T5Config(
        vocab_size=len(vocab) + SPARE_ROWS,
        d_model=WIDTH,
        d_kv=WIDTH // 2,
        d_ff=2 * WIDTH,
        num_layers=LAYERS,
        num_heads=2,
        decoder_start_token_id=0,
    )
    return tokenizer, tf.T5ForConditionalGeneration(config)


def _merges(space, pieces):
    """Byte-pair merges that make each piece, then each piece that starts a word."""
    starts = [(space, piece) for piece in [*pieces, *string.ascii_lowercase]]
    return [(piece[:-1], piece[-1]) for piece in pieces] + starts


def _gpt2():
    # "Ã©" is how a byte-level vocabulary writes é.
    merges = [*_merges("Ġ", [*PIECES, "##", "Ã©"]), *(("Ġ", digit) for digit in string.digits)]
    vocab = _numbered([*sorted(ByteLevel.alphabet()), *map("".join, merges), "<|endoftext|>"])
    tokenizer = tf.GPT2Tokenizer(vocab=vocab, merges=merges, model_max_length=POSITIONS)
    end = tokenizer.eos_token_id
    config = tf.GPT2Config(vocab_size=len(vocab), bos_token_id=end, eos_token_id=end, **SHAPE)
    return tokenizer, tf.GPT2LMHeadModel(config)


def _llama():
    merges = _merges("▁", [piece for piece in PIECES if piece.isalpha()])
    single = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁"]
    vocab = _numbered([*single, *CHARACTERS, *map("".join, merges)])
    tokenizer = tf.LlamaTokenizer(
        vocab=vocab, merges=merges, add_bos_token=True, model_max_length=POSITIONS
    )
    config = tf.LlamaConfig(vocab_size=len(vocab), **SHAPE)
    return tokenizer, tf.LlamaForCausalLM(config).to(torch.bfloat16)


def _canine():
    config = tf.CanineConfig(num_hash_buckets=POSITIONS, local_transformer_stride=16, **SHAPE)
    return tf.CanineTokenizer(model_max_length=POSITIONS), tf.CanineModel(config)


def _add_modules(folder):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    parts = [modules.Transformer(str(folder)), modules.Pooling(WIDTH, "mean"), modules.Normalize()]
    model = SentenceTransformer(
        modules=parts, prompts={"query": PROMPT}, default_prompt_name="query", device="cpu"
    )
    model.save(str(folder), create_model_card=False)


_BUILDERS = {
    "bert": _bert,
    "uncased-bert": functools.partial(_bert, lower=True),
    "t5": _t5,
    "gpt2": _gpt2,
    "llama": _llama,
    "canine": _canine,
    "sentence": functools.partial(_bert, network=tf.BertModel),
}
