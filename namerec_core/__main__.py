import sys

from namerec_core.cli.main import main

sys.exit(main())
