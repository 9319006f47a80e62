"""Sets a folder up for AllenNLP: the plugin file, the configs, and their default data."""

import argparse
import shutil
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has the folders inside the package. An editable install has them beside the package.
_STARTER = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent
_FOLDERS = ("training_configs", "experiments", "fixtures")


def set_up(folder: Path) -> list[Path]:
    """Writes what `folder` lacks, and returns the files that it has in another version."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".allennlp_plugins").open("a+", encoding="utf-8") as file:
        file.seek(0)
        if _PACKAGE.name not in (listed := file.read()).split():
            file.write("\n" * bool(listed) + _PACKAGE.name + "\n")
    differing = []
    for source in sorted(
        p for name in _FOLDERS for p in (_STARTER / name).rglob("*") if p.is_file()
    ):
        copy = folder / source.relative_to(_STARTER)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        elif copy.read_bytes() != source.read_bytes():
            differing.append(copy)
    return differing


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {_PACKAGE.name}", description=__doc__)
    parser.add_argument("folder", type=Path, help="where you will run allennlp")
    folder = parser.parse_args().folder
    try:
        for path in set_up(folder):
            print(f"Kept your {path}. Remove it and run this again to get this release's.")
    except OSError as error:
        parser.exit(1, f"error: {error}\n")
    print(f"{folder} has .allennlp_plugins, {', '.join(_FOLDERS)}. Run allennlp there.")


if __name__ == "__main__":
    main()
