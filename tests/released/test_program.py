"""program.cpp was written against the first release's API. It must build and run as it is."""

import support


def test_a_released_program_runs_and_its_rows_say_what_they_are(clbench):
    program = clbench.parent / "tests" / "harness" / "released_program"
    row = support.measure(program, "Saxpy/scalar", "--device=cpu", "--size=1000").row()
    assert row["name"] == "Saxpy/scalar/n:1000/manual_time"
    assert (row["family"], row["variant"], row["axes"]) == ("Saxpy", "scalar", {"n": 1000})
    assert row["verified"] and row["GB/s"] > 0 and row["peak_percent"] > 0
