"""Slowdowns that the user has accepted for one comparison, with --accept or in a commit's message."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import git, try_git
from clbench_track.base.names import parse_pattern, short_commit, short_name
from clbench_track.results.model import Result

# Anywhere in the message, since squashing commits leaves their trailers in the middle of it.
_TRAILER = re.compile(r"^Accept-Slowdown[ \t]*:(.*)$", re.IGNORECASE | re.MULTILINE)
_HASH = re.compile(r"([0-9a-f]{7,64})(-dirty)?")


@dataclass(frozen=True)
class Acceptance:
    pattern: re.Pattern[str]
    source: str  # "--accept", or the commit

    def covers(self, name: str) -> bool:
        """A pattern may be written for the name as the tables show it."""
        return any(map(self.pattern.search, (name, short_name(name))))


def parse_acceptance(text: str, source: str = "--accept") -> Acceptance:
    if not text:
        raise ValueError("the pattern is empty; to accept every row, write a dot")
    return Acceptance(parse_pattern(text), source)


def from_trailers(repository: Path, base_commit: str, new_commit: str) -> tuple[Acceptance, ...]:
    """From the commits that NEW has and BASE lacks, so that a trailer lapses once BASE has it."""
    span = f"{base_commit}..{new_commit}"
    log = git(repository, "log", "-z", "--no-show-signature", "--format=%H%n%B", span, "--")
    found = []
    for entry in log.split("\0"):
        commit, _, message = entry.partition("\n")
        source = f"commit {short_commit(commit)}"
        for text in _TRAILER.findall(message):
            try:
                found.append(parse_acceptance(text.strip(), source))
            except ValueError as error:
                raise TrackError(f"Accept-Slowdown in {source}: {error}") from None
    return tuple(found)


def between_results(
    base: Sequence[Result], new: Sequence[Result], folders: Iterable[Path]
) -> tuple[Acceptance, ...]:
    """Where each side is one commit, and the repository around one of `folders` has both."""
    commits = []
    for results in (base, new):
        named = {result.commit for result in results if not result.is_vendor}
        if len(named) != 1 or not (match := _HASH.fullmatch(named.pop())):
            return ()
        commits.append(match[1])
    for folder in folders:
        if all(try_git(folder, "rev-parse", "--verify", f"{commit}^{{commit}}") for commit in commits):
            return from_trailers(folder, *commits)
    return ()
