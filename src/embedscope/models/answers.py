"""How likely a language model finds each of some answers at one place in a prompt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from embedscope.checks import Array
from embedscope.models import loading
from embedscope.models.batches import in_batches
from embedscope.models.encoder import holds_unknown, longest_input, token_ids
from embedscope.models.sources import Model

Ids = tuple[int, ...]
# The text before the answer and the text after it.
Prompt = tuple[str, str]
# The ids for the network, and for its decoder if it has one.
Input = tuple[Ids, Ids]

HEADS = {
    "masked": transformers.AutoModelForMaskedLM,
    "causal": transformers.AutoModelForCausalLM,
    "encoder-decoder": transformers.AutoModelForSeq2SeqLM,
}
SENTINELS = ["<extra_id_0>", "▁<extra_id_0>"]
# Prompts are planned this many at a time, which bounds the memory.
CHUNK = 1024


class Term(NamedTuple):
    """The log-probability of one token at a position, or else of any token but the `rivals`."""

    position: int
    token: int = 0
    rivals: Ids = ()


class Answerer:
    """A masked model fills a mask for each token of the answer. The others write it in order."""

    def __init__(self, model: Model) -> None:
        refusal = f"{model.source} has no language-model head, so it cannot answer questions"
        if model.static or (kind := loading.kind_of(loading.load_config(model))) == "character":
            raise ValueError(refusal)
        self.kind, self.tokenizer = kind, loading.load_tokenizer(model)
        self.opening = tuple(loading.opening(self.tokenizer, kind))
        self.gap = self.tokenizer.mask_token_id
        if kind == "encoder-decoder":
            known = self.tokenizer.get_vocab()
            self.gap = next((known[token] for token in SENTINELS if token in known), None)
        if self.gap is None and kind != "causal":
            raise ValueError(f"{model.source} has no mask or sentinel token to put for an answer")
        try:
            self.network = loading.load_network(model, HEADS[kind])
        except loading.MissingWeightsError as error:
            raise ValueError(refusal) from error
        self.network.config.use_cache = False

    def score(self, prompts: Sequence[Prompt], answers: Sequence[str]) -> Array:
        """(prompts, answers) log-likelihoods; −inf for an answer that the tokenizer cannot spell.

        The tokens that all answers share at the start and at the end count as the prompt.
        """
        rows = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        distinct, scores = list(rows), np.full((len(rows), len(answers)), -np.inf)
        for start in range(0, len(distinct), CHUNK):
            plan = {
                (row, column): reading
                for row, prompt in enumerate(distinct[start : start + CHUNK], start)
                for column, reading in self._plan(prompt, answers)
            }
            found = self._read(list(plan.values()))
            for cell, (given, terms) in plan.items():
                scores[cell] = sum(found[given, term] for term in terms)
        if np.isnan(scores).any():
            raise ValueError("the model gave NaN; try dtype: float32")
        return scores[[rows[prompt] for prompt in prompts]]

    def _plan(
        self, prompt: Prompt, answers: Sequence[str]
    ) -> Iterator[tuple[int, tuple[Input, list[Term]]]]:
        """For each answer that can be spelt, its index, an input and the terms to read from it."""
        head, spans, tail = self._split(prompt, answers)
        for column, span in enumerate(spans):
            if holds_unknown(self.tokenizer, span):
                continue
            if self.kind == "masked":
                terms = [Term(position, token) for position, token in enumerate(span, len(head))]
                yield column, (((*head, *[self.gap] * len(span), *tail), ()), terms)
            elif self.kind == "causal":
                written, terms = _in_order(head, span, spans)
                yield column, ((written, ()), terms)
            else:
                start = (self.network.config.decoder_start_token_id, self.gap)
                written, terms = _in_order(start, span, spans)
                yield column, (((*head, self.gap, *tail), written), terms)

    def _split(self, prompt: Prompt, answers: Sequence[str]) -> tuple[Ids, list[Ids], Ids]:
        """Tokenise each whole text: a piece tokenised apart may gain a space token."""
        causal = self.kind == "causal"
        texts = [prompt[0] + answer + ("" if causal else prompt[1]) for answer in answers]
        whole = [(*self.opening, *ids) for ids in token_ids(self.tokenizer, texts)]
        if causal:  # Some tokenizers close every text.
            whole = [ids[:-1] if ids[-1] == self.tokenizer.eos_token_id else ids for ids in whole]
        start = _shared(whole, 1)
        rests = [ids[start:] for ids in whole]
        end = 0 if causal else _shared(rests, -1)
        spans = [ids[: len(ids) - end] for ids in rests]
        return whole[0][:start], spans, rests[0][len(spans[0]) :]

    def _read(self, readings: list[tuple[Input, list[Term]]]) -> dict[tuple[Input, Term], float]:
        """Run each distinct input once, in batches of one shape."""
        wanted: dict[Input, set[Term]] = defaultdict(set)
        for given, terms in readings:
            wanted[given].update(terms)

        def values(inputs: list[Input], indices: list[int]) -> dict[tuple[Input, Term], float]:
            batch = [inputs[index] for index in indices]
            terms_at = [(row, term) for row, given in enumerate(batch) for term in wanted[given]]
            places = sorted({(row, term.position) for row, term in terms_at})
            odds = dict(zip(places, self._log_probabilities(batch, places), strict=True))
            return {(batch[row], t): _value(odds[row, t.position], t) for row, t in terms_at}

        found: dict[tuple[Input, Term], float] = {}
        for written in {len(decoded) for _, decoded in wanted}:
            inputs = [given for given in wanted if len(given[1]) == written]
            lengths = (len(ids) + written for ids, _ in inputs)
            for _, part in in_batches(lengths, partial(values, inputs)):
                found |= part
        return found

    @torch.inference_mode()
    def _log_probabilities(self, batch: list[Input], places: list[tuple[int, int]]) -> Array:
        """(places, vocabulary) log-probabilities. A place is a row of the batch and a position."""
        device = self.network.device
        ids, decoded = (torch.tensor(part, device=device) for part in zip(*batch, strict=True))
        if ids.shape[1] > (limit := longest_input(self.tokenizer, self.network)):
            text = self.tokenizer.decode(ids[0])
            raise ValueError(f"the model reads {limit} tokens at most, too few for {text[:80]!r}…")
        inputs: dict[str, Any] = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if self.kind == "encoder-decoder":
            distinct, copies = ids.unique(dim=0, return_inverse=True)
            states = self.network.get_encoder()(input_ids=distinct).last_hidden_state
            inputs = {"encoder_outputs": (states[copies],), "decoder_input_ids": decoded}
        rows, positions = torch.tensor(places, device=device).T
        logits = _logits_at(self.network, inputs, rows, positions)
        return logits.float().log_softmax(-1).cpu().numpy()


def _shared(sequences: list[Ids], step: int) -> int:
    """How many first (`step` 1) or last (−1) tokens all share, leaving each at least one."""
    columns = zip(*(ids[::step][:-1] for ids in sequences), strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def _in_order(context: Ids, span: Ids, spans: list[Ids]) -> tuple[Ids, list[Term]]:
    """What a left-to-right model reads, and the terms of writing `span` and then no longer one.

    Without the last term, 1 would always beat 12 where that is two tokens. The input runs on
    into the longest answer that it begins, so that the two share a pass.
    """
    terms = [Term(position, token) for position, token in enumerate(span, len(context) - 1)]
    size = len(span)
    if rivals := {other[size] for other in spans if len(other) > size and other[:size] == span}:
        terms.append(Term(len(context) - 1 + size, rivals=tuple(sorted(rivals))))
    read = span[: len(terms) - 1]
    longest = max((other[:-1] for other in spans if other[: len(read)] == read), key=len)
    return context + longest, terms


def _value(log_probabilities: Array, term: Term) -> float:
    if term.rivals:
        return float(torch.from_numpy(np.delete(log_probabilities, term.rivals)).logsumexp(0))
    return float(log_probabilities[term.token])


def _logits_at(
    network: Any, inputs: dict[str, Any], rows: torch.Tensor, positions: torch.Tensor
) -> torch.Tensor:
    """Hand the vocabulary layer only the wanted states, unless the network goes round it."""
    layer = network.get_output_embeddings() or torch.nn.Identity()
    with layer.register_forward_pre_hook(lambda _, states: states[0][rows, positions][None]):
        logits = network(**inputs).logits
    return logits[0] if logits.shape[:2] == (1, len(rows)) else logits[rows, positions]
