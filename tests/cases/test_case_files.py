"""What a case file's check catches, and how its mistakes are named."""

import pytest
import support


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        ("Kinds", "include/offset.h", "100", "101", "out[0] is 110, expected 109"),
        ("Kinds", "kinds.case.toml", "offset = 2048", "offset = 8192", "past its array"),
        ("Kinds", "kinds.case.toml", "[0, 1000]", "[1000, 0]", "out[0] is 1109"),
        ("Kinds", "kinds.case.toml", "1.667", "1.9", "halves[4] is 1.667, expected 1.9"),
        ("Kinds", "kinds.case.toml", ", expect = -11", "", "the input counts[0] was overwritten"),
        ("Kinds", "kinds.case.toml", "in{n}", "in7", "kinds.case.toml:13: input: cannot read"),
        (
            "Kinds",
            "kinds.case.toml",
            "{ null = true },",
            "",
            "parameter 6 of kernel kinds is `global int* absent`",
        ),
        (
            "mirror",
            "mirror.case.toml",
            "expect = [50",
            "expect = [52",
            "[0][0].s0 is another value, and not what",
        ),
        ("gather", "kinds.cl", "]] * SCALE", "]] * SCALE * 1.001f", "and in the reference"),
    ],
)
def test_a_wrong_result_or_argument_fails_its_row(cases, name, file, old, new, message):
    assert message in cases.edit(file, old, new).row(name, status=1)["error_message"]


def test_rounding_is_allowed_for(cases):
    assert cases.edit("kinds.cl", "]] * SCALE", "]] * SCALE * 1.00001f").row("gather")["verified"]
    assert cases.edit("mirror.case.toml", "expect = [50", "expect = [51").row("mirror")["verified"]


def one_array(cases, body, keys):
    (cases.folder / "one.cl").write_text(f"kernel void one(global float* x) {{ {body}; }}")
    head = 'file = "one.cl"\nkernel = "one"\nglobal = 1\n'
    (cases.folder / "one.case.toml").write_text(f'{head}arguments = [{{ type = "float", {keys} }}]')
    return cases


@pytest.mark.parametrize(
    ("body", "keys", "is_right"),
    [
        ("x[0] += 0", "count = 1, input = 1000, expect = 1000.01", False),
        ("x[0] += 0.01f", "count = 1, input = 1000, expect = 1000.01", True),
        ("x[0] = 1e30f, x[1] = x[2] = 2", "count = 3, expect = [1e30, 1, 1]", False),
        ("x[0] = NAN", "count = 2, expect = nan", False),
        ("x[0] = x[1] = NAN", "count = 2, expect = nan", True),
    ],
    ids=["a small update is lost", "and made", "beside a huge value", "unwritten is no NaN", "NaN"],
)
def test_no_tolerance_hides_a_fault(cases, body, keys, is_right):
    row = one_array(cases, body, keys).row("one", status=0 if is_right else 1)
    assert row.get("verified", False) == is_right


@pytest.mark.parametrize("keys", ["count = 1, input = 1, expect = 1", "count = 1"])
def test_a_check_that_an_idle_kernel_would_pass_verifies_nothing(cases, keys):
    assert one_array(cases, "x[0] = 1", keys).row("one")["verified"] is False


