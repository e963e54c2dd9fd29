"""`spark-submit jobs/extract.py ...` takes the arguments of `namerec extract`."""

import sys

from namerec_core.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["extract", *sys.argv[1:]]))
