"""`comment`, against a stand-in for each service's API."""

import json
import os
import time
from pathlib import Path

import pytest
from track_services import BOT, GITHUB, TOKEN, service

from clbench_track.base import escape
from clbench_track.storage.comments import api as api_module

OLD, NEW = "1" * 40, "2" * 40
LIST, ADD, EDIT = f"GET {GITHUB}/7/comments", f"POST {GITHUB}/7/comments", f"PATCH {GITHUB}/comments/0"


@pytest.fixture
def api(track, monkeypatch):
    """Retries note how long they would wait, in `api.waits`."""
    for name in [name for name in os.environ if name.startswith(("GITHUB_", "GITLAB_", "CI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with service() as server:
        server.tip, server.waits = NEW, []
        monkeypatch.setattr(time, "sleep", server.waits.append)
        yield server


@pytest.fixture
def comment(track, api, monkeypatch):
    def run(text, *flags, commit=NEW, number=1, on="github", event=None, **more):
        request = {"number": 7, "head": {"sha": commit, "repo": {"full_name": "own/project"}}}
        Path("event.json").write_text(event or json.dumps({"pull_request": request}))
        Path("summary.md").write_text(text or "")
        github = {
            "API_URL": api.url,
            "EVENT_PATH": "event.json",
            "REPOSITORY": "own/project",
            "RUN_ID": number,
        }
        gitlab = {"API_V4_URL": f"{api.url}/api/v4", "COMMIT_SHA": commit, "PIPELINE_ID": number}
        gitlab |= {"MERGE_REQUEST_IID": 7, "MERGE_REQUEST_PROJECT_ID": 3}
        prefix, variables = ("GITHUB", github) if on == "github" else ("CI", gitlab)
        monkeypatch.setenv(f"{on.upper()}_TOKEN", TOKEN)
        for name, value in (variables | more).items():
            monkeypatch.setenv(f"{prefix}_{name}", str(value))
        return track("comment", "summary.md" if text else "--pending", *flags)

    return run


def last_lines(api):
    return [each["body"].splitlines()[-1] for each in api.comments]


def test_a_comment_is_found_past_the_first_page_and_a_strangers_is_left_alone(api, comment):
    api.comments += [{"id": n, "author": {"id": 2}, "body": "<!-- clbench-track:a -->"} for n in range(150)]
    api.comments[:2] = [None, {"body": [], "author": 3}]
    for name in "abab":
        assert comment("new", f"--name={name}", on="gitlab").status == 0
    assert [n for n, each in enumerate(api.comments) if "new" in str(each)] == [150, 151]


@pytest.mark.parametrize("on", ["github", "gitlab"])
def test_an_older_verdict_neither_replaces_nor_outlasts_a_newer_one(api, comment, on):
    assert "tip is now 2222" in comment("older commit", commit=OLD, on=on).err
    comment(None, on=on)
    assert api.comments == []
    comment("first", number=5, on=on)
    assert "a later run" in comment("older run", number=4, on=on).err
    comment("re-run", number=5, on=on)
    assert last_lines(api) == ["re-run"] and NEW in api.comments[0]["body"]
    api.comments.append(api.comments[0] | {"id": 1})
    comment(None, number=6, on=on)
    assert ["no verdict yet" in line for line in last_lines(api)] == [True, True]


def test_a_cancelled_job_writes_nothing(api, comment):
    assert comment("cut short", on="gitlab", JOB_STATUS="canceled").status == 0
    assert api.requests == []


@pytest.mark.parametrize(
    ("call", "answers", "waits"),
    [
        (EDIT, [(502, {}, "")] * 2, [1, 2]),
        ("GET /user", [(503, {"Retry-After": "7"}, "")], [7]),
        (LIST, [(403, {"Retry-After": "3"}, "")], [3]),
        (LIST, [(429, {"Retry-After": "Thu, 01 Jan 1970 00:17:00 GMT"}, "")], [20]),
        (LIST, [(403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1040"}, "")], [40]),
        (LIST, [(429, {"RateLimit-Remaining": "0", "RateLimit-Reset": "1030"}, "")], [30]),
        (EDIT, [(403, {}, "You have exceeded a secondary rate limit")] * 2, [60, 120]),
        (EDIT, [(429, {"Retry-After": "soon"}, "")], [60]),
    ],
)
def test_it_waits_as_the_service_asks(api, comment, monkeypatch, call, answers, waits):
    comment("old")
    monkeypatch.setattr(time, "time", lambda: 1000)
    api.faults[call] = answers
    assert "token" not in comment("new").err
    assert (last_lines(api), api.waits) == (["new"], waits)


def test_a_comment_whose_answer_was_lost_is_not_added_twice(api, comment):
    api.faults[ADD] = [(504, {}, "arrived")]
    comment("new")
    assert last_lines(api) == ["new"]


@pytest.mark.parametrize(
    ("answer", "tries", "cause"),
    [
        ((403, {}, ""), 1, "the token may not"),
        ((500, {}, ""), 5, "the last of 5 tries"),
        ((429, {"Retry-After": "3600"}, ""), 1, "wait 3600 s"),
        ((200, {}, json.loads("[" * 70 + "]" * 70)), 1, "nested deeper than the limit"),
        ((200, {}, " " * (1 << 20)), 1, "larger than the limit"),
    ],
    ids=["denied", "down", "limited", "deep", "large"],
)
def test_a_lasting_refusal_is_a_note(api, comment, monkeypatch, answer, tries, cause):
    monkeypatch.setattr(api_module, "_MOST_BYTES", 1 << 20)
    api.faults[LIST] = [answer] * 9
    outcome = comment("new")
    assert (outcome.status, len(api.requests)) == (0, tries)
    assert cause in outcome.err and TOKEN not in outcome.err


def test_a_file_past_a_limit_is_refused_and_the_last_verdict_goes(api, comment):
    comment("old")
    outcome = comment("x" * 70_000)
    assert outcome.status == 2 and "65,000 characters" in outcome.err
    assert "could not be compared" in last_lines(api)[0]
    outcome = comment("new", event="[" * 9999)
    assert outcome.status == 2 and "event.json: nested deeper" in outcome.err


def test_a_trusted_job_posts_only_on_the_request_whose_tip_was_judged(api, comment):
    def event(commit, **more):
        return json.dumps({"workflow_run": {"event": "pull_request", "head_sha": commit, "id": 9, **more}})

    source = {"head_branch": "topic", "head_repository": {"owner": {"login": "fork"}}}
    assert "no open pull request" in comment("new", event=event(OLD, **source)).err
    assert "give --number" in comment("new", event=event(NEW)).err
    assert "tip is now" in comment("new", "--number=7", event=event(OLD)).err
    comment("ask @somebody", "--number=7", event=event(NEW))
    assert last_lines(api) == ["ask @\u200bsomebody"] and api.comments[0]["user"] == BOT


@pytest.mark.parametrize("text", ["@name", "@team/all", "#12", "own/project#12", "gh-12", "/merge"])
def test_a_name_in_markdown_mentions_nobody_and_runs_no_command(text):
    shown = escape.markdown(text).replace("\\", "")
    assert shown.count("\u200b") == 1 and shown.replace("\u200b", "") == text
    assert escape.without_actions(escape.markdown(text)) == escape.markdown(text)
