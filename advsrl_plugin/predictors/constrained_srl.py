"""The `constrained_srl` predictor."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from advsrl_plugin.annotation import Sentence
from advsrl_plugin.data.sampler import within_budget
from advsrl_plugin.data.sentence_field import as_batch, sentence_of
from advsrl_plugin.data.sentence_reader import SentenceReader
from advsrl_plugin.errors import one_of, quote
from advsrl_plugin.formats import FORMATS, WRITABLE, srl_jsonl
from advsrl_plugin.formats.json_checks import parse_line
from advsrl_plugin.formats.text_splitter import TextSplitter
from advsrl_plugin.formats.verbs import to_verbs
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.predictors.requests import Request, parse_request

logger = logging.getLogger(__name__)

# On a CPU, larger groups spend more on fresh pages of memory than their products gain.
_WORDS_AT_ONCE = {"cpu": 1000, "cuda": 16_000}


class _Line(dict):
    """A request from a file, or the reason why the line is none."""

    text: str = ""
    error: str | None = None


@Predictor.register("constrained_srl")
class ConstrainedSrlPredictor(Predictor):
    """Takes `{"sentence": ...}`, `{"words": [...], "predicates": [...]}` or `{"text": ...}`.

    A bad request raises `ValueError`, unless it is a line of `allennlp predict`: that gets
    `{"error": ...}` as its answer, and the other lines go on.

    # Parameters

    delta : Added to P(O), in place of the model's own.
    constraints : Fields of `Constraints`, in place of the model's own.
    min_confidence : Less likely arguments are left out, in place of the model's own limit.
    input_format : A line is `json`, or plain text that is one `sentence`, or any `text`.
    output_format : `srl_jsonl`, or another corpus layout.
    """

    _model: AdversarialTagger
    _dataset_reader: SentenceReader

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        delta: float | None = None,
        constraints: dict[str, bool] | None = None,
        input_format: str = "json",
        output_format: str = "srl_jsonl",
        min_confidence: float | None = None,
    ) -> None:
        if not (
            isinstance(model, AdversarialTagger) and isinstance(dataset_reader, SentenceReader)
        ):
            raise ConfigurationError(
                "constrained_srl needs an adversarial_tagger and an SRL reader"
            )
        super().__init__(model, dataset_reader, frozen)
        self._input_format = one_of(input_format, ("json", "sentence", "text"), "input_format")
        self._output_format = one_of(output_format, WRITABLE, "output_format")
        self._decoding = model.roles.decoding(delta, constraints, min_confidence)
        self._splitter = TextSplitter(dataset_reader.language)

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"words": list(tokenized_sentence)})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        requests = [self._parse(data) for data in inputs]
        valid = [request for request in requests if isinstance(request, Request)]
        labelled = iter(self._label([sentence for r in valid for sentence in r.sentences]))
        answers = []
        for data, request in zip(inputs, requests, strict=True):
            if isinstance(request, Request):
                found = [_answer(next(labelled)) for _ in request.sentences]
                answer = {"sentences": found} if request.is_document else found[0]
            else:
                answer = {"error": request}
            answers.append({"id": data["id"], **answer} if "id" in data else answer)
        return answers

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return [_answer(sentence) for sentence in self._label(list(map(sentence_of, instances)))]

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The `sentences` with senses and arguments, and with predicates where they had `None`."""
        return self._label(self._prepare(sentences))

    def _prepare(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The `sentences` with the model's features. Raises `ValueError` if it cannot take one."""
        prepared = list(self._dataset_reader.with_features(sentences))
        for sentence in prepared:
            self._dataset_reader.check_features(sentence)
            if sentence.predicates is None and not self._model.detector:
                raise ValueError("this model has no detector: give 'words' and 'predicates'")
        return prepared

    def _label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        labelled = [s if s.words else replace(s, predicates=()) for s in sentences]
        lengths = [len(sentence.words) for sentence in sentences]
        to_do = (n for n, sentence in enumerate(labelled) if sentence.predicates != ())
        budget = _WORDS_AT_ONCE["cuda" if self.cuda_device >= 0 else "cpu"]
        for group in within_budget(sorted(to_do, key=lengths.__getitem__), lengths, budget):
            instances = [self._dataset_reader.text_to_instance(sentences[n]) for n in group]
            for instance in instances:
                self._dataset_reader.apply_token_indexers(instance)
            batch = as_batch(instances, self._model.vocab, self.cuda_device)
            results = self._model.annotate(**batch, decoding=self._decoding)
            for n, result in zip(group, results, strict=True):
                labelled[n] = result
        return labelled

    def _parse(self, data: JsonDict) -> Request | str:
        """The request, or for a bad line of a file, the error message."""
        try:
            if isinstance(data, _Line) and data.error:
                raise ValueError(data.error)
            request = parse_request(data, self._splitter)
            return replace(request, sentences=self._prepare(request.sentences))
        except ValueError as error:
            if not isinstance(data, _Line):
                raise
            message = f"{error}; the line is {quote(data.text)}"
            logger.warning("Not labelled: %s", message)
            return message

    def load_line(self, line: str) -> JsonDict:
        request = _Line()
        request.text = line.removeprefix("\ufeff").rstrip("\r\n")
        try:
            is_json = self._input_format == "json"
            request.update(
                parse_line(request.text) if is_json else {self._input_format: request.text}
            )
        except ValueError as error:
            request.error = str(error)
        return request

    def dump_line(self, outputs: JsonDict) -> str:
        if self._output_format == "srl_jsonl":
            return json.dumps(outputs) + "\n"
        if "error" not in outputs:
            try:
                sentences = map(srl_jsonl.from_json, outputs.get("sentences", [outputs]))
                return "".join(map(self._write, sentences))
            except ValueError as error:
                logger.warning("Not written as %s: %s", self._output_format, error)
                outputs = {"error": str(error)}
        return json.dumps(outputs) + "\n\n"

    def _write(self, sentence: Sentence) -> str:
        layout = FORMATS[self._output_format]
        try:
            return layout.write(sentence)
        except ValueError as error:
            start = quote(" ".join(sentence.words))
            logger.warning("Simplified for %s, as %s: %s", self._output_format, error, start)
            return layout.write(layout.fit(sentence))


def _answer(sentence: Sentence) -> JsonDict:
    return {**srl_jsonl.to_json(sentence), "verbs": to_verbs(sentence)}
