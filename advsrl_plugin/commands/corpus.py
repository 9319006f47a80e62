"""`allennlp srl-corpus`."""

import argparse
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from allennlp.common import Tqdm

from advsrl.errors import InputError
from advsrl.formats import FORMATS, rolesets
from advsrl.formats.files import drafted
from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input
from advsrl_plugin.corpora import ewt, propbank
from advsrl_plugin.corpora.editions import EDITIONS
from advsrl_plugin.downloads import downloaded

_SOURCES = {"propbank": ewt.PROPBANK, "treebank": ewt.TREEBANK, "frames": propbank.FRAMES}


@Subcommand.register("srl-corpus")
class SrlCorpus(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Download an open semantic role corpus, and write it as this project reads it."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("corpus", choices=["ewt", "propbank"])
        command.add_argument("folder", type=Path, help="a new or empty folder")
        for option, source in _SOURCES.items():
            command.add_argument(f"--{option}", type=Path, help=f"a local copy of {source.url}")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    check_new_folder(args.folder)
    for option in ("frames",) if args.corpus == "ewt" else ("propbank", "treebank"):
        if getattr(args, option):
            raise InputError(f"the corpus {args.corpus} does not use --{option}")
    (_write_ewt if args.corpus == "ewt" else _write_propbank)(args)


def _write_propbank(args: argparse.Namespace) -> None:
    print(propbank.CREDIT)
    with tempfile.TemporaryDirectory() as scratch:
        found = list(propbank.read(_unpack("frames", args, Path(scratch)).values()))
    examples = [example for _, listed in found for example in listed]
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, lines in {
        rolesets.FILE_NAME: (rolesets.write(roleset) for roleset, _ in found),
        "examples.jsonl": map(FORMATS["srl_jsonl"].write, filter(None, examples)),
        "CREDIT.txt": [propbank.CREDIT],
    }.items():
        with drafted(args.folder / name) as draft:
            draft.write_text("".join(lines), encoding="utf-8")
    left_out = examples.count(None)
    print(
        f"Wrote {len(found)} rolesets and {len(examples) - left_out} examples under {args.folder}"
    )
    print(f"Left out {left_out} examples that are damaged or unusual, or that stand in a test set")


def _write_ewt(args: argparse.Namespace) -> None:
    print(ewt.CREDIT)
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        roles, trees = (_unpack(name, args, Path(scratch)) for name in ("propbank", "treebank"))
        args.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            drafts = {name: stack.enter_context(drafted(args.folder / name)) for name in EDITIONS}
            for split, name in Tqdm.tqdm(ewt.listed(roles), desc="documents"):
                document = ewt.join(split, name, roles, trees)
                _append(document, drafts)
                counts[split, "kept"] += len(document.sentences)
                counts[split, "dropped"] += document.dropped
    (args.folder / "CREDIT.txt").write_text(ewt.CREDIT, encoding="utf-8")
    for split in ewt.SPLITS:
        kept, dropped = counts[split, "kept"], counts[split, "dropped"]
        print(f"{split}: {kept} sentences, and {dropped} left out that the sources do not share")
    print(f"Wrote {', '.join(EDITIONS)} under {args.folder}")


def _unpack(option: str, args: argparse.Namespace, folder: Path) -> dict[str, Path]:
    """The files of a source: from the archive that the option names, or else from a download."""
    source = _SOURCES[option]
    if archive := getattr(args, option):
        return source.unpack(archive, folder)
    advice = f"; fetch it another way, and name the file with --{option}"
    with downloaded(source.url, advice) as download:
        try:
            return source.unpack(download, folder)
        except InputError:
            cause = "the download was cut short or is wrong; try again"
            raise InputError(cause, source.url) from None


def _append(document: ewt.Document, folders: dict[str, Path]) -> None:
    for name, (suffix, edit) in EDITIONS.items():
        path = folders[name] / document.split / (document.genre + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(FORMATS[name].write(edit(s)) for s in document.sentences)
