import subprocess
import sys

import pytest

from tests.core.cli.running import ENVIRONMENT

# A compiled module turns an exception during its start into an ImportError.
INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {raised}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
sys.argv = ["advsrl", "label"]
runpy.run_module("advsrl", run_name="__main__")
"""


def python(code):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=ENVIRONMENT, input="", capture_output=True, text=True)


@pytest.mark.parametrize(
    ("module", "raised"), [("advsrl.annotation", ""), ("numpy", "ImportError('failed')")]
)
def test_ctrl_c_during_the_imports_is_one_line(module, raised):
    done = python(INTERRUPTED_IMPORT.format(module=module, raised=raised))
    assert (done.returncode, done.stderr) == (130, "advsrl: interrupted\n")


def test_events_is_the_function_also_after_its_subpackage_was_imported():
    code = "from advsrl.events import write_csv; from advsrl import *; print(list(events([])))"
    assert python(code).stdout == "[]\n"
