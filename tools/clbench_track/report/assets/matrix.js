// Benchmarks down and devices across: for the ceilings, and for suites other than clbench.

const MOST_MATRIX_ROWS = 200;

function matrixTable(rows, nameOf) {
  const devices = distinct(rows.map((row) => row.device));
  const groups = [...groupBy(rows, (row) => row.of)];
  const size = (row) => row.rate ?? row.time;
  // With one device there is nothing across to compare with, so bars compare down, within a unit.
  const scaleKey = (row) => (devices.length > 1 ? row.of.name : "") + row.unit;
  const longest = new Map([...groupBy(rows, scaleKey)].map(([key, same]) => [key, largest(same.map(size))]));

  function cell(row) {
    if (!row) return element("td.muted", "–");
    if (!row.time) return element("td", reason(row));
    const figure = element("span", rateText(row) || formatTime(row.time), warningMark(row));
    const ratio = element("span.ratio", speedMark(speedOverBaseline(row)));
    return element("td", { style: seriesStyle(row.device.index) }, bar(size(row) / longest.get(scaleKey(row)), figure, ratio));
  }

  const head = devices.map((device) => element("th", { scope: "col" }, swatch(device.index), device.title));
  const body = groups.slice(0, MOST_MATRIX_ROWS).map(([benchmark, same]) =>
    element("tr", element("th", { scope: "row" }, nameOf(benchmark)), devices.map((d) => cell(same.find((row) => row.device === d)))));
  const rest = groups.length - body.length;
  return [
    element("table.matrix.ruled", element("thead", element("tr", element("th"), head)), element("tbody", body)),
    rest ? element("p", element("small", `${formatCount(rest, "more benchmark")} in the table below.`)) : "",
  ];
}

function matrixSection(family, rows) {
  const panel = element("div.panel.scroll");
  const draw = () => panel.replaceChildren(...matrixTable(rows, ({ variant, shape }) => [variant, " ", element("small", shape)]));
  addEventListener("baselinechange", draw);
  draw();
  addSection(family.name, family.summary, null, panel);
}

/** Any Google Benchmark suite: a matrix, and curves for the benchmarks that ran with several arguments. */
function genericSection(rows) {
  const families = groupBy(rows, (row) => row.of.family);
  let shown = rows;
  const curves = () => {
    const swept = shown.filter((row) => row.time && row.of.sizes[0]?.[1]);
    const stem = ({ of }) => [of.family, of.variant, of.tags, ...of.sizes.slice(1).map(([key, size]) => (key ? `${key}:${size}` : size))];
    const name = (row) => [...stem(row), DEVICES.length > 1 && row.device.title].filter(Boolean).join(" · ");
    const alongFirst = (row) => ({ ...row, of: { ...row.of, side: row.of.sizes[0][1], sizes: row.of.sizes.slice(0, 1) } });
    const lines = [...groupBy(swept, name)].filter(([, own]) => own.length > 1);
    return lines.map(([name, own], index) => ({ name, index, rows: own.map(alongFirst) }));
  };
  const table = element("div.panel.scroll");
  const plot = sweepChart(curves, false);
  const sweep = element("div.panel.sweep", element("div.heading", element("h3", "Against size"), element("div.controls", plot.scale)), plot.node);
  function draw() {
    table.replaceChildren(...matrixTable(shown, (benchmark) => benchmark.name));
    sweep.hidden = !curves().length;
    plot.refresh();
  }
  const choose = (index) => {
    shown = [rows, ...families.values()][index];
    draw();
  };
  addEventListener("baselinechange", draw);
  draw();
  const summary = "The rate where a benchmark reports one, and otherwise its time, for which a shorter bar is better.";
  addSection("Benchmarks", summary, families.size > 1 && menu("Family", ["All", ...families.keys()], choose), table, sweep);
}
