"""tools/install-deps and tools/run, with stand-ins for the system's package tools and for CMake."""

import shutil

import pytest
import support

ORDINARY = ("bash", "env", "awk", "grep", "fold", "dirname", "readlink", "mkdir", "flock", "nproc", "ln")
ORDINARY += ("sort", "dpkg")


class System:
    def __init__(self, folder):
        self.bin = folder / "bin"
        self.log = folder / "log"
        self.tools = folder / "a checkout" / "tools"
        self.bin.mkdir()
        self.log.touch()
        self.tools.mkdir(parents=True)
        for name in ORDINARY:
            (self.bin / name).symlink_to(shutil.which(name))
        for name in ("run", "build", "install-deps"):
            shutil.copy(support.ROOT / "tools" / name, self.tools)

    def add(self, name, script=""):
        (self.bin / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.log}"\n{script}\n')
        (self.bin / name).chmod(0o755)

    def make_debian(self, missing=(), user=0, versions=None):
        """Everything that the script names is installed, but for `missing`. apt offers the same versions."""
        versions = versions or {}
        words = (self.tools / "install-deps").read_text().replace("(", " ").replace(")", " ").split()
        present = [word for word in words if word.replace("-", "").replace("+", "").isalnum()]
        lines = [f"{'config-files' if word in missing else 'installed'} {word}" for word in present]
        lines = [f"{line} {versions.get(line.split()[1], '99')}" for line in lines]
        cases = "".join(f"{name}) v='{version}';; " for name, version in versions.items())
        self.add("apt-cache", f'case $2 in {cases}*) v=99;; esac; echo "  Candidate: $v"')
        self.add("dpkg-query", "printf '%s\\n' " + " ".join(f"'{line}'" for line in lines))
        self.add("apt-get", "echo chatter")
        self.add("id", f"echo {user}")

    def run(self, name, *words, status=0):
        return support.run(self.tools / name, *words, env={"PATH": self.bin}, status=status)

    def calls(self, name):
        return [line for line in self.log.read_text().splitlines() if line.startswith(name)]


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_nothing_missing_means_no_apt_and_no_output(system):
    system.make_debian(user=1000)
    done = system.run("install-deps", "run", "test", "lint")
    assert (done.stdout, done.stderr, system.calls("apt-get")) == ("", "", [])


@pytest.mark.parametrize("user", [0, 1000])
def test_only_what_is_missing_is_installed_with_sudo_where_needed(system, user):
    system.make_debian(missing=("libfmt-dev", "pocl-opencl-icd", "oclgrind"), user=user)
    system.add("sudo", 'exec "$@"')
    done = system.run("install-deps", "run")
    assert system.calls("apt-get")[-1].endswith(
        "--no-remove --no-install-recommends libfmt-dev pocl-opencl-icd"
    )
    assert bool(system.calls("sudo")) == (user != 0)
    assert "installing libfmt-dev pocl-opencl-icd" in done.stderr
    assert done.stdout == ""


def test_with_no_sudo_the_command_is_named(system):
    system.make_debian(missing=("cmake",), user=1000)
    assert (
        "install --no-remove --no-install-recommends cmake"
        in system.run("install-deps", "run", status=2).stderr
    )


@pytest.mark.parametrize("missing", [("ccache",), ("ccache", "libbenchmark-dev"), ()])
def test_an_old_system_is_refused_before_anything_is_installed(system, missing):
    ubuntu_22_04 = {"libbenchmark-dev": "1.6.1-1", "python3": "3.10.6-1~22.04", "cmake": "3.22.1-1ubuntu1"}
    system.make_debian(missing=missing, versions=ubuntu_22_04)
    said = system.run("install-deps", "run", status=2).stderr
    assert "libbenchmark-dev is 1.6.1-1, and 1.7.1 or later is needed" in said
    assert "python3 is 3.10.6" in said
    assert "cmake is" not in said
    assert system.calls("apt-get") == []


@pytest.mark.parametrize(("offered", "installed"), [("(none)", "clang"), ("21.10", "oclgrind clang")])
def test_oclgrind_is_installed_where_the_system_has_it(system, offered, installed):
    system.make_debian(missing=("oclgrind", "clang"), versions={"oclgrind": offered})
    system.run("install-deps", "test")
    assert system.calls("apt-get")[-1].endswith(f"--no-install-recommends {installed}")


def test_another_system_is_told_what_to_install(system):
    assert "libclblast-dev" in system.run("install-deps", "run").stderr


def test_run_builds_links_and_passes_on_the_flags_and_the_status(system):
    system.make_debian()
    system.add("cmake", "echo '[1/2] Building CXX object'")
    program = system.tools.parent / "build" / "clbench"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\nexit 1\n')
    program.chmod(0o755)
    done = system.run("run", "--label=a b", "--full", status=1)
    assert done.stdout == "--label=a b\n--full\n"
    assert "Building" in done.stderr
    assert (system.tools.parent / "clbench").resolve() == program

    system.add("cmake", "case $1 in --build) echo 'error: no'; exit 1; esac")
    done = system.run("run", status=2)
    assert (done.stdout, done.stderr) == ("", "error: no\n")
