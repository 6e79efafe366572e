"""`python -m ecpe_fast` is the `ecpe-fast` command."""

import sys

from ecpe_fast.cli import main

if __name__ == "__main__":
    sys.exit(main())
