"""The report and the comparison in Chromium."""

import pytest
from made_up import Machine, failed, row, stated_row, write
from pages import build, drawn, section

from clbench_track.cli import main

HOSTILE = '</script><img src=x onerror="alert(1)"><a href="#x">&amp; %{x}'


def test_the_first_screen_answers_and_follows_the_baseline(page, report):
    page.open(report)
    assert page.run("return document.querySelector('#best').getBoundingClientRect().bottom < innerHeight")
    assert page.texts(".card:first-child dd b") == ["3,000", "60,000", "30,000", "60,000"]
    ratios = "#best [data-family=Transpose] .ratio"
    assert page.texts(ratios) == ["baseline", "▲ 1.50× vs 703", "▼ 0.040× vs 178"]
    assert page.texts("#best [data-family=Transpose] b")[:2] == ["703", "1,055"]
    assert "80% of cuBLAS" in page.texts("#best [data-family=Dgemm]")[0]

    page.choose("[aria-label=Baseline]", "Gamma CPU")
    *gpus, cpu = page.texts("#best [data-family=Transpose] b")
    assert (gpus, float(cpu)) == (["178", "267"], pytest.approx(7.125, abs=0.01))
    assert page.texts(ratios) == [f"▲ 25.0× vs {cpu}", f"▲ 37.5× vs {cpu}", "baseline"]
    assert "▲ 500×" in page.texts(f"{section('Peak')} .ratio")


def test_ladders_follow_the_shape_and_the_metric(page, report):
    page.open(report)
    alpha, cpu = (f"{section('Dgemm')} .panel:nth-child({n})" for n in (1, 3))
    assert page.texts(f"{alpha} .winner > *") == ["tensor", "48,000", "16.0×", "4.00×", "0.80×", ""]
    assert page.texts(f"{cpu} .reason") == ["skipped: no fp64 tensor cores"]
    assert len(page.texts(f"{cpu} .bar")) == len(page.texts(f"{cpu} tbody tr")) - 1

    page.choose(f"{section('Dgemm')} [aria-label=Shape]", "row NN 4096³")
    page.press("% of peak")
    assert page.texts(f"{alpha} .winner .figure") == ["152%"]
    assert "Not run at this shape" in page.find(cpu).text
    assert page.texts(f"{section('Pipeline')} .winner .counter")[:2] == ["60%", "2.0%"]


def test_the_charts_draw_the_results_and_follow_their_menus(page, report):
    page.open(report)
    assert drawn(page, section("Transpose"))[0]["y"][-1] == 2850
    page.choose(f"{section('Transpose')} [aria-label=Show]", "naive on each device")
    page.wait(lambda: drawn(page, section("Transpose"))[0]["y"][-1] == 900)

    assert drawn(page, section("Shuffle"))[0]["z"][0] == [6375, 6562.5, 6750, 7500, 9000]
    page.choose("[aria-label=Case]", "shuffle, half")
    assert page.texts(f"{section('Shuffle')} .reason") == ["skipped: no fp16"] * 3
    assert not page.find(f"{section('Shuffle')} .chart").is_displayed()

    placed = {trace["name"] for trace in drawn(page, section("Roofline")) if trace["mode"] == "markers"}
    assert placed == {"Transpose", "Dgemm", "LU", "Shuffle", "Pipeline"}


def test_the_table_filters_sorts_and_pages(page, report):
    page.open(report)
    table = section("All rows")
    page.reveal(f"{table} .more").click()
    assert len(page.texts(f"{table} tbody tr")) == 100

    page.reveal(f"{table} input").send_keys("tensor m:1024")
    for rates in (["6,000 GFLOPS", "6,600 GFLOPS", ""], ["6,600 GFLOPS", "6,000 GFLOPS", ""]):
        page.press("Rate", within=table)
        assert page.texts(f"{table} td:nth-child(4)") == rates
    page.choose(f"{table} [aria-label=Status]", "skipped")
    assert page.texts(f"{table} td.note") == ["skipped: no fp64 tensor cores"]


