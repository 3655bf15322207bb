"""What the harness assumes of a driver, on stand-ins for drivers that differ from PoCL."""

import pytest


def test_a_device_without_profiling_is_checked_and_timed_by_the_host(probes):
    assert probes.check("Last|Pause/short|Elsewhere", SHIM_NO_PROFILING=1).passed == 3
    row = probes.measure("Last", SHIM_NO_PROFILING=1).row()
    assert row["clock"] == "host" and "offers no profiling timestamps" in row["warning"]


def test_a_cuda_device_of_another_driver_gets_none_of_nvidias_ways(probes):
    flag = probes.mutate("kernel void", "#if DEVICE_NVIDIA_SM\n#error\n#endif\nkernel void")
    assert probes.check("Last", flag, SHIM_CUDA=80).passed == 1


@pytest.mark.parametrize(("text", "named"), [(" mma.sync.aligned", "mma.sync"), (" gamma.sync.x", None)])
def test_a_row_names_an_instruction_that_only_nvidia_has(probes, text, named):
    """The stand-in's binary is no PTX, but holds the kernel's strings."""
    flag = probes.mutate("if (i < n)", f'if (n == 7) printf("{text} %d", 1);\n  if (i < n)')
    row = probes.describe("Last", flag, SHIM_CUDA=90, SHIM_PLATFORM="NVIDIA CUDA").row()
    assert row.get("vendor_instructions") == named


@pytest.mark.parametrize(("sm", "limit"), [(80, "48 KiB"), (90, None)])
def test_local_memory_is_refused_before_the_launch_whatever_the_compiler_accepts(probes, sm, limit):
    flag = probes.mutate("if (i < n)", "volatile local float room[16000];\n  room[i] = 0;\n  if (i < n)")
    row = probes.describe("Last", flag, SHIM_CUDA=sm, SHIM_PLATFORM="NVIDIA CUDA").row()
    assert row.get("skip_message") == (
        limit and f"copy needs 62.5 KiB of local memory; the device has {limit}"
    )
