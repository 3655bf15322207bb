"""The command line of tools/vendor."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell, write_output
from clbench_track.commands.options.values import positive_integer
from clbench_vendor.backend import Backend
from clbench_vendor.discovery import BACKENDS, open_backend
from clbench_vendor.like import Template, read_template
from clbench_vendor.pacing import Rule
from clbench_vendor.problems import Case, cases_of
from clbench_vendor.result import Row, failed_row, make_context, measured_row, rate_of, write_result
from clbench_vendor.shapes import Shape, default_shapes, parse_sizes
from clbench_vendor.timing import measure


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+(e-?[0-9]+)?s?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return float(text.removesuffix("s"))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vendor",
        description="Time cuBLAS and cuSOLVER, or the host's BLAS and LAPACK, on clbench's shapes.",
        epilog="Exit status: 0 everything ran; 1 a row failed; 2 bad usage or no library.",
    )
    add = parser.add_argument
    add("--device", choices=["gpu", "cpu"], help="default: that of --like, else a GPU, else the CPU")
    add("--backend", choices=list(BACKENDS), help="default: the first that works")
    add("--like", type=Path, metavar="RESULT", help="take shapes and device from a file or folder")
    add("--size", metavar="N,RxC,MxNxK", help="shapes instead of the default ones")
    add("--label", default="", metavar="TEXT", help="a name for this run")
    add("--iterations", type=positive_integer, metavar="N", help="a fixed number of timed runs")
    add("--benchmark_min_time", type=_seconds, metavar="SECONDS", help="device time for a row (0.1)")
    add("--no-settle", action="store_true", help="time heavy rows on a GPU from their first run")
    add("--cache", choices=["cold", "warm"], default="cold", help="the cache's state for Gemv (cold)")
    add("--benchmark_filter", default="", metavar="REGEX", help="rows to run; -REGEX: to leave out")
    add("--benchmark_out", type=Path, metavar="FILE", help="where to write the JSON result")
    # With these it is a Google Benchmark program, which clbench-track can record like any other.
    add("--benchmark_out_format", choices=["json"], help="that file's format")
    add("--benchmark_list_tests", action="store_true", help="list the selected rows")
    return parser


def _device_type(wanted: str | None, template: Template | None) -> str | None:
    recorded = template.identity.get("device_type") if template else None
    if wanted and recorded and wanted != recorded:
        raise TrackError(f"--device={wanted}, but --like was recorded on a {recorded!r}")
    return wanted or recorded


def _require_same_gpu(backend: Backend, template: Template) -> None:
    """CUDA and OpenCL give a card the same name; a CPU's name depends on the OpenCL driver."""
    recorded = template.identity["device"]
    if backend.device_type == "gpu" and backend.device.strip() != recorded.strip():
        raise TrackError(
            f"--like was recorded on {recorded!r}, but CUDA's first device is {backend.device!r};"
            " choose a card with CUDA_VISIBLE_DEVICES"
        )


def _select(backend: Backend, shapes: list[Shape], pattern: str) -> list[Case]:
    try:
        regex = re.compile("" if pattern == "all" else pattern.removeprefix("-"))
    except re.error as error:
        raise TrackError(f"--benchmark_filter: {error}") from error
    cases = [case for shape in shapes for case in cases_of(backend, shape)]
    if not cases:
        raise TrackError("none of the given shapes is one that this library has")
    return [case for case in cases if bool(regex.search(case.name)) != pattern.startswith("-")]


def _run_case(backend: Backend, case: Case, index: int, args: argparse.Namespace) -> Row:
    rule = Rule(args.benchmark_min_time, args.iterations, settle=not args.no_settle)
    try:
        timing = measure(backend, case, rule, cold=args.cache == "cold" and case.shape.is_bandwidth)
    except Exception as error:  # whatever a library raises costs only its row
        message = str(error) or type(error).__name__
        write_output(f"{case.name:<64} FAILED: {message}\n")
        return failed_row(case, index, message)
    unit, rate = rate_of(case, timing)
    figures = f"{timing.median_ns / 1e3:12.1f} us {rate:10.1f} {unit:<6}"
    write_output(f"{case.name:<64} {figures}  noise {timing.noise_percent:.1f}%\n")
    return measured_row(case, index, timing)


def _run(args: argparse.Namespace) -> int:
    template = read_template(args.like) if args.like else None
    shapes = parse_sizes(args.size) if args.size is not None else None
    backend = open_backend(_device_type(args.device, template), args.backend)
    if template:
        _require_same_gpu(backend, template)
    if shapes is None:
        shapes = template.shapes if template else default_shapes(gpu=backend.device_type == "gpu")
    cases = _select(backend, shapes, args.benchmark_filter)
    if args.benchmark_list_tests:
        write_output("".join(f"{case.name}\n" for case in cases))
        return 0
    if not cases:
        raise TrackError(f"--benchmark_filter={args.benchmark_filter} matches nothing")

    context = make_context(backend, template.identity if template else {}, args.label)
    context |= {"cache": args.cache, "timing.settle": "" if args.no_settle else "true"}
    out: Path | None = args.benchmark_out
    rows: list[Row] = []
    for index, case in enumerate(cases):
        rows.append(_run_case(backend, case, index, args))
        # A file is rewritten after every row, so that a crash in a library loses only the rest.
        if out and (len(rows) == len(cases) or out.is_file() or not out.exists()):
            write_result(out, context, rows)
    return int(any("error_occurred" in row for row in rows))


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    try:
        return _run(_parser().parse_args(argv))
    except TrackError as error:
        tell(f"vendor: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
