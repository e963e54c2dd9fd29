"""`spark-submit jobs/ingest.py ...` takes the arguments of `namerec ingest`."""

import sys

from namerec_core.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["ingest", *sys.argv[1:]]))
