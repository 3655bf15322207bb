"""#include works as in C, and a header counts wherever it lies."""

import re

import pytest

TWICE = "probe/twice.cl"
GUARDED = "#ifndef {0}\n#define {0}\n{1}\n#endif\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def opening(probes, text, files):
    """The flag that puts `text` at the top of twice.cl, with these files in its --kernel-dir."""
    write(probes.scratch / "kernels", files)
    return probes.mutate("#ifndef TILE_X", f"{text}\n#ifndef TILE_X", TWICE)


def test_every_form_of_include(probes):
    text = """
        #  include "beside.h" /* a comment
            that goes on */
        #include "../up/once.inc"
        #include <up/once.inc>
        #include \\
            "../../outside.h"
        /*
        #include "poison.h"
        */
        #ifdef NEVER
        #include "late.cl"
        #include "poison.h"
        #include <absent.h>
        #endif
        #if __has_include("late.cl")
        #include "late.cl"
        #endif
        enum { kTerms = 0
        #include "term.cl"
        #include "term.cl"
        };
        #include "self.h"
        #include "again.h"
        #undef AGAIN_H
        #undef AGAIN
        #include "again.h"
        #define TILE_X (kBeside + kCycle + kOnce + OUTSIDE + kLate + kTerms + kSelf + AGAIN)
    """
    files = {
        "beside.h": "#error the file beside the kernel comes first",
        "probe/beside.h": GUARDED.format("BESIDE_H", '#include "../up/cycle.h"\nenum { kBeside = 1 };'),
        "up/cycle.h": GUARDED.format("CYCLE_H", '#include "probe/beside.h"\nenum { kCycle = 2 };'),
        "up/once.inc": "#pragma once\nenum { kOnce = 4 };",
        "../outside.h": "\ufeff#define OUTSIDE 8\r\n",
        "probe/poison.h": "#error never included",
        "probe/late.cl": "#pragma once\nenum { kLate = 16 };",
        "probe/term.cl": "+ 16 // with no line end",
        "probe/self.h": '#ifndef PASS\n#define PASS\n#include "self.h"\n#else\nenum { kSelf = 64 };\n#endif',
        "probe/again.h": GUARDED.format("AGAIN_H", "#define AGAIN 128"),
    }
    row = probes.measure("Twice", opening(probes, text, files)).row()
    assert row["label"] == "tile 255"
    assert {"../outside.h", "up/cycle.h", TWICE} <= set(row["kernels"].split())


def test_headers_that_all_include_each_other_stay_small(probes):
    includes = "\n".join(f'#include "h{number}.h"' for number in reversed(range(40)))
    files = {f"h{n}.h": GUARDED.format(f"H{n}", f"{includes}\nenum {{ k{n} = {n} }};") for n in range(40)}
    flag = opening(probes, f"{includes}\n#define TILE_X (k6 + 1)", files)
    assert probes.describe("Twice", flag).row()["label"] == "tile 7"


def test_a_file_that_is_included_twice_needs_a_guard(probes):
    flag = opening(probes, '#include "six.cl"\n#include "six.cl"', {"six.cl": "enum { kSix = 6 };"})
    assert re.search(
        r"six\.cl:1:\d+.*redefinition", probes.describe("Twice", flag, status=1).row()["error_message"]
    )


def test_a_kernel_file_comes_before_one_in_the_working_folder(probes, tmp_path):
    flag = opening(probes, "#include <size.h>\n#include <near.h>", {"size.h": "#define TILE_X (NEAR + 2)"})
    write(tmp_path / "here", {"size.h": "#error not this one", "near.h": "#define NEAR 3", TWICE: "#error"})
    assert probes.describe("Twice", flag, cwd=tmp_path / "here").row()["label"] == "tile 5"


@pytest.mark.parametrize("operand", ['"size.h"', "HEADER"])
def test_the_source_that_a_drivers_cache_goes_by_changes_with_a_header(probes, tmp_path, operand):
    flags = (
        opening(probes, f'#define HEADER "size.h"\n#include {operand}', {}),
        f"--build-options=-I{tmp_path}",
    )

    def source(tile):
        write(tmp_path, {"size.h": f"#define TILE_X {tile}"})
        (call,) = (
            line for line in probes.calls("Twice", "--describe", *flags) if line.startswith("source probe/")
        )
        return call

    first, second, again = source(2), source(3), source(2)
    assert first != second
    assert (first == again) is (operand != "HEADER")


