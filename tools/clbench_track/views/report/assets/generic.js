// Any Google Benchmark suite: a matrix, and curves for the benchmarks that ran with several arguments.

function genericSection(rows) {
  const families = groupBy(rows, (row) => row.of.family);
  const picker = menu("family", "Family", ["All", ...families.keys()], draw);
  const shown = () => [rows, ...families.values()][picker.index];
  const curves = () => {
    const swept = shown().filter((row) => row.time && row.of.sizes[0]?.[1]);
    const stem = ({ of }) => [
      of.family,
      of.variant,
      of.tags,
      ...of.sizes.slice(1).map(([key, size]) => (key ? `${key}:${size}` : size)),
    ];
    const name = (row) => [...stem(row), DEVICES.length > 1 && row.device.title].filter(Boolean).join(" · ");
    const alongFirst = (row) => ({
      ...row,
      of: { ...row.of, side: row.of.sizes[0][1], sizes: row.of.sizes.slice(0, 1) },
    });
    const lines = [...groupBy(swept, name)].filter(([, own]) => own.length > 1);
    return lines.map(([name, own], index) => ({
      ...deviceLine(own[0].device, own.map(alongFirst)),
      name,
      index,
    }));
  };
  const table = element("div.panel.scroll");
  const plot = sweepChart(curves);
  const sweep = element(
    "div.panel.sweep.tall",
    element("div.heading", element("h3", "Against size"), element("div.controls", plot.scale)),
    plot.node,
  );
  function draw() {
    table.replaceChildren(...matrixTable(shown(), (benchmark) => benchmark.name));
    sweep.hidden = !curves().length;
    plot.refresh();
  }
  followSettings(draw);
  const summary =
    "The rate where a benchmark reports one, and otherwise its time, for which a shorter bar is better.";
  addSection({ title: "Benchmarks", summary, controls: families.size > 1 && picker.node, rows }, sweep, table);
}
