"""The lasting steps and creeps that a recording has brought to light."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clbench_track.analysis.compare.accept import between_results
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.history.new_steps import find_new_steps
from clbench_track.analysis.history.series import build_series
from clbench_track.analysis.history.steps import Step
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.results.identify import identify
from clbench_track.results.model import Result
from clbench_track.storage.store.branch import Delivery, Store
from clbench_track.storage.store.commits import results_in


class News(NamedTuple):
    steps: list[Step]  # of one series
    slowdowns: int  # how many of them fail the recording


def find_news(store: Store, delivery: Delivery, policy: Policy) -> Iterator[News]:
    """It reads the store as our push left it, so of two runners that push at once only one tells."""
    results: list[Result] = []
    new: set[Path] = set()
    for path, file in results_in(store.folder, delivery.commit, store.branch).items():
        try:
            own = file.lazy_results()
        except TrackError as error:
            tell(f"Passed over {error}")
            continue
        results += own
        new.update(result.path for result in own if path in delivery.paths)

    config = policy.config
    results = identify(results, config)
    for series in build_series(results, [store.folder], config.renames):
        if not any(result.path in new for point in series.points for result in point.results):
            continue
        names = [name for name in series.names if not policy.ignores(name)]
        if steps := find_new_steps(series, lambda result: result.path in new, names, policy.threshold_for):
            yield News(steps, sum(_fails(step, store.folder) for step in steps))


def _fails(step: Step, repository: Path) -> bool:
    """As in the gate, a ceiling measures the machine, and a commit's message may accept a slowdown."""
    if step.change < 0 or step.after.timed(step.name)[0].is_ceiling:
        return False
    accepted = between_results(step.before.results, step.after.results, [repository])
    return not any(acceptance.covers(step.name) for acceptance in accepted)
