"""`python -m qlearn_sym` is the `qlearn` command."""

import sys

from qlearn_sym.cli import main

if __name__ == "__main__":
    sys.exit(main())
