// The table of every row.

function rowsSection() {
  const number = (title, key, format) => ({ title, key, kind: "number", cell: (row) => format(key(row)) });
  const remarks = (row) =>
    [row.note, row.label, row.olderCommit && `from commit ${row.olderCommit}`].filter(Boolean).join("; ");
  const columns = [
    { title: "Benchmark", kind: "name", key: (row) => row.of.name },
    DEVICES.length > 1 && {
      title: "Device",
      kind: "device",
      key: (row) => row.device.title,
      cell: (row) => [swatch(row.device.index), row.device.title],
    },
    number("Time", (row) => row.time, formatTime),
    { title: "Rate", kind: "number", key: (row) => row.rate, cell: rateText },
    number("Of peak", (row) => row.peak, formatPercent),
    number("Noise", (row) => row.noise, formatPercent),
    number("Spread", (row) => row.spread, formatPercent),
    DEVICES.length > 1 && { ...number("vs baseline", speedOverBaseline, speedMark), always: true },
    { title: "Note", kind: "note", key: remarks, cell: (row) => (row.time ? remarks(row) : reason(row)) },
  ];
  const place = new Map(DATA.benchmarks.map((benchmark, index) => [benchmark, index]));
  const table = listing({
    rows: [...ROWS].sort((a, b) => place.get(a.of) - place.get(b.of)),
    columns: columns.filter(
      (column) => column && (column.always || ROWS.some((row) => (column.key(row) ?? "") !== "")),
    ),
    searchText: (row) => `${row.of.name} ${row.device.title} ${row.note ?? ""}`,
    facets: [
      { title: "Device", key: (row) => row.device.title },
      { title: "Status", key: (row) => row.status ?? (row.note ? "warning" : "ok") },
    ],
    pageSize: 25,
  });
  addEventListener("baselinechange", table.refresh);
  const summary =
    "Times are medians. Noise is the variation within a process, and spread the range between processes.";
  addSection("All rows", summary, null, table.node);
}
