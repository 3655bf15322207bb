// Shuffle: input width against output width, for one built-in and one type at a time.

function heatMapSection(family, all) {
  const rows = all.filter((row) => row.of.sizes.length === 2);
  if (!rows.length) return;
  const kindOf = (row) => `${row.of.variant}, ${row.of.tags}`;
  const groups = groupBy(rows, kindOf);
  const kinds = [...groups.keys()];
  let kind = highest(kinds, (name) => groups.get(name).filter((row) => row.rate).length);
  const maps = distinct(rows.map((row) => row.device)).map((device) =>
    heatMapPanel(device, () => groups.get(kind)),
  );
  const choose = (index) => {
    kind = kinds[index];
    maps.forEach((map) => map.refresh());
  };
  const summary = `${family.summary} Each device has its own colour scale.`;
  const picker = menu("Case", kinds, choose, kinds.indexOf(kind));
  addSection(
    family.name,
    summary,
    picker,
    element(
      "div.panels.small",
      maps.map((map) => map.node),
    ),
  );
}

function heatMapPanel(device, rowsOfKind) {
  const own = () => rowsOfKind().filter((row) => row.device === device);
  const plot = chart(() => heatMapFigure(own(), rowsOfKind()));
  const notes = element("div");
  function refresh() {
    const stopped = groupBy(
      own().filter((row) => !row.time),
      (row) => `${row.status} ${row.note}`,
    );
    const reasons = [...stopped.values()].map(([row]) => element("p", reason(row)));
    notes.replaceChildren(...reasons, own().length ? "" : element("p.muted", "Not run."));
    plot.node.hidden = !own().some((row) => row.rate);
    plot.refresh();
  }
  refresh();
  return { node: devicePanel(device, "GB/s", plot.node, notes), refresh };
}

function heatMapFigure(rows, everyDevice) {
  const width = (row, which) => row.of.sizes[which][1];
  const [inputs, outputs] = [0, 1].map((which) =>
    distinct(everyDevice.map((row) => width(row, which))).sort((a, b) => a - b),
  );
  const cells = inputs.map((input) =>
    outputs.map((output) => rows.find((row) => width(row, 0) === input && width(row, 1) === output)),
  );
  const top = largest(rows.map((row) => row.rate));
  const [cold, hot] = isDark() ? ["#1d2b3d", "#8ccbfa"] : ["#eaf2fb", "#0a559a"];
  const annotations = rows.map((row) => ({
    x: outputs.indexOf(width(row, 1)),
    y: inputs.indexOf(width(row, 0)),
    text: row.rate ? formatNumber(row.rate) : (row.status ?? ""),
    font: { color: themeColour(row.rate > 0.58 * top ? "surface" : "ink") },
    showarrow: false,
  }));
  const ticks = (widths) => ({
    tickvals: [...widths.keys()],
    ticktext: widths.map(String),
    showgrid: false,
    zeroline: false,
    ticks: "",
  });
  const trace = {
    type: "heatmap",
    z: cells.map((line) => line.map((row) => row?.rate ?? null)),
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
  const yaxis = axis("input width", { ...ticks(inputs), autorange: "reversed" });
  return { traces: [trace], layout: { annotations, xaxis: axis("output width", ticks(outputs)), yaxis } };
}
