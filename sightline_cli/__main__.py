"""`python -m sightline_cli` is the `sightline` command."""

import sys

from sightline_cli.main import main

if __name__ == "__main__":
    sys.exit(main())
