"""Result files in clbench's format, with invented figures that follow from a device's ceilings."""

import json
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

# The share of its ceiling that each variant reaches at a large size.
TRANSPOSE = {"naive": 0.3, "tiled_unpadded": 0.45, "tiled": 0.65, "vector": 0.95, "clblast": 0.9}
DGEMM = {"naive": 0.1, "tiled": 0.2, "register": 0.8, "tensor": 1.6, "clblast": 0.4, "clblast_tuned": 0.5}
LU = {"scalar": 0.01, "vector4": 0.015, "blocked": 0.6, "pivoted": 0.2, "blocked_e2e": 0.25}
PIPELINE = {"serial": 0.55, "out_of_order": 0.56, "queues": 0.7, "chunked": 0.95}
TYPES = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double")
WIDTHS = (2, 3, 4, 8, 16)


def row(name, work, rate, unit="GFLOPS", **more):
    timing = {"iterations": 10, "real_time": work / rate, "cpu_time": 1.0, "time_unit": "ns"}
    return {"name": f"{name}/manual_time", "run_type": "iteration", **timing, unit: rate, **more}


def stated_row(family, variant, axes, rate, headline="GFLOPS", role="kernel", **facts):
    """A row that says what it is. Its name says nothing. A rate of items is in millions."""
    work = facts.get("flops") or 1e3 * facts["items"]
    facts |= {"family": family, "variant": variant, "axes": axes, "role": role, "headline": headline}
    name = json.dumps([family, variant, axes]).encode().hex()
    return row(name, work, rate, headline, **facts) | {headline: rate if "flops" in facts else rate * 1e6}


def skipped(name, why):
    return {"name": f"{name}/manual_time", "real_time": 0, "skipped": True, "skip_message": why}


def failed(name, why):
    return {"name": f"{name}/manual_time", "real_time": 0, "error_occurred": True, "error_message": why}


def write(path, rows, **context):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"context": context, "benchmarks": rows}))
    return path


