"""Results on a git branch, against a bare repository beside the clones."""

import json
import lzma
import os
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from track_projects import TRACK, Project, calls, fake, git, wait_until
from track_samples import entry, write

from clbench_track.base.git import git_bytes
from clbench_track.results.document import Document
from clbench_track.results.read.files import read_results
from clbench_track.storage.destination import Destination
from clbench_track.storage.store import branch, commits, outbox
from clbench_track.storage.store.layout import bundles_of

STORE = "--store=bench"


@pytest.fixture
def server(track, monkeypatch):
    """A bare repository with two commits on main. Git knows no identity, and a retry does not wait."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setattr(branch, "_PAUSE", 0.01)
    project = Project("project")
    git(project.folder, "switch", "--create", "main")
    project.commit({"a": 1})
    project.commit({"a": 2})
    git(".", "clone", "--bare", "project", "server.git")
    return Path("server.git").absolute()


def clone(server, name, *options):
    git(server.parent, "clone", "--depth=1", "--single-branch", *options, server.as_uri(), name)
    return server.parent / name


def stored(repository, name="bench"):
    return git(repository, "ls-tree", "-r", "--name-only", name).split()


def hook(repository, name, script):
    path = repository / "hooks" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_recording_leaves_a_shallow_clone_as_it_was(track, server, monkeypatch):
    work = clone(server, "work")
    (work / "deep").mkdir()
    (work / "staged").touch()
    git(work, "add", "staged")
    hook(work / ".git", "pre-push", "exit 1")
    monkeypatch.chdir(work / "deep")

    def state():
        files = [(work / ".git" / name).read_bytes() for name in ("index", "HEAD", "shallow", "config")]
        return files, git(work, "--no-optional-locks", "status", "--porcelain", "--ignored")

    executable = fake(server.parent / "bench", {"a": 1}, log=str(server.parent / "calls.log"))
    before = state()
    printed = [track("record", STORE, f"--executable={executable}", f"--runs={n}").out for n in (1, 2)]
    assert state() == before
    assert sorted(printed) == [f"bench:{name}\n" for name in stored(server)]
    assert stored(server)[0].startswith("fake-gpu/")
    assert git(work, "rev-parse", "bench") == git(server, "rev-parse", "bench")
    assert git(server, "log", "--format=%an", "bench").split() == ["clbench-track"] * 2


def test_with_no_remote_the_branch_is_local_and_a_folder_gets_a_copy(track, server, monkeypatch):
    monkeypatch.chdir("project")
    git(".", "config", "user.name", "Someone")
    git(".", "config", "user.email", "someone@example.invalid")
    assert track("record", STORE, "--runs=2", "-o", "results").status == 0
    assert git(".", "log", "--format=%an", "bench") == "Someone"
    assert git(".", "rev-parse", "HEAD") in stored(".")[0]
    assert track("store", "bench", "--export=../exported").status == 0
    kept, exported = (
        {run.context["run_id"]: run.rows for run in read_results(Path(top))}
        for top in ("results", "../exported")
    )
    assert len(kept) == 2 and kept == exported
    before = git(".", "rev-parse", "bench")
    assert track("store", "bench", "--add=results").status == 0
    assert git(".", "rev-parse", "bench") == before


@pytest.mark.parametrize("one_clone", [False, True])
def test_runners_that_push_at_once_lose_nothing(server, one_clone):
    clones = [clone(server, "work")] * 5 if one_clone else [clone(server, f"work{n}") for n in range(5)]
    hook(server, "pre-receive", "sleep 0.1")  # so that they do collide

    def record(number):
        store = branch.open_store("bench", None, clones[number])
        store.check()
        store.outbox.hold({f"gpu/{number}.jsonl.xz": b"%d" % number})
        store.push()

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(5) as pool:
        patch.setattr(branch, "_PAUSE", 0.1)
        list(pool.map(record, range(5)))
    assert stored(server) == [f"gpu/{number}.jsonl.xz" for number in range(5)]


def test_lost_races_do_not_use_up_the_tries(track, server, monkeypatch):
    rival = branch.open_store("bench", None, clone(server, "rival"))
    rival.check()
    monkeypatch.chdir(clone(server, "work"))
    numbers, commit = list(range(6)), branch.commit_files

    def overtaken(folder, *arguments):
        if folder != rival.folder and numbers:
            rival.outbox.hold({f"{numbers.pop()}.jsonl.xz": b""})
            rival.push()
        return commit(folder, *arguments)

    monkeypatch.setattr(branch, "commit_files", overtaken)
    assert (track("record", STORE, "--runs=1").status, len(stored(server))) == (0, 7)


@pytest.mark.parametrize("fault", ["refused", "unreachable"])
def test_results_outlive_a_failed_push(track, server, monkeypatch, fault):
    monkeypatch.chdir(clone(server, "work"))
    refusal = hook(server, "pre-receive", "echo no write access; exit 1")
    if fault == "unreachable":
        server.rename(server.with_name("away"))
    outcome = track("record", STORE, "--runs=1")
    assert outcome.status == 2 and "They wait in" in outcome.err
    assert ("no write access" in outcome.err) == (fault == "refused")
    assert "1 result," in track("history", STORE).out
    if fault == "unreachable":
        server.with_name("away").rename(server)
    refusal.unlink()
    assert (track("store", "bench").status, len(stored(server))) == (0, 1)
    assert "No results are waiting" in track("store", "bench").err


def test_an_interrupted_recording_goes_with_the_next(track, server, monkeypatch):
    monkeypatch.chdir(clone(server, "work"))
    save = Destination.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Destination, "save", save_and_stop)
        assert track("record", STORE).status == 130
    assert (track("record", STORE, "--runs=1").status, len(stored(server))) == (0, 2)


def test_a_killed_recording_keeps_its_finished_processes_and_a_live_one_is_left_alone(
    track, server, monkeypatch
):
    executable = fake("bench", {"a": [1, 2, "hang"]})
    monkeypatch.chdir(clone(server, "work"))
    with subprocess.Popen([*TRACK, "record", STORE, f"--executable={executable}"]) as process:
        try:
            wait_until(lambda: len(calls(server.parent)) == 3)
            assert "No results are waiting" in track("store", "bench").err
        finally:
            process.kill()
    (journal,) = Path(".git/clbench-outbox/bench").iterdir()
    journal.write_text(journal.read_text() + '[{"cut sh')
    assert track("store", "bench").status == 0 and not journal.exists()
    assert "Wrote 2 files" in track("store", "bench", "--export=../exported").err


def test_a_disk_with_no_room_is_refused_before_anything_runs(server):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = subprocess.run([*TRACK, "record", STORE], cwd="project", preexec_fn=no_room, capture_output=True)
    assert (done.returncode, calls()) == (2, []) and b"clbench-outbox/bench: File too large" in done.stderr


def test_a_purge_lasts(track, server, monkeypatch):
    monkeypatch.chdir(clone(server, "work"))
    for _ in range(2):
        track("record", STORE, "--runs=1")
    git(server, "update-ref", "refs/heads/bench", git(server, "commit-tree", "-m", "squash", "bench^{tree}"))
    assert "Warning" not in track("record", STORE, "--runs=1").err
    assert git(".", "rev-list", "--count", "bench") == git(server, "rev-list", "--count", "bench") == "2"

    git(server, "update-ref", "-d", "refs/heads/bench")
    assert "there is no branch bench in origin" in track("history", STORE).err
    assert "has 3 files that origin lacks" in track("record", STORE, "--runs=1").err
    assert (len(stored(server)), len(stored("."))) == (1, 3)

    commit = branch.commit_files

    def purged_meanwhile(*arguments):
        git(server, "update-ref", "-d", "refs/heads/bench")
        return commit(*arguments)

    monkeypatch.setattr(branch, "commit_files", purged_meanwhile)
    assert (track("record", STORE, "--runs=1").status, len(stored(server))) == (0, 1)


def test_the_manuals_purge_removes_old_arguments_and_keeps_the_series(track, server, monkeypatch):
    monkeypatch.chdir(clone(server, "work"))
    context = {"clbench_format": "1", "source": "profile", "command": "./app", "arguments": "--key=hunter2"}
    context |= {"family_flags": "command arguments", "device": "GPU"}
    old = [(Path(c), Document(context | {"commit": c * 40}, [entry("a")])) for c in "12"]
    git(".", "push", "origin", f"{commits.commit_files(Path(), None, bundles_of(old))}:refs/heads/bench")

    def contents():
        return b"".join(lzma.decompress(git_bytes(server, "show", f"bench:{n}")) for n in stored(server))

    before = track("history", STORE).out
    assert b"hunter2" in contents() and "2 results" in before
    track("store", "bench", "--export=../kept")
    git(".", "push", "origin", "--delete", "bench")
    track("store", "bench", "--add=../kept")
    assert b"hunter2" not in contents() and track("history", STORE).out == before
    assert git(server, "rev-list", "--count", "bench") == "1"


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ([], 2),
        (["README.md", "package.json"], 2),
        (["main.c", "gpu/2025-01/a.jsonl.xz"], 2),
        (["by-hand/result.json"], 0),
        (["README.md", ".gitattributes", "gpu/2025-01/a.jsonl.xz"], 0),
    ],
)
def test_a_store_is_known_by_what_it_holds(track, server, monkeypatch, files, status):
    write("result.json", [entry("a")])
    result = Path("result.json").read_bytes()
    tip = commits.commit_files(server, None, {name: result if "result" in name else b"{}" for name in files})
    git(server, "branch", "bench", tip)
    monkeypatch.chdir(clone(server, "work"))
    assert track("store", "bench", "--add=../result.json").status == status
    assert (git(server, "rev-parse", "bench") == tip) == bool(status)


def test_commits_follow_the_users_settings(track, server, monkeypatch):
    signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo a-signature"
    settings = {
        "commit.gpgSign": "yes",
        "gpg.program": hook(server, "signer", signer),
        "user.name": "Someone",
    }
    monkeypatch.chdir(clone(server, "work", *(f"--config={key}={value}" for key, value in settings.items())))
    monkeypatch.setenv("EMAIL", "someone@example.invalid")
    assert track("record", STORE, "--runs=1").status == 0
    commit = git(server, "cat-file", "commit", "bench")
    assert "gpgsig a-signature" in commit and "author Someone <someone@example.invalid>" in commit
    git(".", "config", "gpg.program", "false")
    outcome = track("record", STORE, "--runs=1")
    assert (outcome.status, len(stored(server))) == (2, 1) and "They wait in" in outcome.err


def test_a_stored_or_waiting_file_past_a_limit_is_named(track, server, monkeypatch):
    monkeypatch.chdir("project")
    track("record", STORE, "--runs=1")
    large = {"gpu/large.jsonl.xz": bytes((1 << 20) + 1)}
    git(".", "branch", "--force", "bench", commits.commit_files(Path(), "bench", large))
    for module in (commits, outbox):
        monkeypatch.setattr(module, "MOST_BYTES", 1 << 20)
    assert "bench:gpu/large.jsonl.xz: larger than the limit of 1 MiB" in track("history", STORE).err
    assert track("history", STORE, "--skip-damaged").status == 0
    for name, data in (("a.jsonl.xz", *large.values()), ("a.recording", b"[" * 9999 + b"\n")):
        Path(".git/clbench-outbox/bench", name).write_bytes(data)
        outcome = track("store", "bench")
        assert outcome.status == 2 and name in outcome.err and "than the limit of" in outcome.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--store=main"], "a branch of their own"),
        (["--store=code"], "a branch of their own"),
        (["--store=a b"], "cannot be the name"),
        (["--store=-x"], "cannot be the name"),
        (["--store="], "cannot be the name"),
        ([STORE, "--remote=far"], "choose from origin, ."),
        (["--remote=origin"], "give --store"),
    ],
)
def test_bad_usage_is_found_before_anything_runs(track, server, monkeypatch, flags, message):
    git(server, "branch", "code", "main")
    monkeypatch.chdir(clone(server, "work"))
    outcome = track("record", *flags)
    assert (outcome.status, calls(server.parent)) == (2, []) and message in outcome.err


def test_what_is_not_there_is_named(track, server, monkeypatch):
    assert "a store is a branch of a git repository" in track("history", STORE).err
    assert "give --store=BRANCH" in track("report").err
    assert "there is no branch bench" in track("history", STORE, "--repo=project").err


def write_history(folder, commits):
    for index, commit in enumerate(commits):
        for process in range(2):
            rows = [entry("a", (130 if index >= 4 else 100) + process, bytes_per_second=5), entry("b")]
            date = f"2025-01-{20 - index}T00:00:0{process}Z"
            write(f"{folder}/{commit}/{process}.json", rows, device="GPU", commit=commit, date=date)


def test_a_fresh_clone_reads_from_the_store_what_a_folder_would_give(track, server, monkeypatch):
    monkeypatch.chdir("project")
    git(".", "remote", "add", "origin", str(server))
    commits = []
    for _ in range(8):
        git(".", "commit", "--allow-empty", "--message=change")
        commits.append(git(".", "rev-parse", "HEAD"))
    git(".", "push", "origin", "main")
    write_history("../results", commits)
    assert len(track("store", "bench", "--add=../results").out.split()) == 8
    monkeypatch.chdir(clone(server, "work", "--depth=20"))

    (step,) = json.loads(track("history", STORE, "--format=json").out)["steps"]
    assert step["commit"] == commits[4] and step["file"].startswith(f"bench:gpu/2025-01/{commits[4]}-")
    assert track("history", STORE).out == track("history", "../results").out
    Path("report.html").touch()
    assert track("report", STORE).status == track("report", "../results", "-o", "folder.html").status == 0
    assert Path("report.html").read_text() == Path("folder.html").read_text()


@pytest.mark.parametrize("command", [["history"], ["report", "--format=text"]])
def test_a_damaged_file_is_named_and_passed_over_when_asked(track, server, monkeypatch, command):
    write_history("results", "abcdefgh")
    Path("results/c/0.json").write_text('{"benchmarks": [{"na')
    monkeypatch.chdir("project")
    assert track("store", "bench", "--add=../results").status == 2
    assert track("store", "bench", "--add=../results", "--skip-damaged").status == 0
    git(".", "worktree", "add", "../tree", "bench")
    victim = Path("../tree", stored(".")[0])
    victim.write_bytes(victim.read_bytes()[:100])
    git("../tree", "commit", "--all", "--message=damage")
    for source, name in (("../results", "c/0.json"), (STORE, victim.name), ("../tree", victim.name)):
        stopped, passed = track(*command, source), track(*command, source, "--skip-damaged")
        assert stopped.status == 2 and name in stopped.err and "--skip-damaged" in stopped.err
        assert passed.status == 0 and "GPU" in passed.out
        assert passed.err.startswith("Passed over ") and name in passed.err and "cut short" in passed.err