def test_devices_that_do_different_work_are_compared_by_rate(page, tmp_path):
    write(tmp_path / "in" / "a.json", [row("Peak/fp64", 8000, 40)], device="Large", clbench_format="1")
    write(tmp_path / "in" / "b.json", [row("Peak/fp64", 1000, 10)], device="Small", clbench_format="1")
    page.open(build(tmp_path, tmp_path / "in"))
    page.choose("[aria-label=Baseline]", "Small")
    page.reveal(section("All rows"))
    assert "▲ 4.00×" in " ".join(page.texts(f"{section('All rows')} td"))


def test_a_phone_in_the_dark(page, report):
    page.open(report, width=360, dark=True)
    font = "chart.layout.font.color"
    in_the_dark = drawn(page, section("Transpose"), font)
    assert not page.overflows()
    assert page.run("return getComputedStyle(document.documentElement).colorScheme") == "dark"
    page.reveal("#theme").click()
    page.wait(lambda: drawn(page, section("Transpose"), font) != in_the_dark)


def test_a_step_is_marked_on_its_trend_and_a_slow_card_is_named(page, tmp_path):
    for day in range(1, 13):
        machine = Machine("GPU", slowed={"LU/pivoted/n:4096": 1.5 if day > 7 else 1})
        machine.record(tmp_path / "in", commit=f"commit{day}", day=day)
    Machine("GPU", card="slow01", slowed={"Peak/upload": 2}).record(
        tmp_path / "in" / "b", commit="commit12", day=12
    )
    page.open(build(tmp_path, tmp_path / "in"))

    assert (
        "card slow01 is slower than 1 other of its model: Peak/upload by 100%"
        in page.find("main .notice").text
    )
    assert page.texts(f"{section('Trends')} td")[:5] == [
        "LU/pivoted/n:4096",
        "GPU",
        "+50.0% slower",
        "commit7",
        "commit8",
    ]
    assert "commit8" in drawn(page, section("Trends"), "chart.layout.xaxis.ticktext")
    assert [shape["x0"] for shape in drawn(page, section("Trends"), "chart.layout.shapes")] == [6.5]


def test_a_variant_that_runs_only_small_shapes_does_not_shrink_the_ladder(page, tmp_path):
    Machine("GPU").record(tmp_path / "in", more=[row("LU/vector8/n:256", 1, 1)])
    page.open(build(tmp_path, tmp_path / "in", "--filter=LU"))
    assert page.find(f"{section('LU')} .panel .heading small").text == "n=8192"


def test_a_cluster_starts_folded(page, tmp_path):
    for card in range(10):
        Machine("GPU", card=f"card{card}").record(tmp_path / "in" / str(card))
    page.open(build(tmp_path, tmp_path / "in", "--filter=LU"))
    last = page.find(f"{section('LU')} .panel:nth-child(10)")
    assert not last.is_displayed()
    page.reveal(f"{section('LU')} .unfold").click()
    assert "card card9" in last.text


def test_names_and_labels_stay_text(page, tmp_path):
    more = [
        failed(f"Dgemm/{HOSTILE}", HOSTILE),
        row("Sort/<img src=y>/n:8", 8, 1, label=HOSTILE, warning=HOSTILE),
    ]
    Machine(HOSTILE).record(tmp_path / "in" / "a", more=more, label=HOSTILE)
    Machine("GPU").record(tmp_path / "in" / "b")
    page.open(build(tmp_path, tmp_path / "in", f"--title={HOSTILE}"))

    drawn(page, section("Transpose"))
    assert f"●{HOSTILE} · {HOSTILE}" in page.texts(".legend span")
    assert page.texts("h1") == [HOSTILE]
    assert page.texts("img, main a") == []


