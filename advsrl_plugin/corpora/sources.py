"""A public repository at a fixed commit."""

import re
import tarfile
import zlib
from pathlib import Path
from typing import NamedTuple

from advsrl.errors import InputError


class Source(NamedTuple):
    repository: str
    commit: str
    wanted: str
    """A pattern for the paths of the files that are used."""

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"

    def unpack(self, archive: Path, folder: Path) -> dict[str, Path]:
        """Writes the wanted files, under names of our own, and maps their paths to those."""
        wanted, files = re.compile(f"[^/]+-{self.commit}/({self.wanted})"), {}
        try:
            with tarfile.open(archive) as tar:
                for number, member in enumerate(tar):
                    match = member.isfile() and wanted.fullmatch(member.name)
                    if match and (content := tar.extractfile(member)):
                        files[match[1]] = folder / f"{self.commit}-{number}"
                        files[match[1]].write_bytes(content.read())
        except tarfile.TarError, EOFError, zlib.error:
            raise InputError("this is not a whole .tar.gz archive", archive) from None
        if not files:
            raise InputError(f"expected the archive {self.url}", archive)
        return files
