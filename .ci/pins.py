"""Writes requirements.txt from a report of `pip install --dry-run`. `make pins` runs this."""

import json
import sys
from pathlib import Path

HEADER = """\
# Written by `make pins`. AllenNLP's own caps cannot be met, so install this file with --no-deps.
allennlp==2.10.1
allennlp-models==2.10.1
"""
LINUX_ONLY = ("cuda-", "nvidia-", "triton")

report, requirements = map(Path, sys.argv[1:])
packages = json.loads(report.read_text(encoding="utf-8"))["install"]
versions = {
    package["metadata"]["name"].lower().replace("_", "-"): package["metadata"]["version"]
    for package in packages
    if not package["is_direct"]
}
pins = (
    f"{name}=={version}" + '; sys_platform == "linux"' * name.startswith(LINUX_ONLY) + "\n"
    for name, version in sorted(versions.items())
)
requirements.write_text(HEADER + "".join(pins), encoding="utf-8")
