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
  const picker = menu(`${family.name}.shape`, "Shape", ["Each device's largest ladder", ...shapes], draw);
  const at = (own, wanted) => own.filter((row) => row.of.shape === wanted);
  const laddersOf = (own) =>
    showAll
      ? shapes.map((each) => at(own, each)).filter((some) => some.length)
      : [picker.index ? at(own, shapes[picker.index - 1]) : largestLadder(own)];
  const shown = () => [...byDevice.values()].flatMap(laddersOf).flat();

  const sweep = sweepPanel(family, rows, () => shown()[0].of.tags);
  const panels = element("div.panels");
  function draw() {
    const scale = ladderScale(family, shown());
    const ladders = [...byDevice].flatMap(([device, own]) =>
      laddersOf(own).map((some) => ladderPanel(family, device, some, scale)),
    );
    panels.replaceChildren(...ladders, sweep?.node ?? "");
    sweep?.refresh();
  }
  followSettings(draw);
  addSection({ title: family.name, summary: family.summary, controls: !showAll && picker.node, rows }, panels);
}

/** What all the panels of a section share, so that a bar's length means the same in each. */
function ladderScale(family, rows) {
  const metric = metricFor(rows);
  const longest = Math.max(largest(rows.map(metric.value)), metric.full ?? 0);
  const columns = ladderColumns(family).filter(({ value }) => rows.some((row) => value(row) != null));
  return { metric, longest, columns };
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

function ladderPanel(family, device, unordered, { metric, longest, columns }) {
  if (!unordered.length) return devicePanel(device, "", element("p.muted", "Not run at this shape."));
  const place = (row) => family.variants.indexOf(row.of.variant);
  const rows = [...unordered].sort((a, b) => place(a) - place(b));
  const winner = highest(
    rows.filter((row) => row.time && competes(row)),
    (row) => -row.time,
  );

  function rung(row) {
    const kind = row.vendor ? "vendor" : row.library ? "library" : row.emulated ? "emulated" : "";
    const name = element("th", { scope: "row", title: row.of.name }, row.of.variant || family.name);
    if (!row.time) return element("tr", name, element("td", { colspan: columns.length + 1 }, reason(row)));
    const value = metric.value(row);
    const figure =
      value == null
        ? element("small", rateText(row))
        : bar(value / longest, element("span", metric.format(value), caveatMarks(row)));
    const cells = columns.map(({ value, title, kind, cell }) =>
      element(`td.${kind}`, { "data-title": title }, value(row) == null ? null : cell(value(row))),
    );
    return [
      element(`tr.${kind}.${row === winner ? "winner" : ""}`, name, element("td.figure", figure), cells),
      row.remarks && element("tr.remark", element("td"), element("td", { colspan: columns.length + 1 }, remarksOn(row))),
    ];
  }

  const headings = columns.map(({ heading, kind }) => element(`th.${kind}`, { title: heading }, heading));
  const head = element(
    "thead",
    element("tr", element("th", "variant"), element("th", metric.title), headings),
  );
  const table = element("table.ladder", head, element("tbody", rows.map(rung)));
  return devicePanel(
    device,
    [rows[0].of.shape, element("span.unit", ` · ${metric.title}`)],
    element("div.scroll", table),
    footnotes(rows),
  );
}

function ladderColumns(family) {
  const over = (title, value, cell = formatRatio) => ({ value, title, heading: `vs ${title}`, kind: "number", cell });
  const cell = (percent) => bar(percent / 100, formatPercent(percent));
  const speedups = [
    over(family.first, (row) => row.overFirst),
    over(family.library, (row) => row.overLibrary),
    over("vendor", (row) => row.overVendor),
  ];
  return [
    ...(settings.measure === "perWatt" ? [] : speedups), // beside those figures they would read as savings
    { ...over("baseline", againstBaseline, speedMark), kind: "number.versus" },
    ...family.counters.map(([key, title]) => ({ value: (row) => row[key], title, heading: title, kind: "counter", cell })),
  ].filter(({ title }) => title);
}
