"""Installs and builds clbench as users do, outside the checkout, and runs what comes out."""

import os
import re
import shutil
import sys

import pytest
import support

TRACK = (sys.executable, support.ROOT / "tools" / "track")
JOBS = f"--parallel={os.cpu_count()}"
NO_CLBLAST = "-DCMAKE_DISABLE_FIND_PACKAGE_CLBlast=ON"


def git(folder, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    return support.run("git", *identity, "-C", folder, *words).stdout.strip()


def commit_all(folder):
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=A commit")
    return git(folder, "rev-parse", "HEAD")


def copy_source(target):
    """What a source archive holds of the C++ side."""
    for folder in ("bench", "cmake", "common", "kernels", "layer", "simulator"):
        shutil.copytree(support.ROOT / folder, target / folder)
    shutil.copy(support.ROOT / "CMakeLists.txt", target)
    return target


def copy_example(target, name="saxpy"):
    return shutil.copytree(support.ROOT / "examples" / name, target, ignore=shutil.ignore_patterns("build"))


def build(source, *options):
    support.run("cmake", "-S", source, "-B", source / "build", "--no-warn-unused-cli", *options)
    done = support.run("cmake", "--build", source / "build", JOBS)
    assert "warning:" not in done.stdout + done.stderr
    return source / "build"


def assert_runs(program, name_filter, folder):
    done = support.check(program, name_filter, "--size=67", cwd=folder)
    assert done.passed > 0
    assert done.skipped == 0


@pytest.fixture(scope="module")
def cache(clbench):
    """The settings of the build under test."""
    text = (clbench.parent / "CMakeCache.txt").read_text()
    return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.MULTILINE))


@pytest.fixture(scope="module")
def prefix(clbench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    support.run("cmake", "--install", clbench.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "déjà moved")


def test_a_moved_installation_runs(prefix, tmp_path):
    assert support.run(prefix / "bin" / "clbench", "--version").stdout.startswith("clbench 0.")
    assert_runs(prefix / "bin" / "clbench", "Transpose/tiled/float", tmp_path)


def test_it_has_the_tools_the_simulator_and_the_recorded_devices(clbench, prefix, tmp_path):
    elsewhere = {"cwd": tmp_path, "env": {"CLBENCH_SIMULATOR": None, "PYTHONPATH": None}}
    table = ("report", "--reference", "--format=text", "--filter=Peak/fp32")
    assert "H200" in support.run(sys.executable, prefix / "bin/clbench-track", *table, **elsewhere).stdout
    if (clbench.parent / "clbench-simulator").exists():
        flags = ("--simulate=h100", "--benchmark_filter=Transpose/naive/float", "--size=64")
        assert "bound by" in support.run(prefix / "bin/clbench", *flags, **elsewhere).stdout


def test_the_package_knows_nothing_of_the_checkout_or_of_clblast(prefix):
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.hpp")]
    assert {"clbenchConfig.cmake", "clbench.hpp"} <= {file.name for file in files}
    for file in files:
        assert not re.search(f"clblast|{re.escape(str(support.ROOT))}", file.read_text(), re.IGNORECASE), file


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    """The example as a repository of its own, built against the installation by `track record`."""
    folder = copy_example(tmp_path_factory.mktemp("example") / "my saxpy")
    commit_all(folder)
    env = {
        "CMAKE_PREFIX_PATH": os.pathsep.join([str(prefix), os.environ.get("CMAKE_PREFIX_PATH", "")]),
        "XDG_CACHE_HOME": folder.parent / "cache",
        "POCL_CACHE_DIR": os.environ.get("POCL_CACHE_DIR", folder.parent / "pocl"),
    }
    flags = ("--runs=1", "--device=cpu", "--filter=Saxpy.*n:65536/", *support.QUICK)
    support.run(*TRACK, "record", *flags, cwd=folder, env=env)
    return folder, env


def test_the_example_builds_with_find_package_and_is_recorded(example):
    folder, _ = example
    (file,) = (folder / "results").rglob("*.json")
    result = support.Result.parse(file.read_text())
    assert result.names == ["Saxpy/scalar/n:65536", "Saxpy/vector4/n:65536"]
    assert all(row["GB/s"] > 0 and row["peak_percent"] > 0 for row in result.rows)
    assert result.context["commit"] == git(folder, "rev-parse", "HEAD")
    assert support.check(folder / "build" / "saxpy", "Saxpy").passed == 4


def test_ab_catches_a_broken_variant_of_the_example(example):
    folder, env = example
    support.mutate(folder / "kernels", "saxpy/vector4.cl", "a * x[i] + y[i]", "a * x[i] - y[i]")
    flags = ("--device=cpu", "--filter=Saxpy.*n:65536/", "--budget=1s", "--format=json", *support.QUICK)
    done = support.run(*TRACK, "ab", "build/saxpy", ".", *flags, cwd=folder, env=env, status=1)
    failed = [
        row["name"] for row in support.strict_json(done.stdout)["benchmarks"] if row["verdict"] == "failed"
    ]
    assert {name.split("/")[1] for name in failed} == {"vector4"}

    support.run("cmake", "--build", folder / "build")
    assert support.run(folder / "build" / "saxpy", "--version").stdout.endswith("-dirty)\n")


def test_a_commit_and_a_kernel_edit_leave_the_hosts_code_the_same(example):
    folder, _ = example

    def rebuild():
        support.run("cmake", "--build", folder / "build")
        result = support.describe(folder / "build" / "saxpy", "scalar/n:65536/")
        return result.context["host_id"], result.context["commit"], result.row()["work_id"]

    before = rebuild()
    support.mutate(folder / "kernels", "saxpy/scalar.cl", "a * x[i] + y[i]", "fma(a, x[i], y[i])")
    commit_all(folder)
    assert [one == other for one, other in zip(before, rebuild(), strict=True)] == [True, False, False]


@pytest.fixture(scope="module")
def with_library(prefix, tmp_path_factory):
    folder = copy_example(tmp_path_factory.mktemp("library") / "example", "google-benchmark")
    paths = ";".join([str(prefix), *os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep)])
    return build(folder, f"-DCMAKE_PREFIX_PATH={paths}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra")


