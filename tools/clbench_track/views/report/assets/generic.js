// Any Google Benchmark suite: a matrix, and curves for the benchmarks that ran with several arguments.

/** One for each benchmark along its first argument, as [name, lines], with a line for each device. */
function curvesOf(rows) {
  const swept = rows.filter((row) => row.time && row.of.sizes[0]?.[1]);
  const rest = ({ sizes }) => sizes.slice(1).map(([key, size]) => (key ? `${key}:${size}` : `${size}`));
  const nameOf = ({ of }) => [of.family, of.variant, of.tags, ...rest(of)].filter(Boolean).join(" · ");
  const alongFirst = (row) => ({ ...row, of: { ...row.of, side: row.of.sizes[0][1], sizes: row.of.sizes.slice(0, 1) } });
  const linesOf = (name, own) =>
    [...groupBy(own, (row) => row.device)]
      .filter(([, points]) => points.length > 1)
      .map(([device, points]) => ({
        ...deviceLine(device, points.map(alongFirst)),
        name: DEVICES.length > 1 ? `${name} · ${device.title}` : name,
      }));
  return [...groupBy(swept, nameOf)].map(([name, own]) => [name, linesOf(name, own)]).filter(([, lines]) => lines.length);
}

/** A panel with as many curves at a time as have colours of their own, and a menu for the others. */
function curvesPanel(key, rows) {
  const pages = [];
  for (const [name, lines] of curvesOf(rows)) {
    if (!pages.length || pages.at(-1).lines.length + lines.length > SERIES_COLOURS) pages.push({ names: [], lines: [] });
    pages.at(-1).names.push(name);
    pages.at(-1).lines.push(...lines);
  }
  if (!pages.length) return "";
  const titles = pages.map(({ names }) => distinct([names[0], names.at(-1)]).join(" to "));
  const picker = menu(`${key}.show`, "Show", titles, () => plot.refresh());
  const isHeavy = (line) => DEVICES.length > 1 && line.rows[0].device === settings.baseline;
  const plot = sweepChart(key, () => pages[picker.index].lines.map((line, index) => ({ ...line, index, heavy: isHeavy(line) })));
  followSettings(plot.refresh);
  const controls = element("div.controls", pages.length > 1 && picker.node, plot.scale);
  return element("div.panel.sweep.tall", element("div.heading", element("h3", "Against size"), controls), plot.node);
}

function genericSection(rows) {
  const families = groupBy(rows, (row) => row.of.family);
  const picker = menu("family", "Family", ["All", ...families.keys()], draw);
  const panels = []; // one for each entry of that menu, made when it is first chosen
  const [curves, table] = [element("div.curves"), element("div.panel.scroll")];

  function draw() {
    const shown = [rows, ...families.values()][picker.index];
    table.replaceChildren(...matrixTable(shown, (benchmark) => breakable(benchmark.name)));
    curves.replaceChildren((panels[picker.index] ??= curvesPanel(`curves${picker.index || ""}`, shown)));
  }
  followSettings(draw);
  const summary =
    "The rate where a benchmark reports one, and otherwise its time, for which a shorter bar is better.";
  addSection({ title: "Benchmarks", summary, controls: families.size > 1 && picker.node, rows }, curves, table);
}