@pytest.mark.parametrize("operand", ['"size.h"', "<size.h>", "HEADER"])
def test_an_edit_to_a_header_reaches_the_next_process(probes, tmp_path, operand):
    flag = opening(probes, f'#define HEADER "size.h"\n#include {operand}', {})
    for tile in (2, 3):
        write(tmp_path, {"size.h": f"#define TILE_X {tile}"})
        assert (
            probes.describe("Twice", flag, f"--build-options=-I{tmp_path}").row()["label"] == f"tile {tile}"
        )


def test_a_log_has_the_right_line_after_an_include_that_is_skipped(probes):
    flag = opening(probes, '#if 0\n#include "long.h"\n#endif\nmistyped here;', {"long.h": "\n" * 50})
    message = probes.describe("Twice", flag, status=1).row()["error_message"]
    assert re.search(r"probe/twice\.cl:5:\d+.*mistyped", message)


def test_a_tile_macro_need_not_be_a_number(probes):
    flag = opening(probes, "#define TILE_H\n#define TILE_TYPE float\n#define TILE_AT (x + y)", {})
    assert probes.measure("Twice", flag).row()["label"] == "tile 4"


def test_a_header_found_through_an_option_is_tracked(probes, tmp_path):
    flags = [opening(probes, "#include <size.h>", {}), ""]

    def identity(folder, definition):
        write(tmp_path / folder, {"size.h": '#include "sub/deep.h"', "sub/deep.h": definition})
        flags[1] = f"--build-options=-I {tmp_path / folder}"
        result = probes.describe("Twice", *flags)
        return result.row()["work_id"], result.context[f"kernel.{TWICE}"]

    moved = identity("elsewhere", "#define TILE_X 2  // a comment")
    first = identity("headers", "#define TILE_X 2")
    assert first[0] == moved[0]
    probes.measure("Twice", *flags, f"--dump-binaries={tmp_path / 'saved'}")
    load = f"--load-binaries={tmp_path / 'saved'}"
    assert probes.measure("Twice", *flags, load).row()["work_id"] == first[0]

    assert not set(first) & set(identity("headers", "#define TILE_X 3"))
    assert "has no binary of probe/twice.cl" in probes.run("Twice", *flags, load, status=2).stderr

    write(tmp_path / "kernels", {"size.h": "#define TILE_X 9"})
    assert probes.describe("Twice", *flags).row()["label"] == "tile 9"


def test_a_file_that_a_macro_names_is_left_to_the_driver(probes, tmp_path):
    write(tmp_path, {"named.h": "#define TILE_X 6"})
    flag = opening(probes, '#define HEADER "named.h"\n#include HEADER', {})
    result = probes.describe("Twice", flag, f"--build-options=-I{tmp_path}")
    hashes_compiled_code = result.context["platform"].startswith("NVIDIA")
    assert (result.row()["label"], "work_id" in result.row()) == ("tile 6", hashes_compiled_code)


@pytest.fixture
def added(probes):
    source = (probes.kernels / "probe" / "copy.cl").read_text()
    write(probes.scratch / "new", {"mine/added.cl": '#include "body.h"', "mine/body.h": source})
    return f"--kernel-dir={probes.scratch / 'new'}"


def test_the_folder_may_add_a_kernel(probes, added):
    assert probes.check("Added", added).stderr == ""
    assert "no kernel file mine/added.cl is embedded" in probes.check("Added", status=1).stdout


def test_a_folder_that_has_no_effect_is_refused(probes, added):
    assert "replaces a kernel or is asked for" in probes.check("Copy", added, status=2).stderr
    too_low = probes.run("Copy", f"--kernel-dir={probes.kernels / 'probe'}", status=2)
    assert (too_low.stdout, "their names are like" in too_low.stderr) == ("", True)
