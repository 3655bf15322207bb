// An application: its whole run, and under that the parts that took its time.

/** Totals come before their parts, and the larger parts first. Each benchmark gets its `depth` and its `outermost`. */
function nested(rows) {
  const rowsOf = groupBy(rows, (row) => row.of);
  const parentOf = ({ partOf }) => (rowsOf.has(DATA.benchmarks[partOf]) ? DATA.benchmarks[partOf] : null);
  const parts = groupBy(rowsOf.keys(), parentOf);
  const longest = (benchmark) => largest(rowsOf.get(benchmark).map((row) => row.time));
  const under = (parent, depth) =>
    (parts.get(parent) ?? [])
      .sort((a, b) => longest(b) - longest(a))
      .flatMap((benchmark) => {
        Object.assign(benchmark, { depth, outermost: parent?.outermost ?? benchmark });
        return [...rowsOf.get(benchmark), ...under(benchmark, depth + 1)];
      });
  return under(null, 0);
}

function applicationSection(totals) {
  const rows = nested(totals);
  const nameOf = ({ name, depth }) => element("span.part", { style: `--depth: ${depth}` }, breakable(name));
  function drawing(row) {
    const timeOn = (device) => device.rowOf.get(row.of.outermost)?.time;
    const whole = row.of.depth && timeOn(row.device);
    const facts = [
      whole && `${formatPercent((100 * row.time) / whole)} of the whole`,
      row.launches && formatCount(row.launches, "command"),
      ...(row.shares ?? []).map(([title, time]) => `${title} ${formatTime(time)}`),
    ];
    return [row.time / largest([row.time, ...DEVICES.map(timeOn)]), element("small", facts.filter(Boolean).join(", "))];
  }
  const panel = element("div.panel.scroll");
  followSettings(() => panel.replaceChildren(...tableByDevice(rows, nameOf, drawing)));
  const summary = "Each row is a part of the one that it is indented under. The launches of each shape are under All rows.";
  addSection({ title: "Application", summary }, panel);
}
