"""After a recording, tells of the lasting steps and creeps that it has brought to light."""

from pathlib import Path

from clbench_track import escape
from clbench_track.comment.summary import add_to_job_summary
from clbench_track.compare.accept import between_runs
from clbench_track.compare.policy import Policy
from clbench_track.errors import Exit, TrackError
from clbench_track.history.news import find_new_steps
from clbench_track.history.render import step_table, title_of
from clbench_track.history.series import build_series
from clbench_track.history.steps import Step
from clbench_track.identify import identify
from clbench_track.model import Run
from clbench_track.output import tell
from clbench_track.store.branch import Delivery, Store
from clbench_track.store.commits import results_in
from clbench_track.terminal import Terminal
from clbench_track.units import count


def announce_steps(store: Store, delivery: Delivery, policy: Policy) -> Exit:
    """It reads the store as our push left it, so of two runners that push at once only one tells."""
    runs: list[Run] = []
    new: set[Path] = set()
    for path, file in results_in(store.folder, delivery.commit, store.branch).items():
        try:
            own = file.lazy_runs()
        except TrackError as error:
            tell(f"Passed over {error}")
            continue
        runs += own
        new.update(run.path for run in own if path in delivery.paths)

    config, status = policy.config, Exit.OK
    runs = identify(runs, config)
    for series in build_series(runs, [store.folder], config.renames):
        if not any(run.path in new for point in series.points for run in point.runs):
            continue
        names = [name for name in series.names if not policy.ignores(name)]
        if steps := find_new_steps(series, lambda run: run.path in new, names, policy.threshold_for):
            slowdowns = sum(_fails(step, store.folder) for step in steps)
            _report(steps, slowdowns)
            status = Exit.REGRESSION if slowdowns else status
    return status


def _fails(step: Step, repository: Path) -> bool:
    """As in the gate, a ceiling measures the machine, and a commit's message may accept a slowdown."""
    if step.change < 0 or step.after.timed(step.name)[0].is_ceiling:
        return False
    accepted = between_runs(step.before.runs, step.after.runs, [repository])
    return not any(acceptance.covers(step.name) for acceptance in accepted)


def _report(steps: list[Step], slowdowns: int) -> None:
    title = f"{title_of(steps[0].series)}: {count(len(steps), 'new lasting step')}"
    table = list(step_table(steps, Terminal()))
    closing = (
        f"FAIL: {count(slowdowns, 'new slowdown')}. Later recordings will not fail for the same steps."
        if slowdowns
        else "These steps are gains, ceilings or accepted slowdowns, so the recording passes."
    )
    tell("\n".join([title, "", *table, "", closing]))
    code_block = "".join(f"    {line}\n" for line in table)
    add_to_job_summary(f"### {escape.markdown(title)}\n\n{code_block}\n**{closing}**\n")
