"""A registered `DatasetReader` for each format. `SentenceReader` has their arguments."""

from allennlp.data import DatasetReader

from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath
from advsrl.formats.frame_files import folder_beside
from advsrl_plugin.data.sentence_reader import SentenceReader


@DatasetReader.register("calor")
class CalorReader(SentenceReader):
    format = "calor"


@DatasetReader.register("conll2005")
class Conll2005Reader(SentenceReader):
    format = "conll2005"


@DatasetReader.register("conll2009")
class Conll2009Reader(SentenceReader):
    format = "conll2009"


@DatasetReader.register("conll2012")
class Conll2012Reader(SentenceReader):
    format = "conll2012"


@DatasetReader.register("conllu_spans")
class ConlluSpansReader(SentenceReader):
    format = "conllu_spans"


@DatasetReader.register("conllu_srl")
class ConlluSrlReader(SentenceReader):
    format = "conllu_srl"


@DatasetReader.register("deep_srl")
class DeepSrlReader(SentenceReader):
    format = "deep_srl"


@DatasetReader.register("srl_jsonl")
class SrlJsonlReader(SentenceReader):
    format = "srl_jsonl"


@DatasetReader.register("srl_text")
class SrlTextReader(SentenceReader):
    format = "srl_text"


@DatasetReader.register("framenet")
class FrameNetReader(SentenceReader):
    format = "framenet"

    def _frame_files(self, path: DataPath) -> tuple[str, ...]:
        """Unless `frames` names others, those of the release that the documents lie in."""
        folders = {folder_beside(file) for _, file in FORMATS[self.format].files(path)} - {None}
        return super()._frame_files(path) or tuple(sorted(map(str, folders)))
