"""Where `allennlp predict` is in its input. It tells a predictor neither the file nor the line."""

from collections.abc import Container, Iterator
from itertools import count
from pathlib import Path


class InputLines:
    def __init__(self) -> None:
        self.read = self.failed = 0
        self._places: Iterator[str] = (f"request {number}" for number in count(1))

    def start(self, path: Path, blank: Container[int]) -> None:
        self.read = self.failed = 0
        self._places = (f"{path}:{number}" for number in count(1) if number not in blank)

    def next_place(self) -> str:
        self.read += 1
        return next(self._places)


INPUT_LINES = InputLines()