def test_families_with_new_names_get_a_ladder_a_heat_map_and_a_roofline(page, tmp_path):
    def blur(variant, side, gflops, role="kernel"):
        work = {"flops": 18 * side**2, "bytes": 8 * side**2}
        return stated_row(
            "Blur", variant, {"edge": "wrap", "side": side}, gflops, role=role, ceiling="fp16", **work
        )

    rows = [
        entry
        for side in (128, 2048)
        for entry in (
            blur("imaging", side, 400, "library"),
            blur("plain", side, 100),
            blur("shared", side, 800),
        )
    ]
    rows += [
        stated_row(
            "Hash", "", {"lanes": lanes, "rounds": rounds}, lanes * rounds, "items_per_second", items=50
        )
        for lanes in (1, 2)
        for rounds in (3, 5)
    ]
    rows.append(stated_row("Limit", "fp16", {}, 9000, role="ceiling", defines_ceiling="fp16", flops=1e6))
    context = {"ceiling.stream": "500", "ceiling_unit.stream": "GB/s", "clbench_format": "1", "device": "GPU"}
    page.open(build(tmp_path, write(tmp_path / "run.json", rows, **context)))

    assert page.texts("nav a") == ["Overview", "Blur", "Hash", "Limit", "Roofline", "All rows"]
    assert page.texts(".card dt, .card dd") == ["fp16", "9,000 GFLOPS", "stream", "500 GB/s"]
    assert page.texts("#best [data-family=Blur] p") == [
        "800 GFLOPS (2 shapes)",
        "Best: 800 GFLOPS, shared, wrap side=2048",
    ]
    ladder = f"{section('Blur')} .panel:nth-child(2)"
    assert page.texts(f"{ladder} tr > :first-child") == ["variant", "plain", "shared", "imaging"]
    assert page.texts(f"{ladder} thead th")[2:] == ["vs plain", "vs imaging"]
    assert page.texts(f"{ladder} .winner > *") == ["shared", "800", "8.00×", "2.00×"]
    assert drawn(page, section("Hash"))[0]["z"] == [[3, 5], [6, 10]]
    assert drawn(page, section("Hash"), "chart.layout.xaxis.title.text") == "rounds"
    traces = drawn(page, section("Roofline"))
    assert [trace["hovertext"] for trace in traces[:2]] == ["500 GB/s", "fp16 9,000"]
    assert sorted(zip(traces[-1]["x"], traces[-1]["y"], strict=True)) == [
        (2.25, 100),
        (2.25, 400),
        (2.25, 800),
    ]


def test_another_suite_gets_a_generic_view(page, tmp_path):
    for name, cost in {"gcc": 2, "clang": 1}.items():
        rows = [{"name": f"BM_Sort/{n}", "real_time": cost * n, "time_unit": "us"} for n in (8, 64)]
        write(tmp_path / f"{name}.json", rows)
    page.open(build(tmp_path, tmp_path / "gcc.json", tmp_path / "clang.json"))

    assert page.texts(".overall span") == ["▲ 2.00×"]
    assert page.texts("nav a") == ["Overview", "Benchmarks", "All rows"]
    assert page.texts(".matrix tbody tr:first-child > *") == ["BM_Sort/8", "16.0 µs", "8.00 µs▲ 2.00×"]
    assert [trace["y"] for trace in drawn(page, section("Benchmarks"))] == [[16, 128], [8, 64]]


def test_many_curves_stay_apart_and_come_a_few_at_a_time(page, tmp_path):
    names = [f"BM/{n}/{a}/{b}" for a in range(4) for b in range(4) for n in (8, 64)]
    write(
        tmp_path / "run.json", [{"name": name, "real_time": 1, "bytes_per_second": 2.4e6} for name in names]
    )
    page.open(build(tmp_path, tmp_path / "run.json"))
    assert [trace["x"] for trace in drawn(page, section("Benchmarks"))] == [[8, 64]] * 8
    assert page.texts(".legend span")[1] == "■BM · 0 · 1" and page.texts(".matrix td")[0] == "2.40 MB/s"
    assert drawn(page, section("Benchmarks"), "chart.layout.yaxis.title.text") == "MB/s"
    page.choose("[aria-label=Show]", "BM · 2 · 0 to BM · 3 · 3")
    page.wait(lambda: page.texts(".legend span")[0] == "●BM · 2 · 0")


