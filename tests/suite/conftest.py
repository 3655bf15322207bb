import os
import subprocess
from pathlib import Path

import pytest
import support

DEVICE = f"--device={os.environ.get('CLBENCH_TEST_DEVICE', 'cpu')}"


class Probes:
    """Runs tests/harness/probes.cpp on the CPU. Arguments named SHIM_… set up tests/harness/shim.cpp."""

    kernels = support.ROOT / "tests" / "harness" / "kernels"

    def __init__(self, folder: Path, scratch: Path):
        self.program = folder / "probes"
        self.shim = folder / "libshim.so"
        self.scratch = scratch

    def run(self, name_filter, *flags, **options):
        flags = (f"--benchmark_filter={name_filter}", DEVICE, *flags)
        return support.run(self.program, *flags, **self._with_shim(options))

    def measure(self, name_filter, *flags, **options):
        return support.measure(self.program, name_filter, DEVICE, *flags, **self._with_shim(options))

    def describe(self, name_filter, *flags, **options):
        return support.describe(self.program, name_filter, DEVICE, *flags, **self._with_shim(options))

    def check(self, name_filter, *flags, **options):
        return support.check(self.program, name_filter, DEVICE, *flags, **self._with_shim(options))

    def calls(self, name_filter, *flags, **options):
        """What the driver was asked to do, as the shim logs it."""
        log = self.scratch / "calls.log"
        log.write_text("")
        self.run(name_filter, *flags, SHIM_LOG=log, **options)
        return log.read_text().splitlines()

    def start(self, name_filter, *flags, **options):
        """A running process, which the benchmark Gate holds until its stdin is closed."""
        command = [self.program, f"--benchmark_filter={name_filter}", DEVICE, *support.QUICK, *flags]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=support.environment(), text=True, **pipes, **options)

    def mutate(self, old, new, file="probe/copy.cl"):
        return support.mutate(self.scratch / "kernels", file, old, new, self.kernels)

    def _with_shim(self, options):
        settings = {name: options.pop(name) for name in list(options) if name.startswith("SHIM_")}
        if settings:
            options["env"] = {"LD_PRELOAD": self.shim, **settings, **options.get("env", {})}
        return options


@pytest.fixture
def probes(clbench, tmp_path):
    made = Probes(clbench.parent / "tests" / "harness", tmp_path)
    if not made.program.is_file():
        pytest.fail(f"{made.program} is not built: run tools/test, or configure with -DCLBENCH_TESTS=ON")
    return made
