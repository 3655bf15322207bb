"""The exit status is 0 only where something was judged, and nothing was wrong."""

import pytest
import support

REFUSED = "--param=probe/twice.cl:TILE_X=0"


@pytest.mark.parametrize("name_filter", ["Refuse", "Refuse|Unchecked"])
def test_a_check_that_checked_nothing_fails(probes, name_filter):
    assert "--check checked nothing" in probes.check(name_filter, status=2).stderr


@pytest.mark.parametrize("mode", ["--check", "--iterations=1"])
@pytest.mark.parametrize("name_filter", ["Twice", "Twice|Last"])
def test_a_value_that_every_row_it_reaches_refuses_fails(probes, mode, name_filter):
    said = probes.run(name_filter, mode, REFUSED, status=2).stderr
    assert "probe/twice.cl:TILE_X=0 reaches refuses it" in said and "TILE_X must be at least 1" in said


@pytest.mark.parametrize("flag", ["--no-verify", "--no-ceilings"])
def test_a_switch_with_a_bad_value_is_bad_usage(probes, flag):
    assert flag in probes.run("Last", f"{flag}=maybe", status=2).stderr


def test_the_rows_that_ran_beside_a_refused_value_are_kept(probes):
    result = probes.measure("Twice|Last", REFUSED, status=2)
    assert result.row("Twice")["skipped"] and result.row("Last")["verified"]


def test_an_option_that_no_device_can_run_fails(probes):
    flag = probes.mutate("kernel void", "__attribute__((reqd_work_group_size(ITEMS, 1, 1))) kernel void")
    assert (
        "--build-options reaches"
        in probes.run("Last", flag, "--build-options=-DITEMS=99999", status=2).stderr
    )


def test_a_size_fails_only_where_no_row_has_room_for_it(probes):
    huge = str(1 << 50)
    assert "--size reaches refuses it" in probes.run("Copy", f"--size={huge}", status=2).stderr
    assert probes.measure("Copy", f"--size=8,{huge}").row(huge)["skipped"]
    assert probes.measure("Refuse", "--size=8").row()["skipped"]


@pytest.mark.parametrize(
    ("name_filter", "flags"), [("Claim/half", []), ("Claim/(half|ceiling)", []), ("Long", ["--no-ceilings"])]
)
def test_a_wrong_ceiling_is_one_failed_row(probes, name_filter, flags):
    flag = probes.mutate("out[i] = in[i]", "out[i] = in[i] + WRONG")
    probes.mutate("kernel void", "#ifndef WRONG\n#define WRONG 1\n#endif\nkernel void")
    result = probes.measure(name_filter, flag, "--build-options=-DWRONG=0", *flags, status=1)
    (failed,) = (row for row in result.rows if row.get("error_occurred"))
    assert (failed["name"], failed["role"]) == ("Claim/ceiling" + support.SUFFIX, "ceiling")
    assert "wrong result" in failed["error_message"]


def test_a_ceiling_that_loses_the_device_is_a_failed_row(probes):
    row = probes.measure("Claim/half", SHIM_FAULT="copy", status=1).row()
    assert row["name"].startswith("Claim/ceiling") and "device fault" in row["error_message"]