def test_a_kernel_gets_no_macro_of_the_harness(cases):
    body = "\n#ifndef DEVICE_CPU\n x[0] = 1\n#endif\n"
    assert one_array(cases, body, "count = 1, expect = 1").row("one")["verified"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kernel =", "kernal =", ":5: kernal: there is no such key here, only file, kernel,"),
        ('kernel = "kinds"', "", ":1: kernel: this key is missing"),
        ('"kinds.cl"', '"kind.cl"', ":4: file: there is no file"),
        ("format = 1", "format = 2", ":1: format: this version of clbench reads only format 1"),
        ("sizes = [6]", "sizes = [6", ":8: this is not TOML"),
        ("sizes = [6]", "sizes = [[6, 2]]", ":7: sizes: a shape has one number, or"),
        ('global = "n"', 'global = "m"', ":8: global: 'm' is neither a number nor a name"),
        ('global = "n"', 'global = "n / (n - 6)"', ":8: global: the formula divides by zero"),
        ('global = "n"', 'global = "(n"', ":8: global: the formula ends too soon"),
        ('global = "n"', 'global = "n / 4.0"', ":8: global: this must be a whole number from 1"),
        ("local = 4", "local = [4, 1]", ":9: local: this needs as many sides as `global`"),
        ('"int2"', '"int5"', ":21: type: 'int5' is no type of OpenCL C"),
        ('value = "n"', 'value = "-n"', ":22: value: -6 is no uint"),
        ('same_as = "pool"', 'same_as = "pol"', ":15: same_as: no array has this name"),
        (
            "input = 1,",
            'input = "randon",',
            ':16: input: this must be numbers, a file\'s name with its ending, or "random"',
        ),
        ("expect = -11", 'expect = "reference"', ":16: expect: the case names no `reference`"),
        ("07000000", "0700000", ":20: bytes: this must be two hexadecimal digits"),
        ("local = 4", "local = 4\ntune = { T = [1.5] }", ":10: T: only whole numbers"),
        ("local = 4", "a" + ".a" * 100_000 + " = 1", " is nested past the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_by_file_line_and_key_before_anything_runs(cases, old, new, message):
    done = cases.edit("kinds.case.toml", old, new).run(status=2)
    assert f"kinds.case.toml{message}" in done.stderr and not done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_another_editor_is_the_same_case(cases, encoding):
    before, path = cases.row("Kinds")["work_id"], cases.folder / "kinds.case.toml"
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert cases.row("Kinds")["work_id"] == before


def test_the_work_id_follows_each_argument(cases):
    def work_id():
        return support.describe(cases.clbench, "Kinds", *cases.flags).row()["work_id"]

    ids = [cases.row("Kinds")["work_id"]]
    assert work_id() == ids[0]
    for old, new in [
        ("07000000", "08000000"),
        ("2048", "1024"),
        ("local = 4", "local = 2"),
        ("input = 1", "input = 2"),
    ]:
        cases.edit("kinds.case.toml", old, new)
        ids.append(work_id())
    assert len(set(ids)) == len(ids)


def test_sizes_come_from_the_flags_as_for_any_family(cases):
    names = support.list_names(cases.clbench, *cases.flags, "--benchmark_filter=gather", "--size=3x5,7")
    assert names == ["Case/gather/n:3/table:5", "Case/gather/n:7/table:7"]
    assert "Case/gather/n:1/table:1" in support.list_names(cases.clbench, *cases.flags, "--check")


def test_a_binary_runs_and_a_foreign_one_is_skipped(cases, tmp_path):
    one_array(cases, "x[0] = 1", "count = 1, expect = 1").row("one", f"--dump-binaries={tmp_path}")
    next(tmp_path.glob("one-*.bin")).rename(cases.folder / "one.bin")
    assert cases.edit("one.case.toml", "one.cl", "one.bin").row("one")["verified"]
    (cases.folder / "one.bin").write_text("// for another device")
    assert "this device cannot load one.bin" in cases.row("one")["skip_message"]


def test_the_work_group_can_be_tuned_only_where_nothing_is_shared(cases):
    listed = cases.run("--list-tunables").stdout.split()
    assert " ".join(listed).startswith(
        "Case/gather/n:48/table:100/manual_time"
        " gather.case.toml:local_x=0 of 1 2 4 8 16 kinds.cl:SCALE=2 of 2 3"
    )
    assert "Kinds/all/n:6/manual_time" not in listed
    assert cases.row("gather", "--param=gather.case.toml:local_x=16")["commands"][0]["local"] == [16]
    for side, refusal in ((32, "does not divide 48"), (-4, "cannot have a side of -4")):
        row = cases.row("gather", f"--param=gather.case.toml:local_x={side}", status=2)
        assert refusal in row["skip_message"]


def test_a_tuned_macro_does_not_reach_the_reference(cases):
    assert (
        "and in the reference" in cases.row("gather", "--param=kinds.cl:SCALE=3", status=1)["error_message"]
    )
