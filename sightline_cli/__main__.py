"""`python -m sightline_cli` is the `sightline` command."""

import sys

from sightline_cli.executables import sightline

if __name__ == "__main__":
    sys.exit(sightline())
