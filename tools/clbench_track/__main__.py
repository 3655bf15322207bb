import sys

from clbench_track.cli import main

sys.exit(main())
