"""Sets the winners against the defaults as `ab` would: in fresh processes, which read them as --params."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from clbench_track.analysis.ab.rounds import Limits
from clbench_track.analysis.ab.trial import Trial
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.analysis.tune.space import Candidate, Values
from clbench_track.analysis.tune.target import Target
from clbench_track.base.names import exact_filter, short_name
from clbench_track.results import params_file
from clbench_track.results.model import Result
from clbench_track.subjects.subject import Invocation

_USUAL_ROUNDS = 5
_MOST_ROUNDS = 20
_SECONDS_TO_START = 1.0  # of a process
_RUNS_IN_A_ROUND = 2  # beyond those of a timing in the search
_SECONDS_IN_A_ROUND = 0.2  # the same for short runs


def seconds_needed(targets: Iterable[Target]) -> float:
    """A guess from what the defaults took."""
    defaults = [attempt for target in targets if (attempt := target.yardstick())]
    rows = sum(
        each.seconds + _SECONDS_IN_A_ROUND + _RUNS_IN_A_ROUND * each.time_ns / 1e9 for each in defaults
    )
    return _USUAL_ROUNDS * 2 * (_SECONDS_TO_START + rows)


def confirm(
    invocation: Invocation, model: str, winners: Mapping[Target, Candidate], threshold: float, seconds: float
) -> dict[Target, Judgement]:
    if not winners:
        return {}
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as folder:
        draft = Path(folder) / "winners.json"
        rows = {short_name(row.name): {"values": _values(row, winner)} for row, winner in winners.items()}
        params_file.update(draft, model, rows)
        base = replace(invocation, name_filter=exact_filter(target.name for target in winners))
        tuned = replace(base, flags=(*base.flags, f"--params={draft}"))
        limits = Limits(_MOST_ROUNDS, seconds)
        section = Trial(("default", "tuned"), Policy(threshold=threshold), limits, True, None).run(
            base, tuned
        )
    # Both sides are one program, so a warning about its timing bears on both alike.
    judgements = {row.name: replace(row, verdict=row.withheld or row.verdict) for row in section.judgements}
    return {target: judgements[target.name] for target in winners}


def is_gain(target: Target, judgement: Judgement) -> bool:
    """Faster than the default, or able to run where that is not."""
    runs_now = target.lacks_default() and judgement.verdict is Verdict.SKIPPED and bool(judgement.new_ns)
    return runs_now or judgement.verdict is Verdict.FASTER


def entry_for(
    target: Target, winner: Candidate, judgement: Judgement, result: Result
) -> params_file.TunedRow:
    """clbench reads the first two keys. The others say how the values came about."""
    speedup, least, most = (round(factor, 3) for factor in speedups(judgement))
    return {
        "values": _values(target, winner),
        "sources": target.sources,
        **({} if target.lacks_default() else {"speedup": speedup, "interval": [least, most]}),
        **{
            key: result.context[key]
            for key in ("driver", "commit", "build_options")
            if result.context.get(key)
        },
        "date": datetime.now(UTC).date().isoformat(),
    }


def speedups(judgement: Judgement) -> tuple[float, ...]:
    """The estimate, and the two ends of its interval."""
    return tuple(
        1 / max(1 + (change or 0), 1e-9) for change in (judgement.change, judgement.high, judgement.low)
    )


def _values(target: Target, winner: Candidate) -> Values:
    """With those of --param, since it won beside them."""
    found = target.space.values(winner)
    return {file: found.get(file, {}) | target.given.get(file, {}) for file in found | target.given}
