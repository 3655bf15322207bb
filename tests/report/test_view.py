"""The report's controls, its address, and what it shows of a history."""

import pytest
from made_up import Machine, failed, row, stated_row, write
from pages import build, drawn, section

BARS = "return [...document.querySelectorAll(arguments[0])].map(bar => bar.getBoundingClientRect().width)"


def picture(page, title):
    """All that a section says and draws."""
    charts = drawn(page, section(title), "JSON.stringify(chart.data)") if title != "All rows" else ""
    return page.texts(section(title)), charts


@pytest.mark.parametrize("control", ["baseline", "measure"])
def test_a_control_acts_on_everything_below_it(page, report, control):
    page.open(report)
    titles = ("Transpose", "Shuffle", "Roofline", "All rows")
    others = f"#best, {section('Pipeline')}, {section('Peak')}"
    before, texts = {title: picture(page, title) for title in titles}, page.texts(others)
    if control == "baseline":
        page.choose("[aria-label=Baseline]", "Beta GPU")
    else:
        page.press("% of peak")
    assert all(now != then for now, then in zip(page.texts(others), texts, strict=True))
    for title in titles:
        page.wait(lambda title=title: picture(page, title) != before[title])


@pytest.mark.parametrize("width", [1360, 390])
def test_bars_side_by_side_share_a_scale(page, report, width):
    page.open(report, width=width)
    alpha, beta, cpu = page.run(BARS, f"{section('Transpose')} .winner .bar i")
    assert (beta / alpha, cpu) == (pytest.approx(1.5, abs=0.01), 2)


def test_the_view_survives_a_reload_and_back(page, report):
    def view():
        chosen = "[aria-label=Baseline] :checked, [aria-pressed=true], nav [aria-current]"
        shape = page.texts(f"{section('Dgemm')} .panel:first-child .heading small")[0].split(" · ")[0]
        return [*page.texts(chosen), shape, *page.texts(f"{section('All rows')} [role=status]")]

    page.open(report)
    first = view()
    page.choose("[aria-label=Baseline]", "Beta GPU")
    page.press("% of peak")
    page.choose(f"{section('Dgemm')} [aria-label=Shape]", "row NN 256³")
    page.reveal(f"{section('All rows')} input").send_keys("gamma skipped tensor")
    page.find("nav a:nth-child(4)").click()
    last = view()
    assert last == ["LU", "Beta GPU", "% of peak", "row NN 256³", "2 rows"]

    address = page.driver.current_url
    page.driver.refresh()
    assert view() == last
    for _ in range(5):
        page.driver.back()
    page.wait(lambda: view()[1:] == first[1:])

    page.driver.get("about:blank")
    page.driver.get(address)
    assert view() == last
    assert 0 < page.run("return arguments[0].getBoundingClientRect().top", page.find(section("LU"))) < 100


def test_a_history_on_a_phone(page, tmp_path):
    for day in range(1, 17):
        sort = failed("Sort/radix/n:8", "wrong") if day > 13 else row("Sort/radix/n:8", 8, 1)
        machine = Machine("GPU", card=f"card{day}", slowed={"LU/scalar/n:256": 1.015**day})
        machine.record(tmp_path / "in", commit=f"commit{day}", day=day, more=[sort])
    Machine("Other").record(tmp_path / "in" / "other")
    page.open(build(tmp_path, tmp_path / "in", "--filter=Sort|LU|Peak"), width=390)

    assert page.texts(".card h2") == ["GPU", "Other"]
    failure, creep = (page.texts(f"{section('Trends')} tr:nth-child({n}) td")[2:5] for n in (1, 2))
    assert failure == ["failing for 3 commits", "commit13", "commit14"]
    assert creep == ["+25.0% slower, creeping", "commit1", "commit2 … commit16"]
    line, crosses = drawn(page, section("Trends"))
    assert (line["y"][-4:], crosses["x"]) == ([8, None, None, None], [13, 14, 15])

    beyond = (
        "return [...document.querySelectorAll('td')].filter(td => td.getBoundingClientRect().right > 390)"
    )
    assert page.run(f"{beyond}.map(td => td.textContent)") == []


def test_sensors_commands_and_cache_curves(page, tmp_path):
    sensors = {"throttle": "power", "clock_mhz": 1740, "power_w": 500, "GFLOPS/W": 1.6}
    commands = [
        {"name": "blur", "count": 2, "time_ns": 500, "global": [64, 8], "local": [8, 8], "registers": 40}
    ]
    rows = [stated_row("Blur", "plain", {"side": 8}, 800, flops=8e5, commands=commands, **sensors)]
    for step in range(5):
        size = {"bytes": 16384 << 4 * step}
        rows.append(stated_row("Limit", "read", size, 500 - 100 * step, role="ceiling", flops=1e6))
        rows.append(stated_row("Limit", "chase", size, 1, role="ceiling", flops=1e6, latency_ns=2**step))
    page.open(build(tmp_path, write(tmp_path / "run.json", rows, clbench_format="1", device="GPU")))

    assert drawn(page, f"{section('Limit')} .sweep:first-child")[0]["y"] == [500, 400, 300, 200, 100]
    assert drawn(page, f"{section('Limit')} .sweep:last-child")[0]["y"] == [1, 2, 4, 8, 16]
    assert "4 MiB" in page.texts(f"{section('Limit')} .xtick")
    assert "† throttled: power" in page.find(section("Blur")).text
    assert page.texts(".commands li") == ["blur 2 × 500 ns; 64×8 in groups of 8×8, 40 registers"]
    assert "1,740 MHz" in page.texts(f"{section('All rows')} td")
    assert "vs plain" in page.texts(f"{section('Blur')} thead th")
    page.press("Per watt")
    assert "vs plain" not in page.texts(f"{section('Blur')} thead th")
    assert page.texts("#best .standing > :first-child, .winner .figure") == [
        "1.60 GFLOPS/W (1 shape)",
        "1.60†",
    ]


def test_devices_that_ran_one_shape_each_get_one_ladder_each(page, tmp_path):
    for device, side in ("Large", 64), ("Small", 8):
        rows = [stated_row("Blur", "plain", {"side": side}, 800, flops=8e5)]
        write(tmp_path / f"runs/{device}.json", rows, clbench_format="1", device=device)
    page.open(build(tmp_path, tmp_path / "runs"))
    assert len(page.texts(f"{section('Blur')} .ladder")) == 2
    assert "Not run" not in page.find(section("Blur")).text
