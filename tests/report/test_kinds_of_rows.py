"""Rows that say that they are not portable, emulated, simulated, or a part of a whole."""

from made_up import stated_row, write
from pages import build, drawn, section

from clbench_track.analysis.report.best import portable_contest
from clbench_track.analysis.report.families import View, families_of
from clbench_track.analysis.report.survey import read_survey
from clbench_track.cli import main

BOUND = "loads: <b>a.cl:4</b> has bank conflicts"


def product(variant, rate, n=8, **facts):
    return stated_row("Mul", variant, {"n": n}, rate, flops=1e12, **facts)


def record(folder, device, *rows):
    return write(folder / f"{device}.json", rows, device=device, clbench_format="1")


def two_makers(folder):
    """Green wins only by an instruction of its own. No name says which row has that."""
    kinds = {"a": (900, {"emulated": True, "peak_percent": 300}), "b": (200, {"peak_percent": 50})}
    kinds["c"] = (600, {"vendor_instructions": "mma.sync"})
    green = [product(name, rate, n, **facts) for name, (rate, facts) in kinds.items() for n in (4, 8)]
    return record(folder, "Green", *green), record(folder, "Red", product("b", 300, 4), product("b", 300))


def test_portable_and_emulated_figures_stand_beside_the_best(page, tmp_path):
    page.open(build(tmp_path, *two_makers(tmp_path)))
    assert page.texts("#best td p") == [
        "600 GFLOPS baseline (2 shapes)",
        "In portable code: 200 GFLOPS ",
        "Best: 600 GFLOPS, c, n=4",
        "Portable: 200 GFLOPS, b",
        "Emulated: 900 GFLOPS, a",
        "300 GFLOPS ▼ 0.50× vs 600 (2 shapes)",
        "In portable code: 300 GFLOPS ▲ 1.50× vs 200 ",
        "Best: 300 GFLOPS, b, n=4",
    ]
    green = f"{section('Mul')} .panel:first-child"
    assert page.texts(f"{green} .winner th, {green} .emulated th") == ["c", "a"]
    assert page.texts(f"{green} .remark") == ["not portable: uses mma.sync", "emulated in other arithmetic"]
    assert drawn(page, section("Mul"))[0]["y"] == [600, 600]
    page.press("% of peak")
    assert page.texts(f"{green} .emulated .figure") == ["900 GFLOPS"]


def test_what_the_user_ran_comes_before_the_recorded_families(tmp_path):
    survey = read_survey([record(tmp_path, "Mine", product("a", 300))], reference=True)
    names = [family.name for family in families_of(survey.devices)]
    assert (names[:2], names[-1]) == (["Mul", "Transpose"], "Peak")


def test_a_warning_is_given_once_whatever_its_figures(tmp_path):
    said = ["waited for 6%", "waited for 11%", "noisy"]
    files = [
        write(tmp_path / f"{i}.json", [product("a", 1, warning=text)], device="GPU", clbench_format="1")
        for i, text in enumerate(said)
    ]
    (device,) = read_survey(files).devices
    (row,) = device.rows.values()
    assert sorted(note.split()[0] for note in row.note.split("; ")) == ["noisy", "waited"]


def test_a_table_says_the_same(tmp_path, capsys):
    assert main(["report", *map(str, two_makers(tmp_path)), "--format=text"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "Mul 0.500× (portable code 1.50×)" in text and "] emulated in other arithmetic" in text


def test_a_portable_variant_that_stops_early_gives_no_figure(tmp_path):
    rows = [product("slow", 1, 4), *(product("fast", 9, n, vendor_instructions="wgmma") for n in (4, 8))]
    (device,) = read_survey([record(tmp_path, "Green", *rows)]).devices
    assert portable_contest([device], "Mul").winners == {device: {}}


def test_portable_code_is_compared_by_one_algorithm(page, tmp_path):
    """Green has a portable form of the careful algorithm alone, so Red may not enter its quick one."""
    careful = {"algorithm": "careful"}
    quick = product("quick", 900, vendor_instructions="mma.sync")
    green = record(tmp_path, "Green", product("naive", 1), quick, product("portable", 100, **careful))
    red = record(tmp_path, "Red", product("quick", 600), product("slow", 50, **careful))
    page.open(build(tmp_path, green, red))
    assert page.texts("#best .portable") == [
        "In portable careful code: 100 GFLOPS ",
        "In portable careful code: 50.0 GFLOPS ▼ 0.50× vs 100 ",
    ]
    assert "Portable: 100 GFLOPS, careful" in page.texts("#best td p")


def test_one_kernel_with_several_types_is_a_table_and_an_estimate_has_its_bound(page, tmp_path):
    simulated = {"clock": "simulated", "bound": BOUND}
    types = [stated_row("Scan", "only", {"type": kind, "n": 8}, 5, flops=9, **simulated) for kind in "xy"]
    file = record(tmp_path, "GPU", product("b", 1, **simulated), *types)
    assert [family.view for family in families_of(read_survey([file]).devices)] == [View.LADDER, View.TABLE]
    page.open(build(tmp_path, file))
    assert page.texts(f".remark, {section('Scan')} td > small, td.note") == [f"bound by {BOUND}"] * 6


def test_an_application_shows_its_parts_under_its_whole_which_alone_ranks_it(page, tmp_path):
    def run(label, wall, kernel):
        def total(name, time, part_of="", **facts):
            facts |= {"role": "kernel", "family": name, "is_total": True, "part_of": part_of}
            return {"name": name, "real_time": time, "time_unit": "ms", **facts}

        rows = [
            total("small", 5, "all", launches=1),
            total("run", wall, is_whole=True, idle_ns=2e7),
            total("all", kernel + 5, "run"),
            total("large", kernel, "all", launches=7),
            total("shape", kernel / 7, "large") | {"is_total": False},
        ]
        return write(tmp_path / f"{label}.json", rows, device="GPU", label=label, clbench_format="1")

    page.open(build(tmp_path, run("a", 100, 45), run("b", 200, 10)))
    assert page.texts("#contents a") == ["Overview", "Application", "All rows"]
    assert page.texts(".part") == ["run", "all", "large", "small"]
    assert page.texts(f"{section('Application')} td:nth-child(2) > small") == [
        "waiting for the host 20.0 ms",
        "50% of the whole",
        "45% of the whole, 7 commands",
        "5.0% of the whole, 1 command",
    ]
    assert page.texts(".overall")[1] == "▼ 0.50× the baseline's speed: run"
    assert page.texts(".notice") == []  # nor is either called a slow card
