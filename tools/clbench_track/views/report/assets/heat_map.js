// A family's two numeric axes against each other, for one variant and one set of tags at a time.

function heatMapSection(family, all) {
  const rows = all.filter((row) => row.of.sizes.length === 2);
  if (!rows.length) return;
  const kindOf = (row) => [row.of.variant, row.of.tags].filter(Boolean).join(", ") || family.name;
  const groups = groupBy(rows, kindOf);
  const kinds = [...groups.keys()];
  const fullest = highest(kinds, (name) => groups.get(name).filter((row) => row.time).length);
  const draw = () => maps.forEach((map) => map.refresh());
  const picker = menu(`${family.name}.case`, "Case", kinds, draw, kinds.indexOf(fullest));
  const maps = distinct(rows.map((row) => row.device)).map((device) =>
    heatMapPanel(family, device, () => groups.get(kinds[picker.index])),
  );
  followSettings(draw);
  addSection(
    { title: family.name, summary: family.summary, controls: picker.node, rows },
    element(
      "div.panels.small",
      maps.map((map) => map.node),
    ),
  );
}

function heatMapPanel(family, device, rowsOfKind) {
  const own = () => rowsOfKind().filter((row) => row.device === device);
  const plot = chart(() => heatMapFigure(family, own(), rowsOfKind()));
  const unit = element("span");
  const notes = element("div");
  function refresh() {
    const stopped = groupBy(
      own().filter((row) => !row.time),
      (row) => `${row.status} ${row.note}`,
    );
    const reasons = [...stopped.values()].map(([row]) => element("p", reason(row)));
    notes.replaceChildren(...reasons, own().length ? "" : element("p.muted", "Not run."));
    unit.textContent = metricFor(rowsOfKind()).title;
    plot.node.hidden = !own().some((row) => row.time);
    plot.refresh();
  }
  return { node: devicePanel(device, unit, plot.node, notes), refresh };
}

function heatMapFigure(family, rows, everyDevice) {
  const { value, format } = metricFor(everyDevice);
  const size = (row, which) => row.of.sizes[which][1];
  const [down, across] = [0, 1].map((which) =>
    distinct(everyDevice.map((row) => size(row, which))).sort((a, b) => a - b),
  );
  const cells = down.map((y) => across.map((x) => rows.find((row) => size(row, 0) === y && size(row, 1) === x)));
  const top = largest(everyDevice.map(value));
  const figure = (row) =>
    hoverLines(value(row) ? format(value(row)) : "–", againstBaseline(row) && speedText(againstBaseline(row)));
  const [cold, hot] = isDark() ? ["#1d2b3d", "#8ccbfa"] : ["#eaf2fb", "#0a559a"];
  const annotations = rows.map((row) => ({
    x: across.indexOf(size(row, 1)),
    y: down.indexOf(size(row, 0)),
    text: row.time ? figure(row) : row.status,
    font: { size: 10, color: themeColour(value(row) > 0.58 * top ? "surface" : "ink") },
    showarrow: false,
  }));
  const sizeAxis = (which, sizes, more = {}) => {
    const [key] = everyDevice[0].of.sizes[which];
    const ticks = { tickvals: [...sizes.keys()], ticktext: sizes.map(String), ticks: "" };
    const title = family.axisTitles[key] || key || `argument ${which + 1}`;
    return axis(title, { ...ticks, showgrid: false, zeroline: false, ...more });
  };
  const trace = {
    type: "heatmap",
    z: cells.map((line) => line.map((row) => (row && value(row)) ?? null)),
    text: cells.map((line) => line.map((row) => (row ? `${rowHover(row)}<br>${hoverLines(row.label)}` : ""))),
    hoverinfo: "text",
    hoverongaps: false,
    colorscale: [
      [0, cold],
      [1, hot],
    ],
    zmin: 0,
    zmax: top,
    showscale: false,
    xgap: 2,
    ygap: 2,
  };
  const yaxis = sizeAxis(0, down, { autorange: "reversed" });
  return { traces: [trace], layout: { annotations, xaxis: sizeAxis(1, across), yaxis } };
}
