"""Reading and writing a model folder's files."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from advsrl.decoding import Constraints
from advsrl.errors import InputError, quote
from advsrl.formats.json_checks import Json
from advsrl.labelling.calibration import Calibration
from advsrl.labelling.settings import Decoding
from advsrl.labelling.tables import Tables
from advsrl.lexicon import LemmaRule, Lexicon

VERSION = 1
MANIFEST = "manifest.json"
TABLES, TOKENIZER, WEIGHTS = "tables.json", "tokenizer.json", "weights.safetensors"
TRAINING = "training.json"
"""What only `advsrl_plugin` needs, to make a torch model of the folder again."""


class ModelFolder:
    """The manifest has a checksum of each other file, and one of its own values."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.manifest: Json = json.loads((path / MANIFEST).read_bytes())
            version = self.manifest["format_version"]
        except ValueError, KeyError, TypeError:
            raise self._damaged(MANIFEST) from None
        if version != VERSION:
            cause = f"the folder has format version {quote(version)}, which needs a newer advsrl"
            raise InputError(cause, path)
        if self.manifest.get("checksum") != _checksum_of_values(self.manifest):
            raise self._damaged(MANIFEST)

    def read(self, name: str) -> bytes:
        file = self.path / name
        content = file.read_bytes() if file.is_file() else None
        if content is None or zlib.crc32(content) != self.manifest["files"][name]:
            raise self._damaged(name)
        return content

    def _damaged(self, name: str) -> InputError:
        cause = f"{name} is missing, cut short or changed; copy or export the model again"
        return InputError(f"the model folder is damaged: {cause}", self.path)

    def tables(self) -> Tables:
        data = json.loads(self.read(TABLES))
        rules = [LemmaRule(*rule) for rule in data["lemma_rules"]]
        return Tables(**data | {"lexicon": Lexicon(data["lexicon"]), "lemma_rules": rules})

    def decoding(self) -> Decoding:
        data = self.manifest["decoding"]
        lines = {key: Calibration(*data[key]) for key in data if key.endswith("_calibration")}
        return Decoding(**data | lines | {"constraints": Constraints(**data["constraints"])})


def write_folder(
    path: Path, manifest: Json, tables: Tables, decoding: Decoding, files: Mapping[str, bytes]
) -> None:
    data = vars(tables) | {"lexicon": tables.lexicon.relations}
    files = {**files, TABLES: json.dumps(data, separators=(",", ":")).encode()}
    manifest = {
        "format_version": VERSION,
        **manifest,
        "decoding": asdict(decoding),
        "files": {name: zlib.crc32(content) for name, content in sorted(files.items())},
    }
    manifest["checksum"] = _checksum_of_values(manifest)
    path.mkdir()
    for name, content in {**files, MANIFEST: json.dumps(manifest, indent=1).encode()}.items():
        (path / name).write_bytes(content)


def _checksum_of_values(manifest: Json) -> int:
    """It leaves out the credit and the licence, so that users can add to them."""
    values = {k: v for k, v in manifest.items() if k not in ("checksum", "credit", "licence")}
    return zlib.crc32(json.dumps(values, sort_keys=True).encode())