def test_ordinary_benchmarks_and_a_registered_kernel_share_a_file(with_library):
    result = support.measure(with_library / "mixed", "/1024|n:65536/", "--benchmark_min_time=0.01")
    assert result.names == ["HostSum/1024", "Gather/plain/n:65536/stride:1", "Gather/plain/n:65536/stride:8"]
    host, _, kernel = result.rows
    assert host["iterations"] > 2 and host["bytes_per_second"] > 0
    assert (kernel["axes"], kernel["verified"]) == ({"n": 65536, "stride": 8}, True)
    assert kernel["GB/s"] * kernel["real_time"] == pytest.approx(8 * 65536)
    assert kernel["peak_percent"] > 0


def test_a_programs_own_main_calls_the_harness(with_library):
    result = support.measure(with_library / "own_main", "Peak/launch")
    assert (result.context["data_set"], result.row()["verified"]) == ("synthetic", True)


def test_a_program_takes_the_timing_alone(with_library):
    done = support.run(with_library / "own_queue", "--benchmark_format=json")
    result = support.Result.parse(done.stdout)
    assert "clbench_format" not in result.context
    assert (result.row()["iterations"], result.row()["real_time"] > 0) == (200, True)


def test_the_example_builds_with_fetchcontent_and_no_clblast(tmp_path):
    source = copy_source(tmp_path / "clbench")
    commit_all(source)
    folder = copy_example(tmp_path / "saxpy")
    built = build(folder, f"-DCLBENCH_URL={source.as_uri()}", NO_CLBLAST)
    assert_runs(built / "saxpy", "Saxpy", tmp_path)


def test_a_source_archive_builds(cache, tmp_path):
    # The same settings let ccache reuse the objects of the build under test.
    names = ("CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS", "CMAKE_BUILD_TYPE", "CMAKE_COMPILE_WARNING_AS_ERROR")
    settings = [f"-D{name}={cache[name]}" for name in names if name in cache]
    built = build(copy_source(tmp_path / "clbench"), "-G", cache["CMAKE_GENERATOR"], *settings)
    assert support.run(built / "clbench", "--version").stdout.endswith("(unknown)\n")
    assert_runs(built / "clbench", "Transpose/tiled/float", tmp_path)


@pytest.mark.system_packages
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_debian_package_depends_on_what_it_links(clbench, tmp_path):
    support.run("cpack", "--config", clbench.parent / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("clbench_*.deb")
    support.run("dpkg-deb", "--extract", package, tmp_path / "root")
    program = tmp_path / "root" / "usr" / "bin" / "clbench"
    assert_runs(program, "Transpose/tiled/float", tmp_path)

    depends = set(re.findall(r"[\w.+-]+", support.run("dpkg-deb", "--field", package, "Depends").stdout))
    needed = re.findall(r"NEEDED +(\S+)", support.run("objdump", "--private-headers", program).stdout)
    assert any("clblast" in library for library in needed)
    for library in needed:
        owners = set(re.findall(r"^[\w.+-]+", support.run("dpkg", "--search", f"*/{library}").stdout, re.M))
        assert owners & depends, library
    assert "opencl-icd" in support.run("dpkg-deb", "--field", package, "Recommends").stdout
    assert support.run("apt-get", "install", "--simulate", package).stdout.count("Inst clbench") == 1
