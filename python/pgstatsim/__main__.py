"""Makes `python -m pgstatsim` the command line."""

import sys

from pgstatsim.cli.main import main

sys.exit(main())
