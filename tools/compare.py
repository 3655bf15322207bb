#!/usr/bin/env python3
"""The same as `tools/track compare`."""

import sys

from clbench_track.launch import launch

sys.exit(launch(["compare", *sys.argv[1:]]))