@dataclass
class Machine:
    name: str
    copy: float = 3000
    fp64: float = 30000
    gpu: bool = True
    card: str = "c0ffee"
    full: bool = False
    slowed: dict = field(default_factory=dict)  # by the start of a name: how many times longer it takes

    @property
    def sizes(self):
        return [256, 1024, *([4096, 8192] if self.gpu else [])]

    def record(self, folder, commit="abc1234", day=1, file="run1.json", more=(), **context):
        ceilings = {"copy": self.copy, "fp32": 2 * self.fp64, "fp64": self.fp64}
        ceilings |= {"fp64_tensor": 2 * self.fp64} if self.gpu else {}
        context |= {f"ceiling.{name}": str(rate) for name, rate in ceilings.items()}
        context |= {"commit": commit, "date": f"2026-03-{day:02}T12:00:00+00:00", "cache": "cold"}
        families = (
            self._peak(),
            self._transpose(),
            self._dgemm(),
            self._lu(),
            self._shuffle(),
            self._pipeline(),
        )
        rows = [entry for family in families for entry in family]
        return write(Path(folder, commit, file), [*rows, *more], **self._identity() | context)

    def record_vendor(self, folder, **context):
        gemm = "cublas" if self.gpu else "openblas"
        lus = {"cusolver": 0.25, "cusolver_nopivot": 1.0} if self.gpu else {"lapack": 0.5}
        rows = [self._gemm(gemm, "row/NN", n, 2.0 if self.gpu else 0.9) for n in self.sizes]
        rows += [self._factor(variant, n, share) for (variant, share), n in product(lus.items(), self.sizes)]
        rows = [{key: value for key, value in entry.items() if key != "peak_percent"} for entry in rows]
        return write(Path(folder, "vendor", "run.json"), rows, source="vendor", **self._identity() | context)

    def _identity(self):
        identity = {"clbench_format": "1", "device": self.name, "device_id": self.card, "driver": "1.2.3"}
        return identity | {"device_type": "gpu" if self.gpu else "cpu", "platform": "Made-up OpenCL"}

    def _row(self, name, work, share, ceiling, unit="GFLOPS", **more):
        share /= next((factor for start, factor in self.slowed.items() if name.startswith(start)), 1)
        counters = {
            "peak_percent": 100 * share,
            "noise_percent": 0.5,
            "wall_ns": 1.25 * work / (share * ceiling),
        }
        return row(name, work, share * ceiling, unit, **counters, **more)

    def _ramp(self, n):
        """Small problems do not fill a device."""
        return n / self.sizes[-1] if n < 4096 else 1 - (n == 4096) / 20

    def _gemm(self, variant, form, n, share):
        name = f"Dgemm/{variant}/{form}/m:{n}/n:{n}/k:{n}"
        if variant == "tensor" and not self.gpu:
            return skipped(name, "no fp64 tensor cores")
        return self._row(name, 2 * n**3, share * self._ramp(n), self.fp64)

    def _factor(self, variant, n, share):
        return self._row(f"LU/{variant}/n:{n}", 2 / 3 * n**3, share * self._ramp(n), self.fp64)

    def _peak(self):
        for n in self.sizes:
            yield self._row(f"Peak/copy/bytes:{4 * n * n}", 8 * n * n, self._ramp(n), self.copy, "GB/s")
        yield self._row("Peak/fp64", 1e9, 1, self.fp64)
        yield self._row("Peak/upload/pinned/bytes:40000000", 4e7, 1, 50, "GB/s")
        yield {"name": "Peak/launch/manual_time", "real_time": 5000.0, "time_unit": "ns"}

    def _transpose(self):
        for (variant, share), n in product(TRANSPOSE.items(), self.sizes):
            name = f"Transpose/{variant}/float/rows:{n}/cols:{n}"
            yield self._row(name, 8 * n * n, share * self._ramp(n), self.copy, "GB/s")

    def _dgemm(self):
        forms = [f"{layout}/{a}{b}" for layout, a, b in product(("row", "col"), "NT", "NT")]
        for (variant, share), n in product(DGEMM.items(), self.sizes):
            for form in forms if self.full else ["row/NN", "col/TN"][: 1 + (variant == "register")]:
                yield self._gemm(variant, form, n, share * (1 if form == "row/NN" else 0.9))

    def _lu(self):
        for (variant, share), n in product(LU.items(), self.sizes):
            yield self._factor(variant, n, share)

    def _shuffle(self):
        types = TYPES if self.full else ("float", "half")
        for variant, kind, wide, out in product(("shuffle", "shuffle2"), types, WIDTHS, WIDTHS):
            name = f"Shuffle/{variant}/{kind}/in:{wide}/out:{out}"
            share = (4 + out / 8) / wide / (2 if variant == "shuffle2" else 1)
            yield (
                skipped(name, "no fp16") if kind == "half" else self._row(name, 1e9, share, self.copy, "GB/s")
            )

    def _pipeline(self):
        for (variant, share), (memory, rate) in product(
            PIPELINE.items(), {"pageable": 12, "pinned": 80}.items()
        ):
            counters = {"overlap_percent": 150 * (share - 0.55), "idle_percent": 2.0}
            yield self._row(f"Pipeline/{variant}/{memory}/n:10000000", 2e8, share, rate, "GB/s", **counters)


def three_devices(folder):
    """A results folder like the project's: two GPUs and a CPU, with the vendor's libraries."""
    machines = {
        "alpha": Machine("Alpha GPU"),
        "beta": Machine("Beta GPU", copy=4500, fp64=33000, card="beef01"),
        "cpu": Machine("pthread-znver3-Gamma CPU", copy=15, fp64=60, gpu=False, card="0dd001"),
    }
    for name, machine in machines.items():
        machine.record(Path(folder, name))
        machine.record_vendor(Path(folder, name))
    return Path(folder)
