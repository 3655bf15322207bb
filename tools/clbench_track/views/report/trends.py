"""Each benchmark's time over commits, with its steps and failures, in the form that the page draws."""

from clbench_track.analysis.history.outages import find_outages
from clbench_track.analysis.history.series import Series
from clbench_track.analysis.history.steps import find_steps
from clbench_track.analysis.report.devices import model_title
from clbench_track.analysis.report.survey import Survey
from clbench_track.base.names import short_commit, short_name


def trend_data(survey: Survey) -> list[dict[str, object]]:
    """One entry for each series in which some benchmark ran at several commits."""
    trends = (_trend(series, survey) for series in survey.series if _commit_count(series) > 1)
    return [trend for trend in trends if trend["benchmarks"]]


def _commit_count(series: Series) -> int:
    return len({point.commit for point in series.points} - {""})


def _trend(series: Series, survey: Survey) -> dict[str, object]:
    measured = {name: series.times_ns(name) for name in series.names if survey.wanted(name)}
    outages = find_outages(series, list(measured))
    failing = {outage.name for outage in outages}
    lines = {name: line for name, line in measured.items() if len(line) > 1 or name in failing}
    place = {point: index for index, point in enumerate(series.points)}
    steps = [
        {
            "name": short_name(step.name),
            "kind": "creep" if step.gradual else "step",
            "from": place[step.before],
            "at": place[step.after],
            "change": step.change,
            "note": "; ".join(step.differences),
        }
        for step in find_steps(series, names=list(lines))
    ]
    failures = [
        {
            "name": short_name(outage.name),
            "kind": "failure",
            "from": outage.last_good and place[outage.last_good],
            "at": place[outage.failed[0]],
            "failed": [place[point] for point in outage.failed],
            "mended": outage.mended and place[outage.mended],
            "note": outage.message.partition("\n")[0],
        }
        for outage in outages
    ]
    results = {result for point in series.points for result in point.results}
    return {
        "title": " · ".join(filter(None, (model_title(series.device), series.variant))) or "Results",
        "device": next((n for n, device in enumerate(survey.devices) if results & {*device.results}), None),
        "commits": [short_commit(point.commit) or "no commit" for point in series.points],
        "dates": [point.date.date().isoformat() if point.date else "" for point in series.points],
        "benchmarks": [
            [short_name(name), [float(f"{line[p]:.5g}") if p in line else None for p in series.points]]
            for name, line in lines.items()
        ],
        "events": [*failures, *steps],
    }
