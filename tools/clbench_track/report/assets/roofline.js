// One roofline for each device, from its own measured ceilings.

const COMPUTE_ROOFS = [
  ["fp64", "fp64", "solid"],
  ["fp64_tensor", "fp64 tensor", "dash"],
];
// For each family: its mark in the key, Plotly's name for that, and its colour.
const FAMILY_MARKS = {
  Transpose: ["●", "circle", 3],
  Dgemm: ["■", "square", 6],
  LU: ["◆", "diamond", 5],
  Shuffle: ["►", "triangle-right", 4],
  Pipeline: ["▲", "triangle-up", 7],
};

function rooflineSection() {
  const placed = (device) => device.rows.filter((row) => row.operations);
  const devices = DEVICES.filter((device) => device.ceilings.copy && placed(device).length);
  if (!devices.length) return;
  const panels = devices.map((device) => {
    const plot = chart(() => rooflineFigure(device.ceilings, placed(device)));
    plot.node.style.height = "20rem";
    return devicePanel(device, "", plot.node);
  });
  const families = distinct(devices.flatMap(placed).map((row) => row.of.family));
  const key = families.map((name) =>
    element("span", element("b", { style: seriesStyle(FAMILY_MARKS[name][2]) }, FAMILY_MARKS[name][0]), name),
  );
  const summary =
    "Every kernel, placed by the least memory traffic that its problem allows; the large markers are each variant at its " +
    "best shape. Transpose and Shuffle count one operation for each element. Shuffle works in registers, " +
    "so it lies at the right edge, and Pipeline is bound by the bus.";
  addSection("Roofline", summary, element("p.key", key), element("div.panels.small", panels));
}

function rooflineFigure(ceilings, rows) {
  const intensities = rows.map((row) => row.intensity).filter(Boolean);
  const left = 1 / (1.5 * largest([32, ...intensities.map((intensity) => 1 / intensity)]));
  const right = 3 * Math.max(largest(intensities), 64);
  const roofs = COMPUTE_ROOFS.filter(([key]) => ceilings[key]);
  // Where the tensor cores reach the fp32 rate, one line serves for both.
  if (roofs.every(([key]) => ceilings.fp32 > 1.5 * ceilings[key]) && ceilings.fp32)
    roofs.push(["fp32", "fp32", "dot"]);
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
  const ridge = roofs.length ? largest(roofs.map(([key]) => ceilings[key])) / ceilings.copy : right;
  const memory = `${formatNumber(ceilings.copy)} GB/s`;
  const traces = [line([left, ridge], [left * ceilings.copy, ridge * ceilings.copy], "solid", memory)];
  const annotations = [{ ...label(0.7, 0.7 * ceilings.copy, memory, "top") }];
  for (const [key, name, dash] of roofs) {
    const [rate, text] = [ceilings[key], `${name} ${formatNumber(ceilings[key])}`];
    traces.push(line([rate / ceilings.copy, right], [rate, rate], dash, text));
    annotations.push({
      ...label(rate / ceilings.copy, rate, text, "bottom"),
      xanchor: "right",
      yshift: -5,
      xshift: -4,
    });
  }

  for (const [name, own] of groupBy(rows, (row) => row.of.family)) {
    const [, symbol, index] = FAMILY_MARKS[name];
    const best = new Set(
      [...groupBy(own, (row) => row.of.variant).values()].map((same) => highest(same, (row) => row.rate)),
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
