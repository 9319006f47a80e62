"""The server beside the command, with clients that each send one sentence at a time."""

import argparse
import asyncio
import json
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from advsrl import FORMATS

ADVSRL = [sys.executable, "-m", "advsrl"]


def run_command(requests: Sequence[str], model: str) -> tuple[float, list]:
    """The seconds that `advsrl label` takes, and its answers."""
    with tempfile.TemporaryDirectory() as folder:
        given, answers = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        given.write_text("\n".join(requests))
        start = time.perf_counter()
        command = [*ADVSRL, "label", str(given), "-o", str(answers), "--model", model]
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        return seconds, list(map(json.loads, answers.read_bytes().splitlines()))


@contextmanager
def server(model: str) -> Iterator[int]:
    """Yields its port."""
    command = [*ADVSRL, "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr or () if "http://127.0.0.1:" in line)
            yield int(line.partition("http://127.0.0.1:")[2].split()[0])
        finally:
            process.send_signal(signal.SIGINT)


async def run_clients(
    port: int, requests: Sequence[str], clients: int
) -> tuple[float, list[float], list]:
    """The seconds for all requests and for each, and the answers.

    The clients speak bare HTTP: a client library would take as much of the cores as the server.
    """
    waiting, latencies, bodies = enumerate(requests), [], {}

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for n, request in waiting:
            sent = time.perf_counter()
            head = f"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(request)}"
            writer.write(f"{head}\r\n\r\n{request}".encode("ascii"))
            headers = await reader.readuntil(b"\r\n\r\n")
            length = int(headers.partition(b"content-length:")[2].split()[0])
            bodies[n] = await reader.readexactly(length)
            latencies.append(time.perf_counter() - sent)
        writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    seconds = time.perf_counter() - start
    return seconds, latencies, [json.loads(bodies[n]) for n in range(len(requests))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a corpus, whose sentences are sent as raw text")
    parser.add_argument("--format", default="conll2005", choices=FORMATS)
    parser.add_argument("--model", default="small")
    parser.add_argument("--sentences", type=int, default=4000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    corpus = (s for s in FORMATS[args.format].read(args.data) if s.words)
    sentences = list(islice(cycle(corpus), args.sentences))
    requests = [json.dumps({"sentence": s.phrase(0, len(s.words))}) for s in sentences]

    command_times, server_times, latencies, differing = [], [], [], 0
    for _ in range(args.rounds):  # in turns, and each from a new process with empty caches
        start_up = run_command(requests[:1], args.model)[0]
        seconds, expected = run_command(requests, args.model)
        command_times.append(seconds - start_up)
        with server(args.model) as port:
            seconds, each, answers = asyncio.run(run_clients(port, requests, args.clients))
        server_times.append(seconds)
        latencies += each
        differing += sum(a != b for a, b in zip(answers, expected, strict=True))

    command, served = (len(requests) / statistics.median(t) for t in (command_times, server_times))
    percentiles = statistics.quantiles(latencies, n=100)
    words = statistics.mean(len(sentence.words) for sentence in sentences)
    print(f"{len(requests)} sentences of {words:.1f} words, start-up aside")
    print(f"advsrl label {command:7.0f} sentences a second")
    print(f"advsrl serve {served:7.0f} with {args.clients} clients: {served / command:.0%} of that")
    print(f"latency: median {percentiles[49] * 1000:.0f} ms, p99 {percentiles[98] * 1000:.0f} ms")
    print(f"answers that differ from the command's: {differing}")


if __name__ == "__main__":
    main()
