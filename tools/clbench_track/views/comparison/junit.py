"""The comparison as a JUnit report: one test case a benchmark, failing just where the gate does."""

from xml.etree import ElementTree

from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.verdicts import Judgement, Section, Verdict
from clbench_track.base.escape import printable
from clbench_track.views.comparison import cells

_PASSING = (Verdict.SAME, Verdict.FASTER)


def render(comparison: Comparison, _show_all: bool = True) -> str:
    root = ElementTree.Element("testsuites", name="clbench-track")
    for section in comparison.sections:
        device = printable(section.new.device) or "benchmarks"
        suite = ElementTree.SubElement(root, "testsuite", name=device)
        for row in section.judgements:
            case = ElementTree.SubElement(suite, "testcase", classname=device, name=printable(row.name))
            case.set("time", f"{(row.new_ns or 0) / 1e9:.9f}")
            _add_outcome(case, row, section, comparison.must_settle(row))
        if section is comparison.sections[-1]:
            _add_doubts(suite, comparison)
        lines = (*cells.summary(section), *comparison.notes, comparison.conclusion)
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, lines))
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    # Character references keep the report right whatever encoding standard output has.
    body = ElementTree.tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _add_doubts(suite: ElementTree.Element, comparison: Comparison) -> None:
    """One more case, for what fails the gate and belongs to no row."""
    if comparison.lost_a_device or (comparison.policy.strict and comparison.doubts):
        devices = comparison.device_missing or any(section.devices_differ for section in comparison.sections)
        name = "devices match" if devices else "comparison is sound"
        case = ElementTree.SubElement(suite, "testcase", classname=suite.attrib["name"], name=name)
        ElementTree.SubElement(case, "failure", message=printable("; ".join(comparison.doubts)))


def _add_outcome(case: ElementTree.Element, row: Judgement, section: Section, unsettled: bool) -> None:
    figures = "" if row.change is None else f" {cells.change(row)} ({cells.interval(row)})"
    message = printable(f"{row.word}{figures}: {row.reason}")
    details = "\n".join([message, *(printable(r) for r in cells.remarks(row, section) if r != row.reason)])
    if row.fails or unsettled:
        ElementTree.SubElement(case, "failure", type=row.verdict.value, message=message).text = details
        return
    if row.verdict not in _PASSING:
        ElementTree.SubElement(case, "skipped", message=message)
    ElementTree.SubElement(case, "system-out").text = details


def _count(element: ElementTree.Element) -> None:
    for attribute, tag in (
        ("tests", "testcase"),
        ("failures", "failure"),
        ("errors", "error"),
        ("skipped", "skipped"),
    ):
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
