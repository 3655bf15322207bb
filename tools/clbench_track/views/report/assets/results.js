// The results, indexed for the sections, and the two settings that all of them follow.

const DEVICES = DATA.devices.map((device, index) => {
  const own = { ...device, index };
  own.rows = device.rows.map(([benchmark, row]) =>
    Object.assign(row, { of: DATA.benchmarks[benchmark], device: own }),
  );
  own.rowOf = new Map(own.rows.map((row) => [row.of, row]));
  return own;
});

const ROWS = DEVICES.flatMap((device) => device.rows);

const MEASURES = { rate: "Rate", peak: "% of peak", perWatt: "Per watt" };
const OFFERED_MEASURES = Object.keys(MEASURES).filter((key) => key === "rate" || ROWS.some((row) => row[key]));

const followers = [];
const redrawFollowers = () => followers.forEach((draw) => draw());
const baselineMenu = menu(
  "baseline",
  "Baseline",
  DEVICES.map((device) => device.title),
  redrawFollowers,
  DATA.baseline,
);
address.watch("measure", redrawFollowers);

const settings = {
  get baseline() {
    return DEVICES[baselineMenu.index];
  },
  get measure() {
    return OFFERED_MEASURES.find((key) => key === address.get("measure")) ?? "rate";
  },
};

/** Calls `draw` now, and whenever a setting changes. */
function followSettings(draw) {
  followers.push(draw);
  draw();
}

/** A Map from each key to its items, in order of appearance. */
function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

const highest = (items, key) => items.reduce((best, item) => (key(item) > key(best) ? item : best), items[0]);

const volumeOf = (benchmark) => benchmark.sizes.reduce((product, [, size]) => product * size, 1);

/** Whether a row can be its family's best. */
const competes = (row) => !row.vendor && !row.emulated;

const rateText = (row) => (row.rate ? formatRate(row.rate, row.unit) : "");

/** The chosen measure, if this row has it. */
const measureOf = (row) => (row[settings.measure] ? settings.measure : "rate");

const unitOf = (measure, unit) => ({ rate: unit, peak: "of peak", perWatt: `${unit}/W` })[measure];

function figureText(row) {
  const measure = measureOf(row);
  if (!row[measure]) return formatTime(row.time);
  const unit = unitOf(measure, row.unit);
  return measure === "peak" ? `${formatPercent(row.peak)} ${unit}` : formatRate(row[measure], unit);
}

function rowHover(row) {
  const pair = againstBaseline(row);
  return hoverLines(
    row.of.name,
    row.device.title,
    rateText(row),
    formatTime(row.latency ?? row.time),
    row.peak && `${formatPercent(row.peak)} of peak`,
    row.perWatt && `${formatNumber(row.perWatt)} ${row.unit}/W`,
    row.throttle && `throttled: ${row.throttle}`,
    ...(row.remarks ?? []),
    pair && `${speedText(pair)} the baseline`,
  );
}

/** A ratio, and whether it lies within the doubt about the two figures. */
const comparison = (speed, doubt = 0) => ({
  speed,
  doubt,
  tie: Math.abs(Math.log(speed)) <= Math.max(doubt, DATA.leastDoubt),
});

/** By the figure that is shown. Rates come before times, because some work grows with the device. */
function againstBaseline(row) {
  const other = settings.baseline.rowOf.get(row.of);
  if (!row.time || !other?.time || row.device === settings.baseline) return null;
  const [measure, doubt] = [measureOf(row), Math.hypot(row.doubt, other.doubt)];
  if (measure !== measureOf(other)) return null;
  const alike = row[measure] && other[measure] && row.unit === other.unit;
  return comparison(alike ? row[measure] / other[measure] : other.time / row.time, doubt);
}

/** What bars and lines show for `rows`: the chosen measure where some have it, else the rate, else the time. */
function metricFor(rows) {
  const timed = rows.filter((row) => row.time);
  const all = (test) => timed.length && timed.every(test);
  const of = (key, title, more) => ({ title, value: (row) => row[key], format: formatNumber, ...more });
  const offered = (measure) => settings.measure === measure && timed.some((row) => row[measure]);
  if (offered("peak")) return of("peak", MEASURES.peak, { format: formatPercent, full: 100 });
  if (all((row) => row.latency)) return of("latency", "latency, ns");
  if (all((row) => row.unit && row.unit === timed[0].unit)) {
    const measure = offered("perWatt") ? "perWatt" : "rate";
    const [scale, title] = rateUnit(largest(timed.map((row) => row[measure])), unitOf(measure, timed[0].unit));
    return { title, value: (row) => row[measure] && row[measure] / scale, format: formatNumber };
  }
  const [scale, unit] = timeUnit(largest(timed.map((row) => row.time)));
  return { title: `time, ${unit}`, value: (row) => row.time && row.time / scale, format: formatNumber };
}
