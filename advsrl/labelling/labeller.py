"""The `Labeller`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike

from advsrl.annotation import Predicate, Sentence
from advsrl.formats.json_checks import Json
from advsrl.labelling.answers import Answer, Glossary
from advsrl.labelling.interpreter import Interpreter, regrouped
from advsrl.labelling.network import Network
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.requests import Request, parse_request
from advsrl.labelling.settings import Decoding
from advsrl.roles import short_role
from advsrl.text.splitter import TextSplitter

REACH = 120
"""How many words from its predicate an argument may lie. It keeps a sentence's time linear."""

_SENTENCES_AT_ONCE = 512
"""How far `pipe` reads ahead, so that it finds sentences of like length to batch."""


class Labeller:
    """Finds who did what to whom. `advsrl.load` makes one.

    # Parameters

    delta, min_confidence, constraints : Each overrides the model's own setting in `decoding`.
    verbs_only : Of the predicates that the model finds, nouns and adjectives are left out. The
        noun of a light verb stays, since it has that verb's arguments.
    rolesets : The folder of `allennlp srl-corpus propbank`, which gives arguments a `description`.
    """

    def __init__(
        self,
        network: Network,
        interpreter: Interpreter,
        decoding: Decoding,
        language: str,
        delta: float | None = None,
        min_confidence: float | None = None,
        constraints: dict[str, bool] | None = None,
        verbs_only: bool = False,
        rolesets: str | PathLike | None = None,
    ) -> None:
        self.network, self.tables, self._interpreter = network, interpreter.tables, interpreter
        self.decoding = decoding.overridden(delta, min_confidence, constraints)
        self.splitter = TextSplitter(language)
        self._verbs_only = verbs_only
        self.glossary = Glossary(self.tables.lexicon, rolesets)

    def __call__(self, text: str | Json) -> Answer:
        """The answer for a text or a request. A bad request raises `ValueError`."""
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | Json]) -> Iterator[Answer]:
        """The answers for many texts or requests, in their order. It streams."""
        if isinstance(texts, str | dict):
            raise TypeError("pipe takes many texts; for one, call the labeller itself")
        return self.answer(map(self.parse, texts))

    def parse(self, text: str | Json) -> Request:
        """Splits and checks a request. Raises `ValueError` if the model cannot label it."""
        request = parse_request(text, self.splitter)
        return replace(request, sentences=self._prepare(request.sentences))

    def answer(self, requests: Iterable[Request]) -> Iterator[Answer]:
        """The answers to what `parse` gave. The next requests run while these are written out."""
        with ThreadPoolExecutor(self.network.threads) as pool:
            waiting: Iterator[Answer] = iter(())
            for chunk in _chunks(requests):
                finish = self._start([s for request in chunk for s in request.sentences], pool)
                yield from waiting
                waiting = self._answers(chunk, finish)
            yield from waiting

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The `sentences` with senses and arguments, and with predicates where they had `None`."""
        with ThreadPoolExecutor(self.network.threads) as pool:
            return self._start(self._prepare(sentences), pool)()

    def _answers(
        self, requests: Sequence[Request], finish: Callable[[], list[Sentence]]
    ) -> Iterator[Answer]:
        labelled = iter(finish())
        for request in requests:
            sentences = list(islice(labelled, len(request.sentences)))
            yield Answer.to(request, sentences, self.decoding.is_calibrated, self.glossary)

    def _prepare(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        if not self.tables.has_detector and any(s.predicates is None for s in sentences):
            raise ValueError("this model has no detector: give 'words' and 'predicates'")
        return self.network.prepare(sentences)

    def _start(
        self, sentences: Sequence[Sentence], pool: ThreadPoolExecutor
    ) -> Callable[[], list[Sentence]]:
        """Starts labelling, and returns a function that waits for the result."""
        labelled = [s if s.words else replace(s, predicates=()) for s in sentences]
        places = [n for n, sentence in enumerate(labelled) if sentence.predicates != ()]
        batches = self.network.batches([sentences[n] for n in places])
        groups = [[places[n] for n in batch] for batch in batches]
        run = partial(pool.map, chunksize=1) if self.network.threads > 1 < len(groups) else map
        results = run(self._label_batch, [[sentences[n] for n in group] for group in groups])

        def finish() -> list[Sentence]:
            for group, result in zip(groups, results, strict=True):
                for n, sentence in zip(group, result, strict=True):
                    labelled[n] = sentence
            return labelled

        return finish

    def _label_batch(self, given: list[Sentence]) -> list[Sentence]:
        detect = any(sentence.predicates is None for sentence in given)
        features, logits = self.network.encode(given, detect)
        batch = given
        if detect:
            found = self._interpreter.targets(given, logits, self.decoding)
            batch = [
                replace(sentence, predicates=targets) if sentence.predicates is None else sentence
                for sentence, targets in zip(given, found, strict=True)
            ]
        predicates: list[Predicate] = []
        for rows in Propositions.split(batch, self.network.max_tokens, REACH):
            scores = self.network.score(features, rows)
            predicates += self._interpreter.predicates(scores, rows, [self.decoding])[0]
        return [
            self._without_unwanted(after) if before.predicates is None else after
            for before, after in zip(given, regrouped(batch, predicates), strict=True)
        ]

    def _without_unwanted(self, sentence: Sentence) -> Sentence:
        kept = tuple(predicate for predicate in sentence.predicates or () if predicate.evokes)
        if self._verbs_only:
            kept = tuple(p for p in kept if p.may_be_verb or _has_light_verb(p))
        return sentence if kept == sentence.predicates else replace(sentence, predicates=kept)


def _has_light_verb(predicate: Predicate) -> bool:
    return any(short_role(argument.role) == "AM-LVB" for argument in predicate.arguments or ())


def _chunks(requests: Iterable[Request]) -> Iterator[list[Request]]:
    chunk, size = [], 0
    for request in requests:
        chunk.append(request)
        if (size := size + max(len(request.sentences), 1)) >= _SENTENCES_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
