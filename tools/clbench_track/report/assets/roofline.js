// One roofline for each device, from its own measured ceilings.

const ROOF_DASHES = ["solid", "dash", "dot", "dashdot"];
// Each family in turn takes a mark for the key, Plotly's name for that, and a colour.
const MARKS = [
  ["●", "circle"],
  ["■", "square"],
  ["◆", "diamond"],
  ["►", "triangle-right"],
  ["▲", "triangle-up"],
  ["▼", "triangle-down"],
  ["★", "star"],
];
const MARK_COLOURS = [3, 6, 5, 4, 7, 0, 1, 2];

function markOf(name) {
  const index = DATA.families.findIndex((family) => family.name === name);
  const [text, symbol] = MARKS[index % MARKS.length];
  return { text, symbol, colour: MARK_COLOURS[index % MARK_COLOURS.length] };
}

function rooflineSection() {
  const placed = (device) => device.rows.filter((row) => row.operations);
  const devices = DEVICES.filter((device) => device.bandwidth && placed(device).length);
  if (!devices.length) return;
  const panels = devices.map((device) => {
    const plot = chart(() => rooflineFigure(device, placed(device)));
    plot.node.style.height = "20rem";
    return devicePanel(device, "", plot.node);
  });
  const families = distinct(devices.flatMap(placed).map((row) => row.of.family));
  const key = families.map((name) =>
    element("span", element("b", { style: seriesStyle(markOf(name).colour) }, markOf(name).text), name),
  );
  const summary =
    "Every kernel, placed by the least memory traffic that its problem allows; the large markers are each variant at its " +
    "best shape. One with no arithmetic counts an operation for each element. Work that stays in registers lies at " +
    "the right edge, and work that includes transfers is bound by the bus.";
  addSection("Roofline", summary, element("p.key", key), element("div.panels.small", panels));
}

function rooflineFigure({ bandwidth, roofs }, rows) {
  const intensities = rows.map((row) => row.intensity).filter(Boolean);
  const left = 1 / (1.5 * largest([32, ...intensities.map((intensity) => 1 / intensity)]));
  const right = 3 * Math.max(largest(intensities), 64);
  const line = (x, y, dash, text) => ({
    x,
    y,
    mode: "lines",
    line: { color: themeColour("muted"), width: 1.5, dash },
    hovertext: text,
    hoverinfo: "text",
  });
  const label = (x, y, text, yanchor) => ({
    x: Math.log10(x),
    y: Math.log10(y),
    text,
    xanchor: "left",
    yanchor,
    showarrow: false,
  });
  const ridge = roofs.length ? largest(roofs.map(([, rate]) => rate)) / bandwidth : right;
  const memory = `${formatNumber(bandwidth)} GB/s`;
  const traces = [line([left, ridge], [left * bandwidth, ridge * bandwidth], "solid", memory)];
  const annotations = [{ ...label(0.7, 0.7 * bandwidth, memory, "top") }];
  for (const [index, [name, rate]] of roofs.entries()) {
    const [text, dash] = [`${plain(name)} ${formatNumber(rate)}`, ROOF_DASHES[index % ROOF_DASHES.length]];
    traces.push(line([rate / bandwidth, right], [rate, rate], dash, text));
    annotations.push({
      ...label(rate / bandwidth, rate, text, "bottom"),
      xanchor: "right",
      yshift: -5,
      xshift: -4,
    });
  }

  for (const [name, own] of groupBy(rows, (row) => row.of.family)) {
    const { symbol, colour: index } = markOf(name);
    const best = new Set(
      [...groupBy(own, (row) => row.of.variant).values()].map((same) => highest(same, (row) => row.operations)),
    );
    const points = (some) =>
      some.map((row) => ({ x: row.intensity ?? right, y: row.operations, hover: rowHover(row) }));
    const markers = (some, style) => ({
      ...lineTrace(index, name, points(some)),
      mode: "markers",
      marker: { symbol, color: seriesColour(index), ...style },
    });
    traces.push(
      markers(
        own.filter((row) => !best.has(row)),
        { size: 4, opacity: 0.45 },
      ),
    );
    traces.push(markers([...best], { size: 9, line: { color: themeColour("surface"), width: 1 } }));
  }
  const logarithmic = { type: "log", dtick: 1, exponentformat: "none", separatethousands: true };
  const xaxis = axis("operations per byte", { ...logarithmic, range: [Math.log10(left), Math.log10(right)] });
  return {
    traces,
    layout: { annotations, showlegend: false, xaxis, yaxis: axis("10⁹ operations per second", logarithmic) },
  };
}
