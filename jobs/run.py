"""`spark-submit jobs/run.py ...` takes the arguments of `namerec run`."""

import sys

from namerec_core.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
