// Benchmarks down and devices across: for the ceilings, and for suites other than clbench.

const MOST_MATRIX_ROWS = 60;

function matrixTable(rows, nameOf) {
  const devices = distinct(rows.map((row) => row.device));
  const kindred = groupBy(rows, ({ of }) => [of.family, of.variant, of.tags].join("/"));
  const inOrder = [...kindred.values()].flatMap((some) =>
    some.sort((a, b) => volumeOf(a.of) - volumeOf(b.of)),
  );
  const groups = [...groupBy(inOrder, (row) => row.of)];
  const size = (row) => row.rate ?? row.time;
  // With one device there is nothing across to compare with, so bars compare down, within a unit.
  const scaleKey = (row) => (devices.length > 1 ? row.of.name : "") + row.unit;
  const longest = new Map([...groupBy(rows, scaleKey)].map(([key, same]) => [key, largest(same.map(size))]));

  function cell(row) {
    if (!row) return element("td.muted", "–");
    if (!row.time) return element("td", reason(row));
    const figure = element("span", rateText(row) || formatTime(row.time), warningMark(row));
    const ratio = element("span.ratio", speedMark(speedOverBaseline(row)));
    return element(
      "td",
      { style: seriesStyle(row.device.index) },
      bar(size(row) / longest.get(scaleKey(row)), figure, ratio),
    );
  }

  const column = { scope: "col", style: `width: ${78 / devices.length}%` }; // equal, or bars would mislead
  const head = devices.map((device) => element("th", column, swatch(device.index), device.title));
  const body = groups.slice(0, MOST_MATRIX_ROWS).map(([benchmark, same]) =>
    element(
      "tr",
      element("th", { scope: "row" }, nameOf(benchmark)),
      devices.map((d) => cell(same.find((row) => row.device === d))),
    ),
  );
  const rest = groups.length - body.length;
  return [
    element(
      "table.matrix.ruled",
      element("thead", element("tr", element("th"), head)),
      element("tbody", body),
    ),
    rest ? element("p", element("small", `${formatCount(rest, "more benchmark")} under All rows.`)) : "",
  ];
}

function matrixSection(family, rows) {
  const panel = element("div.panel.scroll");
  const draw = () =>
    panel.replaceChildren(
      ...matrixTable(rows, ({ variant, shape }) => [variant, " ", element("small", shape)]),
    );
  addEventListener("baselinechange", draw);
  draw();
  addSection(family.name, family.summary, null, panel);
}
