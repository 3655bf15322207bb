"""Which benchmarks run, and on which device."""

import re
from pathlib import Path

import pytest
import support

VENDORS = Path("/etc/OpenCL/vendors")
UNCONFIGURED = dict.fromkeys(("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"))


@pytest.fixture
def no_platform(tmp_path):
    return {**UNCONFIGURED, "OCL_ICD_VENDORS": f"{tmp_path}/"}


def devices(program, **options):
    done = support.run(program, "--list-devices", "--benchmark_format=json", **options)
    return support.strict_json(done.stdout), done.stderr


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        ([], [1000]),
        (["--full"], [1000, 2000, 3000]),
        (["--check"], [1, 77]),
        (["--size=9,8,9,2x2"], [9, 8]),
        (["--check", "--size", "5"], [5]),
        (["--benchmark_filter=Copy/n:3000"], [3000]),
        (["--full", "--benchmark_filter=-n:2000"], [1000, 3000]),
        (["--benchmark_filter=^Copy/n:1000/manual_time$"], [1000]),
    ],
)
def test_flags_choose_the_shapes(probes, flags, sizes):
    names = support.list_names(probes.program, "--device=cpu", *flags)
    assert [name for name in names if name.startswith("Copy")] == [f"Copy/n:{size}" for size in sizes]


def test_a_gpu_adds_sizes_and_is_chosen_in_silence(probes):
    env = {"LD_PRELOAD": probes.shim, "SHIM_GPU": 1}
    done = support.run(probes.program, "--benchmark_filter=Copy", *support.QUICK, env=env)
    assert re.findall(r"Copy/n:(\d+)", done.stdout) == ["1000", "2000"]
    assert "no GPU" not in done.stderr


def test_falling_back_to_the_cpu_is_said_aloud(probes):
    if any(device["type"] == "gpu" for device in devices(probes.program)[0]):
        pytest.skip("this machine has a GPU")
    assert "no GPU found; using the CPU" in support.run(probes.program, "--benchmark_filter=Refuse").stderr
    assert "no device matches 'gpu'" in support.run(probes.program, "--device=gpu", status=2).stderr


def test_the_environment_sets_google_benchmarks_flags(probes):
    assert support.list_names(probes.program, env={"BENCHMARK_FILTER": "Last"}) == ["Last"]
    assert support.list_names(
        probes.program, "--benchmark_filter=Gate", env={"BENCHMARK_FILTER": "Last"}
    ) == ["Gate"]


def test_a_familys_own_flag_reaches_the_context(probes):
    assert probes.measure("Refuse", "--probe_flavour=sweet").context["probe_flavour"] == "sweet"


def test_no_name_holds_another_familys(clbench):
    names = support.list_names(clbench, "--full") + support.list_names(clbench, "--check")
    families = {name.split("/")[0] for name in names}
    assert {"Peak", "Transpose"} <= families
    assert [name for name in names if sum(family in name for family in families) != 1] == []


def test_a_listed_device_can_be_chosen_by_index_or_name(probes):
    cpu = next(device for device in devices(probes.program)[0] if device["type"] == "cpu")
    text = support.run(probes.program, "--list_devices").stdout
    assert all(
        part in text
        for part in (
            cpu["index"],
            cpu["name"],
            cpu["driver"],
            "local memory",
            "fp64 yes",
            "compute units",
            "timer resolution",
        )
    )
    for spec in (cpu["index"], cpu["name"][1:].upper()):
        assert probes.measure("Refuse", f"--device={spec}").context["device_id"] == cpu["device_id"]


def test_with_no_platform_there_is_help_a_list_and_a_clear_error(clbench, no_platform, tmp_path):
    assert re.fullmatch(
        r"clbench \d+\.\d+\.\d+ \(.+\)\n", support.run(clbench, "--version", env=no_platform).stdout
    )
    assert max(map(len, support.run(clbench, "--help", env=no_platform).stdout.splitlines())) <= 120
    assert support.list_names(clbench, env=no_platform) == support.list_names(clbench, "--device=cpu")
    for flag in ("--list-devices", f"--benchmark_out={tmp_path}/out.json"):
        done = support.run(clbench, flag, env=no_platform, status=2)
        assert done.stderr.startswith("clbench: no OpenCL device found")
    assert not (tmp_path / "out.json").exists()


def test_the_reference_names_every_flag(clbench):
    flags = set(re.findall(r"--[a-z][\w-]+", support.run(clbench, "--help").stdout)) - {"--benchmark_"}
    reference = (support.ROOT / "docs" / "reference.md").read_text()
    assert len(flags) > 20
    assert {flag for flag in flags if not re.search(rf"{flag}(?![\w-])", reference)} == set()


def test_without_fp64_doubles_are_skipped_and_floats_run(clbench, probes):
    env = {"LD_PRELOAD": probes.shim, "SHIM_HIDE": "cl_khr_fp64"}
    name_filter = "Transpose/naive/(float|double)/rows:5/cols:5/manual|Peak/fp64/"
    done = support.check(clbench, name_filter, "--size=5", "--device=cpu", env=env)
    assert (done.passed, done.skipped) == (1, 2)
    assert "the device has no fp64" in done.stdout


@pytest.fixture
def stand_in(tmp_path):
    """Oclgrind's driver, which nothing registers, under the name of NVIDIA's."""
    support.require_oclgrind()
    if any("nvidia" in file.read_text() for file in VENDORS.glob("*.icd")):
        pytest.skip("NVIDIA's own driver is registered")
    (tmp_path / "libnvidia-opencl.so.1").symlink_to("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
    (tmp_path / "tmp").mkdir()
    return {**UNCONFIGURED, "LD_LIBRARY_PATH": tmp_path, "TMPDIR": tmp_path / "tmp"}


@pytest.mark.system_packages
def test_an_unregistered_nvidia_driver_is_used_beside_the_others(probes, stand_in):
    found, stderr = devices(probes.program, env=stand_in)
    assert {"Oclgrind", "Portable Computing Language"} <= {device["platform"] for device in found}
    assert stderr.count("\n") == 1
    assert "installed but not registered" in stderr
    assert support.measure(probes.program, "Refuse", env=stand_in).context["platform"] == "Oclgrind"
    assert list(stand_in["TMPDIR"].iterdir()) == []


@pytest.mark.system_packages
def test_a_loader_that_the_user_configured_is_left_alone(probes, stand_in):
    found, stderr = devices(probes.program, env={**stand_in, "OCL_ICD_VENDORS": f"{VENDORS}/"})
    assert "Oclgrind" not in {device["platform"] for device in found}
    assert stderr == ""


def test_a_size_that_a_selected_family_cannot_take_is_pointed_out(clbench):
    def notes(name_filter, size):
        flags = (f"--benchmark_filter={name_filter}", f"--size={size}", "--benchmark_list_tests")
        return support.run(clbench, *flags).stderr.replace("clbench: --size: ", "").splitlines()

    assert notes("Dgemm/naive|Transpose/naive", "100x200") == ["100x200 fits no benchmark of Dgemm"]
    assert notes("LU|Transpose", "8,4x5,1x2x3,6x7") == [
        "4x5,6x7 fits no benchmark of LU",
        "1x2x3 fits no benchmark of LU, Transpose",
    ]
    assert notes("Transpose|Peak", "100x200,8") == []
