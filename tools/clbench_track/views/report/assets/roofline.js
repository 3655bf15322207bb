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
  ["⬟", "pentagon"],
];
const MARK_COLOURS = [3, 6, 5, 4, 7, 0, 1, 2];

function markOf(name) {
  const index = DATA.families.findIndex((family) => family.name === name);
  const [text, symbol] = MARKS[index % MARKS.length];
  return { text, symbol, colour: MARK_COLOURS[index % MARK_COLOURS.length] };
}

const placedRows = (device) => device.rows.filter((row) => row.operations);

function rooflineSection() {
  const devices = DEVICES.filter((device) => device.bandwidth && placedRows(device).length);
  if (!devices.length) return;
  const panels = devices.map((device) => {
    const plot = chart(() => rooflineFigure(device, devices));
    plot.node.style.height = "20rem";
    followSettings(plot.refresh);
    return devicePanel(device, "", plot.node);
  });
  const families = distinct(devices.flatMap(placedRows).map((row) => row.of.family));
  const key = families.map((name) =>
    element("span", element("b", { style: seriesStyle(markOf(name).colour) }, markOf(name).text), name),
  );
  const summary =
    "Every kernel, placed by the least memory traffic that its problem allows; the large markers are each variant at its " +
    "best shape. One with no arithmetic counts an operation for each element. Work that stays in registers lies at " +
    "the right edge, and work that includes transfers is bound by the bus." +
    (devices.length > 1 ? " The baseline's best in each family is hollow." : "");
  addSection(
    { title: "Roofline", summary, controls: element("p.key", key), rows: devices.flatMap(placedRows) },
    element("div.panels.small", panels),
  );
}

/** The vertical axis. Roofs are rates, so only that measure has them. */
function rooflineHeight(rows) {
  const measure = rows.some((row) => row[settings.measure]) ? settings.measure : "rate";
  return {
    rate: { title: "10⁹ operations per second", of: (row) => row.operations, hasRoofs: true },
    peak: { title: MEASURES.peak, of: (row) => row.peak },
    perWatt: { title: "10⁹ operations per joule", of: (row) => (row.operations * row.perWatt) / row.rate },
  }[measure];
}

/** Every device's figure has the same axes. */
function rooflineFigure(device, devices) {
  const every = devices.flatMap(placedRows);
  const height = rooflineHeight(every);
  const intensities = every.map((row) => row.intensity).filter(Boolean);
  const left = 1 / (1.5 * largest([32, ...intensities.map((intensity) => 1 / intensity)]));
  const right = 3 * Math.max(largest(intensities), 64);
  const roofRates = height.hasRoofs ? devices.flatMap(({ roofs }) => roofs.map(([, rate]) => rate)) : [];
  const heights = [...every.map(height.of).filter(Boolean), ...roofRates];
  const range = [0.5 / largest(heights.map((y) => 1 / y)), 2.5 * largest(heights)];

  const markers = (name, rows, style, suffix = "") => {
    const { symbol, colour } = markOf(name);
    const points = rows.map((row) => ({ x: row.intensity ?? right, y: height.of(row), hover: rowHover(row) }));
    const marker = { symbol: symbol + suffix, color: seriesColour(colour), ...style };
    return { ...lineTrace(colour, name, points), mode: "markers", marker };
  };
  const byFamily = (owner) => groupBy(placedRows(owner).filter(height.of), (row) => row.of.family);
  const { traces, annotations } = height.hasRoofs ? roofsOf(device, left, right) : { traces: [], annotations: [] };
  for (const [name, own] of byFamily(device)) {
    const best = [...groupBy(own, (row) => row.of.variant).values()].map((same) => highest(same, height.of));
    const others = own.filter((row) => !best.includes(row));
    traces.push(markers(name, others, { size: 4, opacity: 0.45 }));
    traces.push(markers(name, best, { size: 9, line: { color: themeColour("surface"), width: 1 } }));
  }
  for (const [name, own] of device === settings.baseline ? [] : byFamily(settings.baseline)) {
    traces.push(markers(name, [highest(own, height.of)], { size: 13 }, "-open"));
  }
  const logarithmic = { type: "log", dtick: 1, exponentformat: "none", separatethousands: true };
  const xaxis = axis("operations per byte", { ...logarithmic, range: [left, right].map(Math.log10) });
  const yaxis = axis(height.title, { ...logarithmic, range: range.map(Math.log10) });
  return { traces, layout: { annotations, showlegend: false, xaxis, yaxis } };
}

function roofsOf({ bandwidth, roofs }, left, right) {
  const line = (x, y, dash, text) => ({
    x,
    y,
    mode: "lines",
    line: { color: themeColour("muted"), width: 1.5, dash },
    hovertext: text,
    hoverinfo: "text",
  });
  const label = (x, y, text, more) => ({ x: Math.log10(x), y: Math.log10(y), text, showarrow: false, ...more });
  const ridge = roofs.length ? largest(roofs.map(([, rate]) => rate)) / bandwidth : right;
  const memory = `${formatNumber(bandwidth)} GB/s`;
  const traces = [line([left, ridge], [left * bandwidth, ridge * bandwidth], "solid", memory)];
  const annotations = [label(0.7, 0.7 * bandwidth, memory, { xanchor: "left", yanchor: "top" })];
  // On axes that span many devices, the roofs lie too close for a label each. One lists them from the top.
  const named = [...roofs].sort((a, b) => b[1] - a[1]).map(([name, rate]) => [`${plain(name)} ${formatNumber(rate)}`, rate]);
  for (const [index, [text, rate]] of named.entries()) {
    traces.push(line([rate / bandwidth, right], [rate, rate], ROOF_DASHES[index % ROOF_DASHES.length], text));
  }
  const corner = { xref: "paper", yref: "paper", x: 0.01, y: 1, xanchor: "left", yanchor: "top", align: "left" };
  annotations.push({ ...corner, text: named.map(([text]) => text).join("<br>"), showarrow: false });
  return { traces, annotations };
}