def test_the_toolbar_takes_the_focus_in_place_and_a_link_moves_it(page, report):
    page.open(report)
    page.run("[...document.querySelectorAll('nav a')].find(link => link.textContent == 'Dgemm').click()")
    assert page.run("return document.activeElement.ariaLabel") == "Dgemm"
    before = page.run("return scrollY")
    assert (
        before > 0
        and page.run("document.querySelector('#settings select').focus(); return scrollY") == before
    )


def test_a_reload_keeps_the_order_and_the_scale(page, report):
    page.open(report)
    scale = f"{section('Transpose')} [type=checkbox]"
    drawn(page, section("Transpose"))
    was_log = page.reveal(scale).is_selected()
    page.find(scale).click()
    page.reveal("thead:has(button)")
    for _ in range(2):
        page.press("Time", section("All rows"))
    names = page.texts(".listing td.name")
    page.driver.refresh()
    assert page.texts(".listing td.name") == names and page.texts("[aria-sort=descending]") == ["Time"]
    assert drawn(page, section("Transpose"), "chart.layout.yaxis.type") == ("linear" if was_log else "log")


def test_eight_devices_leave_room_for_names_and_get_no_figure_that_the_host_sets(page, tmp_path):
    for number in range(8):
        Machine(f"GPU {number}", card=f"{number}").record(tmp_path / f"{number}")
    page.open(build(tmp_path, tmp_path), width=1280, height=800)
    assert page.texts("#best [data-family=Pipeline] .ratio") == []
    assert "the host and its bus set this" in page.texts("#best [data-family=Pipeline]")[0]
    name = page.reveal(".matrix tbody th")
    left = name.rect["x"]
    assert page.run(
        "const panel = arguments[0].closest('.scroll'); panel.scrollLeft = 900; return panel.scrollLeft", name
    )
    assert name.rect["x"] == left


def test_a_comparison_shows_the_worst_first(page, tmp_path):
    base = Machine("GPU").record(tmp_path / "base", more=[row(HOSTILE, 1, 1)])
    new = Machine("GPU", slowed={"LU/blocked/n:8192": 2, "Peak/fp64": 2}).record(
        tmp_path / "new", more=[failed(HOSTILE, "boom")]
    )
    assert main(["compare", str(base), str(new), "-o", str(tmp_path / "page.html")]) == 1
    page.open(tmp_path / "page.html", width=360)

    assert page.find(".conclusion").text.startswith("FAIL: 2 regressions")
    assert page.texts(".verdict")[:2] == ["✕ failed", "▼ slower"]
    assert page.texts("td.name")[0].startswith(HOSTILE)
    assert not page.overflows() and page.find("td.name").rect["y"] < 500
    counts = [f"{n} {word}" for word, n in zip(page.texts(".tally dt"), page.texts(".tally b"), strict=True)]
    assert page.find(".conclusion").text.endswith(f" rows, {', '.join(counts[1:])}).")
    assert {"1 slower", "1 slower but not gated"} < {*counts}

    page.reveal("input").send_keys("slower GFLOPS")
    assert page.texts("tbody td:nth-child(2)") == ["▼ slower", "▼ slowernot gated"]
    colours = [page.find(f"tr{kind} .verdict").value_of_css_property("color") for kind in ("", ".ungated")]
    assert colours[0] != colours[1]
    page.choose("[aria-label=Gate]", "gated")
    assert page.texts("td:nth-child(3)")[0].startswith("+100.0%")
    assert len(page.texts(".interval.slower .range")) == len(page.texts("tbody tr")) == 1
