// The table of every row.

function rowsSection() {
  const number = (title, key, format) => ({ title, key, kind: "number", cell: (row) => format(key(row), row) });
  const inUnit = (unit) => (value, row) => (value ? formatRate(value, unit(row)) : "");
  const remarks = (row) =>
    [
      row.time && row.note,
      row.throttle && `throttled: ${row.throttle}`,
      ...(row.remarks ?? []),
      row.label,
      row.gone && "no longer exists",
      row.olderCommit && `from commit ${row.olderCommit}`,
    ]
      .filter(Boolean)
      .join("; ");
  const columns = [
    { title: "Benchmark", kind: "name", key: (row) => row.of.name, cell: nameAndCommands },
    DEVICES.length > 1 && {
      title: "Device",
      kind: "device",
      key: (row) => row.device.title,
      cell: (row) => [swatch(row.device.index), row.device.title],
    },
    number("Time", (row) => row.time, formatTime),
    number("Rate", (row) => row.rate, inUnit((row) => row.unit)),
    number("Of peak", (row) => row.peak, formatPercent),
    number("Per watt", (row) => row.perWatt, inUnit((row) => `${row.unit}/W`)),
    number("Clock", (row) => row.clock, inUnit(() => "MHz")),
    number("Noise", (row) => row.noise, formatPercent),
    number("Spread", (row) => row.spread, formatPercent),
    DEVICES.length > 1 && {
      ...number("vs baseline", (row) => againstBaseline(row)?.speed, (_, row) => speedMark(againstBaseline(row))),
      always: true,
    },
    {
      title: "Note",
      kind: "note",
      key: (row) => remarks(row) || row.note,
      cell: (row) => [row.time ? null : reason(row), !row.time && remarks(row) ? "; " : null, remarks(row)],
    },
  ];
  const place = new Map(DATA.benchmarks.map((benchmark, index) => [benchmark, index]));
  const statusOf = (row) =>
    row.gone ? "no longer exists" : (row.status ?? (row.note ? "warning" : row.throttle ? "throttled" : "ok"));
  const table = listing({
    name: "rows",
    rows: [...ROWS].sort((a, b) => place.get(a.of) - place.get(b.of)),
    columns: columns.filter(
      (column) => column && (column.always || ROWS.some((row) => (column.key(row) ?? "") !== "")),
    ),
    facets: [
      { title: "Device", key: (row) => row.device.title },
      { title: "Status", key: statusOf },
    ],
    pageSize: 25,
  });
  followSettings(table.refresh);
  const summary =
    "Times are medians. Noise is the variation within a process, and spread the range between processes." +
    (ROWS.some((row) => row.commands) ? " A name opens to show the commands of one run." : "");
  addSection({ title: "All rows", summary }, table.node);
}

function nameAndCommands(row) {
  if (!row.commands) return breakable(row.of.name);
  const line = ([name, count, time, facts]) =>
    element("li", element("b", name), ` ${count} × ${formatTime(time) || "untimed"}`, facts && `; ${facts}`);
  const commands = element("ul.commands", row.commands.map(line));
  return element("details", element("summary", breakable(row.of.name)), commands);
}
