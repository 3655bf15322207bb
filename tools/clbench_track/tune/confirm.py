"""Sets the winners against the defaults as `ab` would: in fresh processes, which read them as --params."""

import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from clbench_track.ab.rounds import Limits
from clbench_track.ab.trial import Trial
from clbench_track.compare.policy import Policy
from clbench_track.compare.verdicts import Judgement
from clbench_track.filters import exact_filter
from clbench_track.model import Run, short_name
from clbench_track.runner.suite import Suite
from clbench_track.tune import params_file
from clbench_track.tune.space import Candidate, Values
from clbench_track.tune.subject import Subject

_USUAL_ROUNDS = 5
_MOST_ROUNDS = 20
_SECONDS_TO_START = 1.0  # of a process
_RUNS_IN_A_ROUND = 2  # beyond those of a timing in the search
_SECONDS_IN_A_ROUND = 0.2  # the same for short runs


def seconds_needed(subjects: Iterable[Subject]) -> float:
    """A guess from what the defaults took."""
    defaults = [attempt for subject in subjects if (attempt := subject.default_attempt())]
    rows = sum(
        each.seconds + _SECONDS_IN_A_ROUND + _RUNS_IN_A_ROUND * each.time_ns / 1e9 for each in defaults
    )
    return _USUAL_ROUNDS * 2 * (_SECONDS_TO_START + rows)


def confirm(
    suite: Suite, model: str, winners: Mapping[Subject, Candidate], threshold: float, seconds: float
) -> dict[Subject, Judgement]:
    if not winners:
        return {}
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as folder:
        draft = Path(folder) / "winners.json"
        rows = {short_name(row.name): {"values": _values(row, winner)} for row, winner in winners.items()}
        params_file.update(draft, model, rows)
        base = replace(suite, name_filter=exact_filter(subject.name for subject in winners))
        suites = base, replace(base, flags=(*base.flags, f"--params={draft}"))
        limits = Limits(_MOST_ROUNDS, seconds, time.monotonic())
        section = Trial(suites, ("default", "tuned"), Policy(threshold=threshold), limits, True, None).run()
    judgements = {judgement.name: judgement for judgement in section.judgements}
    return {subject: judgements[subject.name] for subject in winners}


def entry_for(subject: Subject, winner: Candidate, judgement: Judgement, run: Run) -> params_file.Entry:
    """clbench reads the first two keys. The others say how the values came about."""
    speedup, least, most = (round(factor, 3) for factor in speedups(judgement))
    return {
        "values": _values(subject, winner),
        "sources": subject.sources,
        "speedup": speedup,
        "interval": [least, most],
        **{key: run.context[key] for key in ("driver", "commit", "build_options") if run.context.get(key)},
        "date": datetime.now(UTC).date().isoformat(),
    }


def speedups(judgement: Judgement) -> tuple[float, ...]:
    """The estimate, and the two ends of its interval."""
    return tuple(
        1 / max(1 + (change or 0), 1e-9) for change in (judgement.change, judgement.high, judgement.low)
    )


def _values(subject: Subject, winner: Candidate) -> Values:
    """With those of --param, since it won beside them."""
    found = subject.space.values(winner)
    return {file: found.get(file, {}) | subject.given.get(file, {}) for file in found | subject.given}
