"""Places commits on the first-parent line of a git branch."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import repository_of, try_git
from clbench_track.base.output import tell

_TRUNKS = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


@dataclass(frozen=True)
class Lineage:
    branch: str = ""
    ranks: dict[str, int] = field(default_factory=dict)  # of the commits on its line, parents first
    known: frozenset[str] = frozenset()  # every commit that the repository has, on the line or not
    is_whole: bool = False  # whether the repository has every commit of the line


def trace_lineage(commits: Collection[str], folders: Sequence[Path], branch: str | None = None) -> Lineage:
    """In whichever of the repositories around `folders` knows most of `commits`."""
    folders = [folder if folder.is_dir() else folder.parent for folder in folders]
    folder, known = max(((f, _resolve(commits, f)) for f in folders), key=lambda pair: len(pair[1]))
    if not known and any(commits):
        _warn_of_refusals(folders)
    if branch and not _resolve([branch], folder):
        raise TrackError(f"--branch: {branch} is not a revision in {folder}")
    if not known:
        return Lineage()

    def ranks(*arguments: str, stdin: str = "") -> dict[str, int]:
        log = try_git(folder, "rev-list", "--reverse", *arguments, "--", stdin=stdin) or ""
        place = {full: index for index, full in enumerate(log.splitlines())}
        return {commit: place[full] for commit, full in known.items() if full in place}

    tips = [branch] if branch else ["HEAD", *_resolve(_TRUNKS, folder)]
    lines = {tip: ranks("--first-parent", tip) for tip in tips}
    # HEAD may be an old commit, or a branch that holds only results. A trunk that extends it is better.
    tip = max(
        (tip for tip in tips if lines[tip].keys() >= lines[tips[0]].keys()), key=lambda tip: len(lines[tip])
    )
    if not lines[tip] and not branch:  # all the results are of other branches, and none can be preferred
        return Lineage(ranks=ranks("--date-order", "--stdin", stdin="\n".join(known.values()) + "\n"))
    shallow = try_git(folder, "rev-parse", "--is-shallow-repository") == "true"
    return Lineage(tip, lines[tip], frozenset(known), not shallow)


def _warn_of_refusals(folders: Sequence[Path]) -> None:
    refusals = set()
    for folder in folders:
        try:
            repository_of(folder)
        except TrackError as error:
            refusals.add(str(error))
    for refusal in sorted(refusals):
        tell(f"Warning: dates order the commits, since the repository cannot be read. {refusal}")


def _resolve(revisions: Collection[str], folder: Path) -> dict[str, str]:
    """The full hash of each one that the repository has."""
    asked = [revision for revision in revisions if re.fullmatch(r"\w[\w./~^@+-]*", revision)]
    query = "".join(f"{revision}^{{commit}}\n" for revision in asked)
    answers = (try_git(folder, "cat-file", "--batch-check=%(objectname)", stdin=query) or "").splitlines()
    return {revision: full for revision, full in zip(asked, answers, strict=False) if " " not in full}
