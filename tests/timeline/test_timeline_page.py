"""The timeline in Chromium."""

import json

from made_up_traces import Schedule, factorisation, pipeline, write_trace
from selenium.webdriver import ActionChains, Keys

from clbench_track.cli import main

FIRST_LANE_Y = 64


def show(page, tmp_path, *schedules, flags=(), **screen):
    trace = write_trace(tmp_path / "trace.json", *schedules)
    assert main(["timeline", str(trace), "-o", str(tmp_path / "timeline.html"), *flags]) == 0
    page.open(tmp_path / "timeline.html", **screen)
    page.wait(lambda: all(in_view(page)))


def in_view(page):
    return page.texts(".run:not([hidden]) .stretch")


def pointer_at(page, share):
    """Moves to the first lane of the first panel, at a share of its width."""
    box = page.find("canvas").rect
    actions = ActionChains(page.driver, duration=0)
    actions.w3c_actions.pointer_action.move_to_location(
        box["x"] + share * box["width"], box["y"] + FIRST_LANE_Y
    )
    return actions


def changes_the_view(page, action):
    before = in_view(page)
    action()
    return page.wait(lambda: in_view(page) != before)


def picture(page):
    return page.run("return document.querySelector('canvas').toDataURL()")


def test_two_benchmarks_share_a_time_scale_until_told_otherwise(page, tmp_path):
    runs = pipeline("out_of_order"), pipeline("queues"), pipeline("chunked", 8)
    show(page, tmp_path, *runs, flags=["--filter=out_of_order|chunked"])
    assert [title.split("/")[1] for title in page.texts(".run h2")] == ["out_of_order", "chunked"]
    assert page.texts(".facts span")[:2] == ["3.73 ms for 7 commands", "0.0% overlap"]
    assert len(set(in_view(page))) == 1
    page.find("#linked").click()
    page.wait(lambda: len(set(in_view(page))) == 2)


def test_zooming_one_panel_moves_only_those_that_are_linked_to_it(page, tmp_path):
    show(page, tmp_path, pipeline("queues"), pipeline("chunked", 4))
    for linked in (True, False):
        first, second = in_view(page)
        page.find("canvas").send_keys("+")
        assert (in_view(page)[0] != first, in_view(page)[1] != second) == (True, linked)
        page.find("#linked").click()


def test_a_run_is_called_extra_beside_its_rows_median(page, tmp_path):
    trace = write_trace(tmp_path / "trace.json", pipeline("out_of_order"))
    document = json.loads(trace.read_text())
    next(e for e in document["traceEvents"] if e["name"] == "process_name")["args"]["median_ns"] = 3.5e6
    trace.write_text(json.dumps(document))
    assert main(["timeline", str(trace), "-o", str(tmp_path / "timeline.html")]) == 0
    page.open(tmp_path / "timeline.html")
    assert page.texts(".facts span")[:2] == [
        "3.73 ms for 7 commands in one extra run",
        "3.50 ms the row's median",
    ]


def test_hovering_tells_a_commands_times_and_waits(page, tmp_path):
    show(page, tmp_path, pipeline("out_of_order"))
    pointer_at(page, 0.92).perform()
    assert page.texts("#tooltip h3, #tooltip small") == ["download B+C", "#6 on main, on the critical path"]
    facts = dict(zip(page.texts("#tooltip th"), page.texts("#tooltip td"), strict=True))
    assert (facts["Ran for"], facts["Ended"], facts["Wait list"]) == ("730 µs", "3,732.000 µs", "add B+C")


def test_zooming_panning_and_arrows(page, tmp_path):
    show(page, tmp_path, pipeline("chunked", 4))
    whole = in_view(page)
    assert changes_the_view(page, lambda: page.press("+"))
    assert changes_the_view(
        page, pointer_at(page, 0.5).click_and_hold().move_by_offset(90, 0).release().perform
    )
    assert changes_the_view(page, pointer_at(page, 0.5).double_click().perform)
    assert changes_the_view(page, lambda: page.find("canvas").send_keys("-"))
    assert changes_the_view(page, lambda: page.press("From queueing"))
    assert in_view(page)[0].startswith("In view: -1.")
    page.press("Fit")
    page.wait(lambda: in_view(page) == whole)
    with_arrows = picture(page)
    page.find("#arrows").click()
    page.wait(lambda: picture(page) != with_arrows)


def test_twenty_thousand_commands_can_be_explored(page, tmp_path):
    show(page, tmp_path, factorisation(20_000), pipeline("queues"), pipeline("chunked", 2))
    assert not page.find("#linked").is_selected()
    assert page.find(".crowded").is_displayed()
    pointer_at(page, 0.5).double_click().perform()
    page.wait(lambda: not page.find(".crowded").is_displayed())
    page.find("summary").click()
    page.wait(lambda: page.texts(".listing td")[:2] == ["update #", "10000"])

    page.find("#search input").send_keys("pipe")
    assert len(in_view(page)) == 2
    assert page.find("#linked").is_selected()


def test_names_stay_text_on_a_phone_in_the_dark(page, tmp_path):
    hostile = "</script><img src=x onerror=alert(1)>" * 3
    schedule = Schedule(hostile)
    schedule.add(hostile, hostile, 1000)
    schedule.add("marker", hostile, 0)
    show(page, tmp_path, schedule, width=360, dark=True)
    pointer_at(page, 0.4).perform()
    assert page.texts(".run h2, #tooltip h3") == [hostile, hostile]
    assert page.texts("img") == []
    assert not page.overflows()


def test_a_name_breaks_after_a_slash_and_not_inside_a_number(page, tmp_path):
    show(page, tmp_path, pipeline("out_of_order"), width=390)
    last_part = "const range = new Range(); range.selectNode(arguments[0].lastChild.previousSibling)"
    assert page.run(f"{last_part}; return range.getClientRects().length", page.find(".run h2 > *")) == 1


def test_a_reload_keeps_the_zoom_and_the_filter(page, tmp_path):
    show(page, tmp_path, pipeline("out_of_order"), pipeline("queues"), pipeline("chunked", 8))
    page.find("#search input").send_keys("chunked")
    changes_the_view(page, page.find("#zoom-in").click)
    page.wait(lambda: "zoom" in page.run("return location.hash"))
    (before,) = in_view(page)
    page.driver.refresh()
    page.wait(lambda: in_view(page) == [before])


def test_keys_select_one_command_after_another(page, tmp_path):
    show(page, tmp_path, pipeline("out_of_order"))
    page.find("canvas").send_keys(Keys.DOWN * 3, Keys.UP)
    assert page.find("#tooltip small").text.startswith("#1 on")
    page.find("canvas").send_keys(Keys.ESCAPE)
    assert not page.find("#tooltip").is_displayed()
