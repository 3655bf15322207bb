"""An application's arguments tell its experiments apart, and appear nowhere."""

import json
import lzma
import shlex
import shutil
from pathlib import Path

import pytest
from track_projects import git

from clbench_track.subjects.application.fingerprint import fingerprint

SECRET = "--api-key=hunter2"


@pytest.fixture
def project(application, track):
    """Its application takes no notice of its arguments."""
    git(Path(), "init", "--quiet")
    command = f"sh -c {shlex.quote(f'{application} count 3')} ignored"
    Path("clbench-track.toml").write_text(f"command = {json.dumps(command)}")
    git(Path(), "add", "clbench-track.toml")
    git(Path(), "commit", "--quiet", "--message=start")


def stored(branch="results"):
    names = git(Path(), "ls-tree", "-r", "--name-only", branch).splitlines()
    git(Path(), "archive", f"--output={branch}.tar", branch)
    shutil.unpack_archive(f"{branch}.tar", "stored")
    return "".join(
        lzma.decompress(Path("stored", n).read_bytes()).decode() for n in names if n.endswith(".xz")
    )


def test_no_result_store_page_or_comment_holds_an_argument(project, track, profile, application):
    said = [
        track("record", "-o", "results", "--store=results", "--runs=1", "--", SECRET),
        track("record", "-o", "results", "--runs=1", "--", SECRET + "3"),
        track("report", "results", "-o", "page.html"),
        track("ab", "HEAD", "--max-runs=1", "-o", "ab.md", "--keep=kept", f"--new-flag={SECRET}"),
        profile("sh", "-c", f"{application} count 3", SECRET, options=["--trace=trace.json"]),
    ]
    assert "sides differ in command" in Path("ab.md").read_text()
    assert len(list(Path("results").glob("*/*"))) == 2
    files = [path for suffix in ("json", "html", "md") for path in Path().rglob(f"*.{suffix}")]
    texts = [stored(), *(path.read_text() for path in files), *(each.out + each.err for each in said)]
    assert not any("hunter2" in text for text in texts)


def test_an_old_series_goes_on_without_its_arguments(project, track):
    track("record", "-o", "new", "--runs=1", "--", SECRET, "/data/in.txt")
    (path,) = Path("new").rglob("*.json")
    result = json.loads(path.read_text())
    context = {key: value for key, value in result["context"].items() if not key.endswith("command_id")}
    context |= {"command": "sh -c 'application count 3' ignored", "arguments": f"{SECRET} in.txt"}
    context |= {"family_flags": "command arguments", "commit": "1" * 40, "date": "2025-01-01"}
    Path("old.json").write_text(json.dumps(result | {"context": context}))
    Path("other.json").write_text(json.dumps(result | {"context": context | {"arguments": SECRET}}))

    def series(*paths):
        return track("history", *paths).out.count("too few to judge")

    assert (series("old.json", "new"), series("other.json", "new")) == (1, 2)
    track("store", "results", "--add=old.json")
    shown = [
        track(*command).out
        for command in (["report", "old.json", "other.json"], ["compare", "other.json", "new"])
    ]
    assert not any("hunter2" in text for text in (*shown, stored()))


def test_a_command_is_known_by_its_whole_paths_within_any_checkout(tmp_path, monkeypatch):
    def known_as(checkout, argument, folder="."):
        top = tmp_path / checkout
        (top / folder).mkdir(parents=True, exist_ok=True)
        git(top, "init", "--quiet")
        monkeypatch.setenv("PWD", str(top / folder))
        return fingerprint("./app", [argument.format(top=top)], top / folder)["command_id"]

    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    assert len({known_as(top, "--in={top}/small/in.txt") for top in ("a", "with space", "link")}) == 1
    arguments = "{top}/small/in.txt", "{top}/large/in.txt", "/small/in.txt", "/large/in.txt", "in.txt"
    assert len({known_as("a", "in.txt", "small"), *(known_as("a", each) for each in arguments)}) == 6
