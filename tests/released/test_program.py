"""program.cpp follows the manual of commit 93bcdbe. It must build and run as it is."""

import support


def test_a_released_program_runs_and_its_rows_say_what_they_are(clbench, tmp_path):
    (tmp_path / "numbers.txt").write_text("1 2.5 -3\n")
    program = clbench.parent / "tests" / "harness" / "released_program"
    flags = ("--device=cpu", "--size=1000", "--param=released/kernels.cl:TILE_X=16")
    result = support.measure(program, "Released|Registered|own_queue", *flags, cwd=tmp_path)

    row = result.row("Released/scale")
    assert row["name"] == "Released/scale/float/n:1000/manual_time"
    assert (row["family"], row["variant"], row["axes"]) == ("Released", "scale", {"type": "float", "n": 1000})
    assert (row["label"], row["steps"]) == ("tile 16", 1) and row["GB/s"] > 0 and row["peak_percent"] > 0
    for name in ("Released/scale", "Released/image", "Released/trip", "Registered/scale/n:100"):
        assert result.row(name)["verified"] and result.row(name)["work_id"]
    assert (result.row("image")["item_name"], result.row("trip")["role"]) == ("pixels", "library")
    assert result.row("own_queue")["real_time"] > 0
    assert result.context["data_set"] == "synthetic"
