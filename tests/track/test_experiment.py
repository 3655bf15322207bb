"""What makes two runs the same experiment."""

import pytest
from track_samples import entry, run_of

from clbench_track.base.config import Config
from clbench_track.results.experiment import Aspect, differences, differences_for_row, identity
from clbench_track.results.identify import identify

RELEASED = {"clbench_format": "1", "device": "GPU", "cache": "cold", "clblast_params": "MWG=32"}
CURRENT = RELEASED | {"family_flags": "clblast_params radius", "params": "", "timing.iterations": ""}
MESA = "AMD Radeon RX 6600 (radeonsi, navi23, LLVM {}, DRM 3.57, {}-generic)"


def run(context):
    return run_of([entry("a", kernels="a.cl"), entry("b", kernels="b.cl")], **context)


def agree(first, second, aspects):
    return identity(run(first), aspects) == identity(run(second), aspects)


@pytest.mark.parametrize("aspects", [Aspect.POOL, Aspect.SERIES, Aspect.POINT, Aspect.CODE, Aspect.FOLDER])
def test_every_command_keeps_other_settings_apart_and_released_files_together(aspects):
    incidental = {"run_id": "1", "lock_step": "x-2", "ceiling.copy": "5", "date": "2025", "free_memory": "3"}
    assert agree(RELEASED, CURRENT | incidental | {"timing.settle": ""}, aspects)
    for key in (
        "cache",
        "flush_size",
        "build_options",
        "params",
        "clblast_params",
        "radius",
    ):
        assert not agree(CURRENT, CURRENT | {key: "other"}, aspects)
    assert agree(CURRENT, CURRENT | {"timing.settle": "true"}, aspects) == (aspects is Aspect.SERIES)


def test_timing_is_named_and_still_pools():
    fixed = CURRENT | {"timing.iterations": "9"}
    assert agree(CURRENT, fixed, Aspect.POINT | Aspect.SERIES)
    assert differences(run(CURRENT), run(fixed)) == ("timing: iterations (none → 9)",)
    assert differences(run(RELEASED), run(fixed)) == ()


def test_a_tunable_is_named_beside_its_own_rows_and_a_flag_beside_all():
    sides = [run(CURRENT)], [run(CURRENT | {"params": "a.cl:TILE=8", "radius": "3"})]
    assert differences_for_row("a", *sides) == ("tunables (none → a.cl:TILE=8)", "radius (none → 3)")
    assert differences_for_row("b", *sides) == ("radius (none → 3)",)


def test_any_suites_context_is_named_where_it_may_bear_on_speed():
    def context(word):
        keys = "library_build_type", "compiler", "date", "host_name", "GIT_COMMIT_HASH", "load_avg"
        return run(dict.fromkeys(keys, word) | {"cpu_scaling_enabled": word == "debug"})

    assert differences(context("debug"), context("release")) == (
        "library_build_type (debug → release)",
        "cpu_scaling_enabled (true → false)",
        "compiler (debug → release)",
    )


@pytest.mark.parametrize(
    ("key", "first", "second", "same"),
    [
        ("device", MESA.format("17.0.6", "6.8.0-40"), MESA.format("18.1.3", "6.11.0-9"), True),
        ("device", "llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 19.1.7, 256 bits)", True),
        ("device", "pthread-haswell-AMD EPYC", "cpu-haswell-AMD EPYC", True),
        ("device", "basic-haswell-AMD EPYC", "cpu-haswell-AMD EPYC", False),
        ("device", "Intel(R) Graphics (ADL GT2)", "Intel(R) Graphics (DG2)", False),
        ("model", "RX 6800", "RX 6900 XT", False),
        ("hdp_name", "MI300X", "MI210", False),
        ("GPU architecture", "INTEL_PVC", "HOPPER90", False),
        ("gpu_name", "A100", "H100", False),
    ],
)
def test_what_is_one_model(key, first, second, same):
    assert agree({key: first}, {key: second}, Aspect.MODEL) is same


def test_a_configuration_joins_names_and_says_which_key_holds_one():
    runs = [run({"chip": name}) for name in ("old", "new", "other")]
    assert [r.model for r in identify(runs, Config(devices={"old": "new"}, device_keys=("chip",)))] == [
        "new",
        "new",
        "other",
    ]
