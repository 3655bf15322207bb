// Benchmarks down and devices across: for the ceilings, a family of one kernel, and suites other than clbench.

const MOST_MATRIX_ROWS = 60;
const LEAST_SIZES_OF_A_CURVE = 5;

const kindredOf = (rows) => [...groupBy(rows, ({ of }) => [of.family, of.variant, of.tags].join("/")).values()];

function matrixTable(rows, nameOf) {
  const inOrder = kindredOf(rows).flatMap((some) => some.sort((a, b) => volumeOf(a.of) - volumeOf(b.of)));
  const size = (row) => row[measureOf(row)] ?? row.time;
  // With one device there is nothing across to compare with, so bars compare down, within a unit.
  const isAcross = rows.some((row) => row.device !== rows[0].device);
  const scaleKey = (row) => (isAcross ? row.of.name : "") + unitOf(measureOf(row), row.unit);
  const longest = new Map([...groupBy(rows, scaleKey)].map(([key, same]) => [key, largest(same.map(size))]));
  return tableByDevice(inOrder, nameOf, (row) => [size(row) / longest.get(scaleKey(row)), remarksOn(row)]);
}

/** `drawing(row)` gives the share of its room that the bar fills, and anything to put under it. */
function tableByDevice(rows, nameOf, drawing) {
  const present = new Set(rows.map((row) => row.device));
  const devices = DEVICES.filter((device) => present.has(device));
  const groups = [...groupBy(rows, (row) => row.of)];

  function cell(device, row) {
    const about = { style: seriesStyle(device.index), "data-title": devices.length > 1 ? device.title : null };
    if (!row) return element("td.muted", about, "–");
    if (!row.time) return element("td", about, reason(row));
    const figure = element("span", figureText(row), caveatMarks(row));
    const ratio = element("span.ratio", speedMark(againstBaseline(row)));
    const [share, ...under] = drawing(row);
    return element("td", about, bar(share, figure, ratio), under);
  }

  const column = { scope: "col", style: `width: ${78 / devices.length}%` }; // equal, or bars would mislead
  const head = devices.map((device) => element("th", column, swatch(device.index), device.title));
  const shown = groups.slice(0, MOST_MATRIX_ROWS);
  const body = shown.map(([benchmark, same]) =>
    element(
      "tr",
      element("th", { scope: "row" }, nameOf(benchmark)),
      devices.map((device) => cell(device, same.find((row) => row.device === device))),
    ),
  );
  const rest = groups.length - body.length;
  return [
    element(
      "table.matrix.ruled",
      element("thead", element("tr", element("th"), head)),
      element("tbody", body),
    ),
    ...footnotes(shown.flatMap(([, same]) => same)),
    rest ? element("p", element("small", `${formatCount(rest, "more benchmark")} under All rows.`)) : "",
  ];
}

/** A ceiling that ran at many sizes is a curve, on which each level of cache shows as a plateau. */
function curvePanel(rows) {
  const lines = () =>
    [...groupBy(rows, (row) => row.device)].map(([device, own]) => deviceLine(device, own));
  const { family, variant, tags } = rows[0].of;
  const plot = sweepChart([family, variant, tags].filter(Boolean).join("."), lines);
  followSettings(plot.refresh);
  const title = element("h3", [variant, tags, "against size"].filter(Boolean).join(" "));
  return element("div.panel.sweep", element("div.heading", title, element("div.controls", plot.scale)), plot.node);
}

function matrixSection(family, rows) {
  const curves = kindredOf(rows.filter((row) => row.time && row.of.side)).filter(
    (some) => distinct(some.map((row) => row.of.side)).length >= LEAST_SIZES_OF_A_CURVE,
  );
  const drawn = new Set(curves.flat());
  const others = rows.filter((row) => !drawn.has(row));
  const panel = element("div.panel.scroll", { hidden: others.length ? null : "" });
  const nameOf = ({ variant, shape }) => [variant, " ", element("small", shape)];
  followSettings(() => panel.replaceChildren(...matrixTable(others, nameOf)));
  const panels = curves.length ? element("div.panels", curves.map(curvePanel)) : null;
  addSection({ title: family.name, summary: family.summary, rows }, panel, panels);
}
