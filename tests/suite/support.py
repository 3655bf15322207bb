"""Runs a clbench program for a test, and reads what it wrote."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "kernels"
SUFFIX = "/manual_time"
# Enough to get a row, without the cost of a good one.
QUICK = ("--iterations=2", "--cache=warm")
# Only a hung program reaches this.
PATIENCE_SECONDS = 600


def strict_json(text):
    """Python's parser accepts NaN, Infinity and repeated keys; other readers do not."""

    def refuse(word):
        raise ValueError(f"{word} is not JSON")

    def unique(pairs):
        assert len(dict(pairs)) == len(pairs), f"a repeated key among {[key for key, _ in pairs]}"
        return dict(pairs)

    return json.loads(text, parse_constant=refuse, object_pairs_hook=unique)


@dataclass(frozen=True)
class Result:
    """A result file."""

    context: dict
    rows: list

    @classmethod
    def parse(cls, text):
        document = strict_json(text)
        return cls(document["context"], document["benchmarks"])

    @property
    def names(self):
        return [row["name"].replace(SUFFIX, "") for row in self.rows]

    def row(self, part=""):
        """The one row whose name contains `part`."""
        found = [row for row in self.rows if part in row["name"]]
        assert len(found) == 1, f"{len(found)} rows match {part!r} among {self.names}"
        return found[0]


def environment(changes=None):
    """This process's environment with `changes`, in which None removes a variable."""
    merged = {name: value for name, value in os.environ.items() if not name.startswith("BENCHMARK_")}
    merged.update(changes or {})
    return {name: str(value) for name, value in merged.items() if value is not None}


def require_oclgrind():
    if not shutil.which("oclgrind"):
        pytest.skip("this system has no Oclgrind")


def run(program, *flags, status=0, env=None, under=(), **options):
    """Runs `program`, behind the command `under` if given, and checks its exit status unless that is None."""
    command = [str(word) for word in (*under, program, *flags)]
    if command[0] == "oclgrind":
        require_oclgrind()
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    done = subprocess.run(
        command,
        env=environment(env),
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE_SECONDS,
        **(streams | options),
    )
    assert status in (None, done.returncode), (
        f"{' '.join(command)} exited with {done.returncode}, not {status}\n{done.stdout}\n{done.stderr}"
    )
    return done


def measure(program, name_filter, *flags, **options):
    """The result of a quick timed run. Later flags override those of QUICK; `options` are those of `run`."""
    selection = f"--benchmark_filter={name_filter}"
    return Result.parse(run(program, selection, "--benchmark_format=json", *QUICK, *flags, **options).stdout)


def describe(program, name_filter, *flags, **options):
    """What --describe says, with its cases as the rows."""
    selection = f"--benchmark_filter={name_filter}"
    done = run(program, selection, "--describe", "--benchmark_format=json", *flags, **options)
    document = strict_json(done.stdout)
    return Result(document["context"], document["cases"])


def check(program, name_filter, *flags, **options):
    """Runs --check. The process that it returns also has the counts `passed`, `failed` and `skipped`."""
    done = run(program, "--check", f"--benchmark_filter={name_filter}", *flags, **options)
    for part in done.stdout.splitlines()[-1].split(", "):
        count, outcome = part.split()
        setattr(done, outcome, int(count))
    return done


def list_names(program, *flags, **options):
    """The names that these flags select, without the suffix."""
    return run(program, "--benchmark_list_tests", *flags, **options).stdout.replace(SUFFIX, "").splitlines()


def mutate(folder, file, old, new, kernels=KERNELS):
    """Copies a kernel file into `folder` with `old` replaced, and returns the flag that loads it."""
    target = folder / file
    source = (target if target.exists() else kernels / file).read_text(encoding="utf-8")
    assert old in source, f"{file} no longer contains {old!r}"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(source.replace(old, new), encoding="utf-8")
    return f"--kernel-dir={folder}"
