"""`spark-submit jobs/graph.py ...` takes the arguments of `namerec graph`."""

import sys

from namerec_core.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["graph", *sys.argv[1:]]))
