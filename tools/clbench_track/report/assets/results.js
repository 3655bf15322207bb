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

const settings = { baseline: DEVICES[DATA.baseline], percent: false };

function changeSetting(name, value) {
  settings[name] = value;
  dispatchEvent(new Event(`${name}change`));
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

const rateText = (row) => (row.rate ? `${formatNumber(row.rate)} ${row.unit}` : "");

const rowHover = (row) =>
  hoverLines(
    row.of.name,
    row.device.title,
    rateText(row),
    formatTime(row.time),
    row.peak && `${formatPercent(row.peak)} of peak`,
  );

/** Rates come before times, because some benchmarks size their work to fill the device. */
function speedOverBaseline(row) {
  const other = settings.baseline.rowOf.get(row.of);
  if (!row.time || !other?.time || other === row) return null;
  return row.rate && other.rate && row.unit === other.unit ? row.rate / other.rate : other.time / row.time;
}

/** What bars and lines show for `rows`: the percent of peak where asked for, else the rate, else the time. */
function metricFor(rows, percent = settings.percent) {
  if (percent && rows.some((row) => row.peak)) {
    return { title: "% of peak", value: (row) => row.peak, format: formatPercent, full: 100 };
  }
  const timed = rows.filter((row) => row.time);
  if (timed.length && timed.every((row) => row.unit && row.unit === timed[0].unit)) {
    return { title: timed[0].unit, value: (row) => row.rate, format: formatNumber };
  }
  const [scale, unit] = timeUnit(largest(timed.map((row) => row.time)));
  return {
    title: `time, ${unit}`,
    value: (row) => row.time && row.time / scale,
    format: formatNumber,
    isTime: true,
  };
}
