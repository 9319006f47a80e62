"""`allennlp srl-corpus`."""

import argparse
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from allennlp.common import Tqdm
from cached_path import cached_path

from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input
from advsrl_plugin.corpora import ewt
from advsrl_plugin.corpora.editions import EDITIONS
from advsrl_plugin.corpora.sources import Source
from advsrl_plugin.errors import InputError
from advsrl_plugin.formats import FORMATS
from advsrl_plugin.formats.files import drafted


@Subcommand.register("srl-corpus")
class SrlCorpus(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Download an open semantic role corpus, and write it in three formats."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("corpus", choices=["ewt"])
        command.add_argument("folder", type=Path, help="a new or empty folder")
        for option, source in (("--propbank", ewt.PROPBANK), ("--treebank", ewt.TREEBANK)):
            command.add_argument(option, type=Path, help=f"a local copy of {source.url}")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    check_new_folder(args.folder)
    print(ewt.CREDIT)
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        propbank = ewt.PROPBANK.unpack(args.propbank or _download(ewt.PROPBANK), Path(scratch))
        treebank = ewt.TREEBANK.unpack(args.treebank or _download(ewt.TREEBANK), Path(scratch))
        args.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            drafts = {name: stack.enter_context(drafted(args.folder / name)) for name in EDITIONS}
            for split, name in Tqdm.tqdm(ewt.listed(propbank), desc="documents"):
                document = ewt.join(split, name, propbank, treebank)
                _append(document, drafts)
                counts[split, "kept"] += len(document.sentences)
                counts[split, "dropped"] += document.dropped
    (args.folder / "CREDIT.txt").write_text(ewt.CREDIT, encoding="utf-8")
    for split in ewt.SPLITS:
        kept, dropped = counts[split, "kept"], counts[split, "dropped"]
        print(f"{split}: {kept} sentences, and {dropped} left out that the sources do not share")
    print(f"Wrote {', '.join(EDITIONS)} under {args.folder}")


def _download(source: Source) -> Path:
    try:
        return cached_path(source.url)
    except OSError as error:
        advice = "fetch it another way, and name the file with --propbank or --treebank"
        raise InputError(f"cannot download it ({error}); {advice}", source.url) from None


def _append(document: ewt.Document, folders: dict[str, Path]) -> None:
    for name, (suffix, edit) in EDITIONS.items():
        path = folders[name] / document.split / (document.genre + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(FORMATS[name].write(edit(s)) for s in document.sentences)
