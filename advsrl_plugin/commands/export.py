"""`allennlp srl-export` and `allennlp srl-archive`."""

import argparse
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from allennlp.models.archival import archive_model

from advsrl.errors import InputError
from advsrl.formats.files import drafted
from advsrl.loading import is_folder, locate
from advsrl_plugin.archives import as_archive, open_model
from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input


@Subcommand.register("srl-export")
class SrlExport(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Write an archive as a model folder, which labels without torch."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("archive", help="a model.tar.gz")
        command.add_argument("folder", type=Path, help="a new or empty folder")
        command.add_argument("--precision", choices=["int8", "float32"], default="int8")
        command.add_argument(
            "--adapters-only",
            action="store_true",
            help="leave out the base model's weights, which are then fetched on first use",
        )
        command.add_argument("--licence", help="for the manifest")
        command.add_argument("--credit", help="for the manifest")
        command.set_defaults(func=_export)
        return command


@Subcommand.register("srl-archive")
class SrlArchive(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Write a model folder as an archive, for the stock allennlp commands."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("model", help="a shipped model's name, or a model folder")
        command.add_argument("archive", type=Path, help="the model.tar.gz to write")
        command.set_defaults(func=_archive)
        return command


@exiting_on_bad_input
def _export(args: argparse.Namespace) -> None:
    # Here, so that no other command waits for ONNX.
    from advsrl_plugin.export.folding import fold

    check_new_folder(args.folder)
    archive, about = open_model(args.archive), {"licence": args.licence, "credit": args.credit}
    args.folder.parent.mkdir(parents=True, exist_ok=True)
    with drafted(args.folder) as draft:
        fold(archive, draft, args.precision == "int8", args.adapters_only, about)
    print(f"Wrote {args.folder}")


@exiting_on_bad_input
def _archive(args: argparse.Namespace) -> None:
    if not is_folder(folder := locate(args.model)):
        raise InputError("this is an archive already", args.model)
    if args.archive.is_dir() or args.archive.resolve().parent == folder.resolve():
        raise InputError("expected the name of a file outside the model's folder", args.archive)
    with as_archive(folder) as unpacked, drafted(args.archive) as draft:
        archive_model(unpacked, archive_path=draft)
    print(f"Wrote {args.archive}")
