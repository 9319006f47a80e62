"""The routes."""

import asyncio
import io
import json
import logging
import secrets
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from itertools import islice
from typing import Any, Literal

import uvicorn
from fastapi import FastAPI, Response
from fastapi import Request as HttpRequest
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from advsrl.annotation import Sentence
from advsrl.errors import InputError
from advsrl.events import events, write_csv
from advsrl.formats.json_checks import Json
from advsrl.labelling.answers import Answer
from advsrl.labelling.labeller import Labeller
from advsrl.labelling.requests import Request
from advsrl.pages.server_page import result_view, server_page
from advsrl.server import schema
from advsrl.server.admission import LARGE_BODY, Admission, Limits
from advsrl.server.batcher import Batcher

logger = logging.getLogger(__name__)

type _Reply = Callable[[list[Answer], bool], Response]
"""From the answers, and whether a list was sent."""


def serve(labeller: Labeller, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serves until it is interrupted."""
    # After each run of the network, its thread waits this long for Python's lock: by default 5 ms.
    sys.setswitchinterval(0.0005)
    # An access log would hold whatever text a client puts into an address.
    uvicorn.run(create_app(labeller), host=host, port=port, access_log=False, ws="none")


def create_app(labeller: Labeller, limits: Limits | None = None) -> FastAPI:
    """The ASGI application, for one process."""
    service = _Service(labeller, limits or Limits())
    app = FastAPI(
        title="advsrl",
        summary="Semantic role labelling: who did what to whom.",
        version="1",
        lifespan=service.running,
        docs_url=None,  # these two pages load their scripts from another site
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _refusal, RequestValidationError: _bad_query},
    )

    @app.post("/label", operation_id="label", **schema.LABEL)
    async def label(http: HttpRequest) -> Response:
        """Finds the predicates and their arguments, for a request or for a list of them."""
        return await service(http, lambda answers, many: _json(answers if many else answers[0]))

    @app.post("/events", operation_id="events", summary="Events", **schema.EVENTS)
    async def table(http: HttpRequest, format: Literal["json", "csv"] = "json") -> Response:
        """Gives a row for each event, for a request or for a list of them."""
        if format == "json":
            return await service(http, lambda answers, _: _json(list(events(answers))))
        return await service(
            http, lambda answers, _: Response(_csv(events(answers)), media_type="text/csv")
        )

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, str]:
        """Answers as soon as the model is loaded, however long the queue is."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        nonce = secrets.token_urlsafe()
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; "
            "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
        )
        return HTMLResponse(server_page(nonce), headers={"Content-Security-Policy": policy})

    @app.post("/view", include_in_schema=False)
    async def view(http: HttpRequest) -> Response:
        return await service(http, _view)

    return app


class _Service:
    _batcher: Batcher

    def __init__(self, labeller: Labeller, limits: Limits) -> None:
        self._labeller, self._admission = labeller, Admission(labeller, limits)

    @asynccontextmanager
    async def running(self, app: FastAPI) -> AsyncIterator[None]:
        network = self._labeller.network
        with Batcher(self._labeller.label, network.batches, network.threads) as self._batcher:
            # So that the first request does not wait for the tokenizer's rules.
            self._labeller.splitter.sentence("")
            yield

    async def __call__(self, http: HttpRequest, reply: _Reply) -> Response:
        try:
            async with self._admission.body(http) as body:
                # A thread would cost a small request more than the work that it takes over.
                is_large = len(body) > LARGE_BODY
                run = asyncio.to_thread if is_large else _at_once
                requests, many = await run(self._admission.requests, body)
                sentences = [sentence for request in requests for sentence in request.sentences]
                work = asyncio.wrap_future(self._batcher.submit(sentences))
                labelled = await (_unless_abandoned(work, http) if is_large else work)
                return await run(lambda: reply(self._answers(requests, labelled), many))
        except HTTPException:
            raise
        except InputError as error:  # the table reads a key that the labeller only carries
            raise HTTPException(422, str(error)) from None
        except ClientDisconnect:
            return Response(status_code=400)  # nobody is there to read it
        except Exception as error:
            frames = "".join(traceback.format_tb(error.__traceback__))
            # Its message may quote the user's text.
            logger.error("A request failed with %s:\n%s", type(error).__name__, frames)
            return _json({"error": f"the server failed with {type(error).__name__}"}, 500)

    def _answers(self, requests: Sequence[Request], labelled: Iterable[Sentence]) -> list[Answer]:
        remaining = iter(labelled)
        calibrated, glossary = self._labeller.decoding.is_calibrated, self._labeller.glossary
        return [
            Answer.to(r, list(islice(remaining, len(r.sentences))), calibrated, glossary)
            for r in requests
        ]


async def _at_once[T](function: Callable[..., T], *arguments: Any) -> T:
    return function(*arguments)


async def _unless_abandoned[T](work: asyncio.Future[T], http: HttpRequest) -> T:
    """After the body, the only message that can come is that the client has left."""
    left: asyncio.Future[Any] = asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise ClientDisconnect
        return work.result()
    finally:
        work.cancel()
        left.cancel()


def _view(answers: list[Answer], many: bool) -> Response:
    rows = list(events(answers))
    return _json({"html": result_view(answers, rows), "csv": _csv(rows)})


def _csv(rows: Iterable[Json]) -> str:
    write_csv(rows, file := io.StringIO(newline=""))
    return file.getvalue()


def _json(value: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(json.dumps(value, ensure_ascii=False), status, headers, "application/json")


async def _refusal(http: HttpRequest, error: HTTPException) -> Response:
    return _json({"error": error.detail}, error.status_code, error.headers)


async def _bad_query(http: HttpRequest, error: RequestValidationError) -> Response:
    return _json({"error": "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors())}, 422)
