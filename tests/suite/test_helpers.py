"""Helper processes compile the selected rows' kernels before anything is timed."""

import json
import os

import pytest
import support

ROWS = "Transpose/(naive|tiled)/float"


@pytest.fixture
def calls(clbench, probes, tmp_path):
    """What this process and its helpers asked of the driver, and the names of the rows."""

    def run(helpers, *flags):
        log = tmp_path / f"calls-{helpers}"
        env = {"LD_PRELOAD": probes.shim, "SHIM_LOG": log, "CLBENCH_HELPERS": helpers}
        result = support.measure(clbench, ROWS, "--device=cpu", "--size=40", "--no-ceilings", *flags, env=env)
        return log.read_text().splitlines(), result.names

    return run


def launches(log):
    return [number for number, line in enumerate(log) if line.startswith("launch transpose")]


def test_each_helper_compiles_its_share_and_launches_none_of_it(calls):
    (alone, names), (helped, same_names) = calls(None), calls(2)
    assert names == same_names and len(names) == 2
    for file in ("transpose/naive.cl", "transpose/tiled.cl"):
        assert (alone.count(f"compile {file}"), helped.count(f"compile {file}")) == (1, 2)
        assert helped.index(f"compile {file}") < launches(helped)[0]
    assert len(launches(helped)) == len(launches(alone))


def test_none_starts_where_binaries_are_dumped(calls, tmp_path):
    assert calls(2, f"--dump-binaries={tmp_path}/binaries")[0].count("compile transpose/naive.cl") == 1


def test_a_helpers_failure_is_reported_once_and_by_the_row(clbench, tmp_path):
    flag = support.mutate(tmp_path, "transpose/naive.cl", "col * rows + row]", "no_such_name]")
    flags = (ROWS, "--device=cpu", "--size=8", flag)
    alone, helped = (support.check(clbench, *flags, env={"CLBENCH_HELPERS": n}, status=1) for n in (0, 2))
    assert (helped.passed, helped.failed) == (alone.passed, alone.failed) == (3, 3)
    assert (helped.stdout + helped.stderr).count("no_such_name") == (alone.stdout + alone.stderr).count(
        "no_such_name"
    )


@pytest.mark.parametrize("misses", [False, True])
def test_helpers_start_once_the_driver_has_had_to_compile(clbench, probes, tmp_path, misses):
    """NVIDIA's build log tells of registers unless the program came from its cache."""
    devices = json.loads(support.run(clbench, "--list-devices", "--benchmark_format=json").stdout)
    if os.cpu_count() < 2 or min(device["memory"] for device in devices) < 8 << 30:
        pytest.skip("this machine has no room for two helpers")
    warning = '#warning "Used 8 registers"\n' * misses
    edit = support.mutate(tmp_path, "transpose/naive.cl", "kernel void", f"{warning}kernel void")
    log, sizes = tmp_path / "calls", ",".join(map(str, range(8, 17)))
    env = {"LD_PRELOAD": probes.shim, "SHIM_LOG": log, "SHIM_CUDA": 90, "SHIM_PLATFORM": "NVIDIA CUDA"}
    support.run(clbench, "--describe", f"--benchmark_filter={ROWS}", f"--size={sizes}", edit, env=env)
    assert log.read_text().count("compile transpose/tiled.cl") == (3 if misses else 1)
