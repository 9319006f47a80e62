"""Times `advsrl label`: its first answer, its rate and memory as input grows, and going on.

python -m benchmarks.command FOLDER_OF_TEXT_FILES [--sentences N] [-- OPTIONS OF THE COMMAND]
"""

import argparse
import filecmp
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import batched, chain, cycle, islice
from pathlib import Path

import psutil

from advsrl.bulk.journal import folder_for
from advsrl.documents import text_of
from advsrl.formats.files import find_files
from advsrl.text.splitter import TextSplitter
from advsrl.text.stretches import stretches

LABEL = [sys.executable, "-m", "advsrl", "label", "--quiet"]
IN_PYTHON = """
import json, sys, advsrl
for answer in advsrl.load().pipe(map(json.loads, open(sys.argv[1], encoding="utf-8"))):
    pass
"""
TWEET = 140
"""The most characters."""
REPORT = 1000
"""In sentences."""


def sentences_in(data: str, count: int) -> list[str]:
    splitter = TextSplitter("en")
    texts = (text for file in find_files(data) for _, text in stretches([text_of(file)]))
    found = chain.from_iterable(map(splitter.sentences, texts))
    return [" ".join((sentence.text or "").split()) for sentence in islice(found, count)]


def write_tweets(folder: Path, sentences: list[str], count: int) -> tuple[Path, Path]:
    """The input for the command, and the same as requests."""
    short = islice(cycle(s for s in sentences if len(s) <= TWEET), count)
    path = write_requests(folder / f"tweets-{count}.jsonl", list(short))
    return path, path


def write_reports(folder: Path, sentences: list[str], count: int) -> tuple[Path, Path]:
    (reports := folder / f"reports-{count}").mkdir()
    texts = [
        "\n\n".join(map(" ".join, batched(report, 5, strict=False)))
        for report in batched(islice(cycle(sentences), count), REPORT, strict=False)
    ]
    for number, text in enumerate(texts):
        (reports / f"{number:05}.txt").write_text(text, encoding="utf-8")
    return reports, write_requests(reports.with_suffix(".jsonl"), texts)


INPUTS = {"reports": write_reports, "tweets": write_tweets}


def write_requests(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def measure(command: list, kill_if: Callable[[], bool] = lambda: False) -> tuple[float, float]:
    """Its seconds, and the peak of all its processes' memory together, in MB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command))) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            if kill_if():
                process.kill()
            time.sleep(0.05)
    if process.returncode > 0:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, peak / 1e6


def first_answer(command: list) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        assert process.stdout.readline()
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def going_on(label: list, whole: Path, seconds: float) -> str:
    """Kills a job when it has written 70% of `whole`, which took `seconds`, and runs it again."""
    output = whole.with_name("killed.jsonl")
    text, size = folder_for(output) / "text", 0.7 * whole.stat().st_size
    measure([*label, "-o", output], lambda: text.exists() and text.stat().st_size >= size)
    if output.exists():
        return "The job ended before it could be killed: give more --sentences."
    rest, _ = measure([*label, "-o", output])
    same = "the same" if filecmp.cmp(whole, output, shallow=False) else "OTHER"
    return (
        f"Killed at 70%, it ended in {rest / seconds:.0%} of the whole time, with {same} answers."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="English documents")
    parser.add_argument("--sentences", type=int, default=10_000, help="in the usual input")
    parser.add_argument("--only", choices=INPUTS, help="one kind of input")
    parser.add_argument("options", nargs="*", help="for the command, after --")
    args = parser.parse_args()
    sentences, label = sentences_in(args.data, 20 * args.sentences), [*LABEL, *args.options]
    with tempfile.TemporaryDirectory() as name:
        folder, output = Path(name), Path(name, "out.jsonl")
        print("| input | sentences | seconds | sentences a second | peak MB | Python's seconds |")
        print("|---|---|---|---|---|---|")
        for kind in [args.only] if args.only else INPUTS:
            for count in (args.sentences, 10 * args.sentences):
                path, requests = INPUTS[kind](folder, sentences, count)
                seconds, peak = measure([*label, path, "-o", output])
                python = ""
                if count == args.sentences:
                    python = f"{measure([sys.executable, '-c', IN_PYTHON, requests])[0]:.1f}"
                cells = f"{count:,} | {seconds:.1f} | {count / seconds:,.0f} | {peak:.0f}"
                print(f"| {kind} | {cells} | {python} |", flush=True)
        wait = statistics.median(first_answer([*label, path]) for _ in range(5))
        print(f"\nThe first answer came after {wait:.2f} s, as the median of five runs.")
        print(going_on([*label, path], output, seconds))


if __name__ == "__main__":
    main()
