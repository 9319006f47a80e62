"""`python -m advsrl` is the `advsrl` command."""

import sys

from advsrl.cli import main

if __name__ == "__main__":
    sys.exit(main())
