"""A batch of word pieces, laid out for a transformer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from advsrl.text.windows import windows
from advsrl.text.word_pieces import WordPieces


class PieceBatch[Array](NamedTuple):
    """A sequence is a sentence, or a window of a long one. Sequences lie end to end, as rows.

    Only attention needs a padded grid of (sequences, longest).
    """

    ids: Array
    """(rows,)"""
    positions: Array
    """(rows,): each row's place in its sequence."""
    places: Array
    """(rows,): each row's place in the flattened grid."""
    sources: Array
    """The grid, with the row that stands in each place. Padding repeats a real row."""
    mask: Array
    """The grid, true where it is no padding."""
    word_rows: Array
    """(sentences, words, most pieces in a word): the rows of each word."""
    word_weights: Array
    """The same shape: 1 / the word's number of pieces, or 0 as padding."""


def lay_out(
    ids: Sequence[Sequence[int]],
    counts: np.ndarray,
    pieces: WordPieces,
    row_step: int = 1,
    grid_step: int = 1,
) -> PieceBatch[np.ndarray]:
    """From each sentence's `ids`, and each word's number of them as `counts` (sentences, words).

    The number of rows is rounded up to a multiple of `row_step`, and the grid's width to one of
    `grid_step`. Matrix libraries are faster on shapes that they have met before.
    """
    flat: list[int] = []
    lengths: list[int] = []
    kept: list[int] = []
    for sentence, length in zip(ids, counts.sum(axis=1).tolist(), strict=True):
        for start, first, last, end in windows(length, pieces.max_pieces):
            shift = len(flat) + len(pieces.prefix) - start
            kept += range(first + shift, last + shift)
            flat += [*pieces.prefix, *sentence[start:end], *pieces.suffix]
            lengths.append(len(pieces.prefix) + end - start + len(pieces.suffix))
    mask = np.arange(round_up(max(lengths), grid_step)) < np.array(lengths)[:, None]
    spare = (0, -len(flat) % row_step)
    places = np.pad(np.flatnonzero(mask), spare, "edge")
    in_word = np.arange(counts.max()) < counts[:, :, None]
    word_rows = np.zeros(in_word.shape, np.int64)
    word_rows[in_word] = kept
    return PieceBatch(
        ids=np.pad(np.array(flat), spare, "edge"),
        positions=places % mask.shape[1],
        places=places,
        sources=mask.cumsum().reshape(mask.shape) - 1,
        mask=mask,
        word_rows=word_rows,
        word_weights=(in_word / np.maximum(counts, 1)[:, :, None]).astype(np.float32),
    )


def round_up(number: int, step: int) -> int:
    return number + -number % step
