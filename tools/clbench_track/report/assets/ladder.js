// A family's variants as bars on each device, with their speed-ups.

function ladderSection(family, rows) {
  const byDevice = groupBy(rows, (row) => row.device);
  const inOrder = (a, b) => a.tags.localeCompare(b.tags) || volumeOf(a) - volumeOf(b);
  const shapes = distinct(
    rows
      .map((row) => row.of)
      .sort(inOrder)
      .map((benchmark) => benchmark.shape),
  );
  const showAll = shapes.length <= 2;
  let shape = null;
  const at = (own, wanted) => own.filter((row) => row.of.shape === wanted);
  const laddersOf = (own) =>
    showAll ? shapes.map((each) => at(own, each)) : [shape == null ? largestLadder(own) : at(own, shape)];
  const tags = () => [...byDevice.values()].flatMap(laddersOf).flat()[0].of.tags;

  const sweep = sweepPanel(family, rows, tags);
  const panels = element("div.panels");
  function draw() {
    const ladders = [...byDevice].flatMap(([device, own]) =>
      laddersOf(own).map((some) => ladderPanel(family, device, some)),
    );
    panels.replaceChildren(...ladders, sweep?.node ?? "");
    sweep?.refresh();
  }
  const choose = (index) => {
    shape = shapes[index - 1];
    draw();
  };
  addEventListener("percentchange", draw);
  draw();
  const picker = !showAll && menu("Shape", ["Each device's largest ladder", ...shapes], choose);
  addSection(family.name, family.summary, picker, panels);
}

/** The rows of the largest shape, a square one if possible, that lacks at most one of the variants. */
function largestLadder(rows) {
  const shapes = [...groupBy(rows, (row) => row.of.shape).values()];
  const rungs = (same) => same.filter((row) => row.time && !row.vendor).length;
  const most = largest(shapes.map(rungs));
  const full = shapes.filter((same) => rungs(same) >= (most > 2 ? most - 1 : most));
  const square = full.filter(([row]) => row.of.side);
  return highest(square.length ? square : full, ([row]) => volumeOf(row.of));
}

function ladderPanel(family, device, unordered) {
  if (!unordered.length) return devicePanel(device, "", element("p.muted", "Not run at this shape."));
  const place = (row) => family.variants.indexOf(row.of.variant);
  const rows = [...unordered].sort((a, b) => place(a) - place(b));
  const metric = metricFor(rows);
  const longest = Math.max(largest(rows.map(metric.value)), metric.full ?? 0);
  const winner = highest(
    rows.filter((row) => row.time && !row.vendor),
    (row) => -row.time,
  );
  const columns = ladderColumns(family).filter(({ key }) => rows.some((row) => row[key] != null));

  function rung(row) {
    const kind = row.vendor ? "vendor" : row.library ? "library" : "";
    const name = element("th", { scope: "row", title: row.of.name }, row.of.variant || family.name);
    if (!row.time) return element("tr", name, element("td", { colspan: columns.length + 1 }, reason(row)));
    const value = metric.value(row);
    const figure =
      value == null
        ? element("small", rateText(row))
        : bar(value / longest, element("span", metric.format(value), warningMark(row)));
    const cells = columns.map(({ key, title, kind, cell }) =>
      element(`td.${kind}`, { "data-title": title }, row[key] == null ? null : cell(row[key])),
    );
    return element(`tr.${kind}.${row === winner ? "winner" : ""}`, name, element("td.figure", figure), cells);
  }

  const headings = columns.map(({ heading, kind }) => element(`th.${kind}`, heading));
  const head = element(
    "thead",
    element("tr", element("th", "variant"), element("th", metric.title), headings),
  );
  const table = element("table.ladder", head, element("tbody", rows.map(rung)));
  const warnings = distinct(rows.filter((row) => row.time && row.note).map((row) => row.note));
  const notes = warnings.map((warning) => element("p", element("small", `* ${warning}`)));
  return devicePanel(
    device,
    [rows[0].of.shape, element("span.unit", ` · ${metric.title}`)],
    element("div.scroll", table),
    notes,
  );
}

function ladderColumns(family) {
  const over = (key, title) => ({ key, title, heading: `vs ${title}`, kind: "number", cell: formatRatio });
  const cell = (percent) => bar(percent / 100, formatPercent(percent));
  return [
    over("overFirst", family.first),
    over("overLibrary", family.library),
    over("overVendor", "vendor"),
    ...family.counters.map(([key, title]) => ({ key, title, heading: title, kind: "counter", cell })),
  ].filter(({ title }) => title);
}
