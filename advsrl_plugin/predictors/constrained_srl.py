"""The `constrained_srl` predictor."""

import json
import logging
from collections.abc import Sequence

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from advsrl.annotation import Sentence
from advsrl.errors import one_of, quote
from advsrl.formats import WRITABLE
from advsrl.formats.files import bad_byte_in
from advsrl.formats.json_checks import parse_line
from advsrl.labelling.answers import Answer, as_corpus
from advsrl.labelling.requests import Request
from advsrl_plugin.data.sentence_field import sentence_of
from advsrl_plugin.network import labeller_of
from advsrl_plugin.predictors.input_lines import INPUT_LINES

logger = logging.getLogger(__name__)


class _Line(dict):
    """A request from a file, or the reason why the line is none."""

    text: str = ""
    place: str = ""
    error: str | None = None


@Predictor.register("constrained_srl")
class ConstrainedSrlPredictor(Predictor):
    """Takes `{"sentence": ...}`, `{"words": [...], "predicates": [...]}` or `{"text": ...}`.

    A bad request raises `ValueError`, unless it is a line of `allennlp predict`: that gets
    `{"error": ...}` as its answer, and the other lines go on.

    # Parameters

    input_format : A line is `json`, or plain text that is one `sentence`, or any `text`.
    output_format : `srl_jsonl`, or another corpus layout.
    delta, constraints, min_confidence, verbs_only, rolesets : Those of the `Labeller`.
    """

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
        verbs_only: bool = False,
        rolesets: str | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._input_format = one_of(input_format, ("json", "sentence", "text"), "input_format")
        self._output_format = one_of(output_format, WRITABLE, "output_format")
        self.labeller = labeller_of(
            model,
            dataset_reader,
            delta=delta,
            constraints=constraints,
            min_confidence=min_confidence,
            verbs_only=verbs_only,
            rolesets=rolesets,
        )

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"words": list(tokenized_sentence)})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        requests = [self._parse(data) for data in inputs]
        answers = self.labeller.answer(r for r in requests if isinstance(r, Request))
        return [next(answers) if isinstance(r, Request) else r for r in requests]

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return list(self.labeller.answer(Request([sentence_of(i)]) for i in instances))

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The `sentences` with senses and arguments, and with predicates where they had `None`."""
        return self.labeller.label(sentences)

    def _parse(self, data: JsonDict) -> Request | JsonDict:
        """The request, or for a bad line of a file, the answer that says why it is none."""
        try:
            if isinstance(data, _Line) and data.error:
                raise ValueError(data.error)
            return self.labeller.parse(data)
        except ValueError as error:
            if not isinstance(data, _Line):
                raise
            message = f"{data.place}: {error}; the line is {quote(data.text)}"
            INPUT_LINES.failed += 1
            logger.warning("Not labelled: %s", message)
            return {key: data[key] for key in data.keys() & {"id"}} | {"error": message}

    def load_line(self, line: str) -> JsonDict:
        request = _Line()
        request.place = INPUT_LINES.next_place()
        request.text = line.removeprefix("\ufeff").rstrip("\r\n")
        try:
            if cause := bad_byte_in(line):
                raise ValueError(cause)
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
        # A line that failed leaves nothing in a corpus, which would no longer be valid.
        sentences = outputs.sentences if isinstance(outputs, Answer) else ()
        return "".join(as_corpus(sentence, self._output_format) for sentence in sentences)
