// Numbers as people read them, matching clbench_track.base.units.

const THOUSANDS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

const formatNumber = (value) => (Math.abs(value) >= 999.5 ? THOUSANDS.format(value) : value.toPrecision(3));

const formatCount = (number, noun) => `${THOUSANDS.format(number)} ${noun}${number === 1 ? "" : "s"}`;

/** The unit that suits a rate, as [how many of the given unit it is, its name]. */
function rateUnit(value, unit, scale = 1) {
  const larger = { "M ": "G", "G ": "T" }[unit.slice(0, 2)];
  if (larger && value >= 1e4) return rateUnit(value / 1000, larger + unit.slice(1), scale * 1000);
  const smaller = /^[GM](B\/s|FLOPS| )/.test(unit) && { G: "M", M: "k" }[unit[0]];
  if (smaller && value > 0 && value < 0.1) return rateUnit(value * 1000, smaller + unit.slice(1), scale / 1000);
  return [scale, unit];
}

function formatRate(value, given) {
  const [scale, unit] = rateUnit(value, given);
  return `${formatNumber(value / scale)} ${unit}`;
}

function timeUnit(nanoseconds) {
  const units = [
    [1e9, "s"],
    [1e6, "ms"],
    [1e3, "µs"],
  ];
  return units.find(([scale]) => Math.abs(nanoseconds) >= 0.9995 * scale) ?? [1, "ns"];
}

function formatTime(nanoseconds) {
  if (nanoseconds == null) return "";
  const [scale, unit] = timeUnit(nanoseconds);
  return `${nanoseconds ? formatNumber(nanoseconds / scale) : 0} ${unit}`;
}

const formatPercent = (percent) => (percent == null ? "" : `${percent.toFixed(percent < 9.95 ? 1 : 0)}%`);

function formatRatio(ratio) {
  if (ratio == null) return "";
  if (ratio < 0.01) return `1/${formatNumber(1 / ratio)}`;
  return `${ratio < 0.1 ? ratio.toPrecision(2) : ratio < 1 ? ratio.toFixed(2) : formatNumber(ratio)}×`;
}

function formatChange(change) {
  if (change == null) return "";
  if (change >= 9) return `×${formatNumber(change + 1)}`;
  const size = Math.abs(100 * change).toFixed(1);
  return `${size === "0.0" ? "" : change < 0 ? "−" : "+"}${size}%`;
}
