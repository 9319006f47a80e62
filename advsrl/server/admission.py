"""What the server takes on, and what it refuses."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException
from fastapi import Request as HttpRequest

from advsrl.labelling.labeller import Labeller
from advsrl.labelling.requests import Request

LARGE_BODY = 16_384
"""A body of more bytes is large. Large ones cannot fill the whole queue."""

_WORDS_A_PREDICATE = 5


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 2_000_000
    requests: int = 10_000
    """In one list."""
    tags: int = 10_000_000
    """Each sentence's words times its predicates, which is what an answer's size grows with."""
    queue: int = 256
    """How many HTTP requests may be under way."""
    large_queue: int = 128
    """How many of those may have a large body."""
    large_bytes: int = 8_000_000
    """What those bodies may add up to."""
    seconds_to_send: float = 30


class _Queue:
    def __init__(self, size: int, full: str) -> None:
        self._free, self._cause = size, f"the server is busy with {full}; try again"

    @contextmanager
    def places(self, count: int = 1) -> Iterator[None]:
        if count > self._free:
            raise HTTPException(503, self._cause, {"Retry-After": "1"})
        self._free -= count
        try:
            yield
        finally:
            self._free += count


class Admission:
    def __init__(self, labeller: Labeller, limits: Limits) -> None:
        self._labeller, self._limits = labeller, limits
        self._all = _Queue(limits.queue, f"{limits.queue} requests")
        self._large = _Queue(limits.large_queue, f"{limits.large_queue} large requests")
        self._bytes = _Queue(max(limits.large_bytes, limits.body_bytes), "large requests")

    @asynccontextmanager
    async def body(self, http: HttpRequest) -> AsyncIterator[bytes]:
        """Holds a place in the queue. It refuses by the stated length, or as the bytes come."""
        limits, body, held_bytes = self._limits, bytearray(), 0
        with ExitStack() as held:

            def admit(length: int) -> None:
                nonlocal held_bytes
                if length > limits.body_bytes:
                    raise _too_large(f"the body has over {limits.body_bytes:,} bytes")
                if length > max(LARGE_BODY, held_bytes):
                    if not held_bytes:
                        held.enter_context(self._large.places())
                    held.enter_context(self._bytes.places(length - held_bytes))
                    held_bytes = length

            admit(int(http.headers.get("content-length", 0)))
            held.enter_context(self._all.places())
            try:
                async with asyncio.timeout(limits.seconds_to_send):
                    async for chunk in http.stream():
                        admit(len(body) + len(chunk))
                        body += chunk
            except TimeoutError:
                cause = f"the body did not arrive in {limits.seconds_to_send} seconds"
                raise HTTPException(408, cause) from None
            yield bytes(body)

    def requests(self, body: bytes) -> tuple[Sequence[Request], bool]:
        """The requests in `body`, and whether it is a list of them."""
        data = _parse_json(body)
        is_list = isinstance(data, list)
        if is_list and len(data) > self._limits.requests:
            raise _too_large(f"the list has over {self._limits.requests:,} requests")
        requests, tags = [], 0
        for index, item in enumerate(data if is_list else [data]):
            try:
                requests.append(self._labeller.parse(item))
            except ValueError as error:
                cause = f"at index {index}: {error}" if is_list else str(error)
                raise HTTPException(422, cause) from None
            for sentence in requests[-1].sentences:
                words, given = len(sentence.words), sentence.predicates
                tags += words * (words // _WORDS_A_PREDICATE if given is None else len(given))
            if tags > self._limits.tags:
                raise _too_large(f"the answer would have over {self._limits.tags:,} tags")
        return requests, is_list


def _parse_json(body: bytes) -> Any:
    try:
        data = json.loads(body)
        # Python reads NaN and half a surrogate pair, but no answer could repeat them.
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        example = '{"text": "It rained."}'
        raise HTTPException(400, f"expected UTF-8 JSON, such as {example}: {error}") from None
    return data


def _too_large(cause: str) -> HTTPException:
    return HTTPException(413, f"{cause}; send it in parts, or use `advsrl label`")
