// Each section's verdicts as a table, with the change and its interval drawn beside the figures.

const VERDICT_MARKS = { failed: "✕", slower: "▼", faster: "▲", inconclusive: "?", same: "=" };

/** Changes are drawn on a log scale, so that half the time and twice the time are equally far out. */
function intervalDrawer(rows) {
  const reach = (change) => Math.abs(Math.log1p(change ?? 0));
  const furthest = largest(rows.flatMap((row) => [1.3 * reach(row.change), 2 * reach(row.threshold)]));
  const limit = Math.min(furthest, Math.log(4)) || 1;
  const at = (change) => `${50 + 50 * Math.max(-1, Math.min(1, Math.log1p(change) / limit))}%`;
  const mark = (kind, from, to) => element(`i.${kind}`, { style: `--from: ${at(from)}; --to: ${at(to)}` });
  return (row) =>
    row.change == null
      ? null
      : element(
          `div.interval.${row.verdict}`,
          mark("band", -row.threshold, row.threshold),
          mark("zero", 0, 0),
          row.low != null && mark("range", row.low, row.high ?? Infinity),
          mark("point", row.change, row.change),
        );
}

function verdictListing(rows, name) {
  const verdict = (row) => [
    element(`span.verdict.${row.verdict}`, `${VERDICT_MARKS[row.verdict] ?? "·"} ${row.word}`),
    row.exemption ? element("small", { title: row.exemption }, "not gated") : null,
  ];
  const interval = (row) =>
    row.low == null ? "" : `${formatChange(row.low)} to ${formatChange(row.high) || "∞"}`;
  const withSmall = (text, small) => [text, small ? element("small", small) : null];
  const side = (title, key) => ({
    title,
    kind: "number",
    key: (row) => row[key],
    cell: (row) => withSmall(row[`${key}Text`], row[`${key}Rate`]),
  });
  const columns = [
    {
      title: "Benchmark",
      kind: "name",
      key: (row) => row.name,
      cell: (row) => withSmall(breakable(row.name), row.remarks.join("; ")),
    },
    { title: "Verdict", kind: "bare", key: (row) => row.rank, cell: verdict },
    {
      title: "Change",
      kind: "number",
      key: (row) => row.change,
      cell: (row) => withSmall(formatChange(row.change), interval(row)),
    },
    { title: "Interval and threshold", kind: "note", key: (row) => row.low, cell: intervalDrawer(rows) },
    side("Base", "base"),
    side("New", "new"),
  ];
  const facets = [
    { title: "Verdict", key: (row) => row.word },
    { title: "Gate", key: (row) => (row.exemption ? "not gated" : "gated") },
  ];
  const kindOf = (row) => (row.exemption ? "ungated" : "");
  return listing({ name, rows, columns, facets, kindOf, pageSize: 100 });
}

document
  .querySelectorAll(".judgements")
  .forEach((node, index) => node.append(verdictListing(DATA[index], `table${index + 1}`).node));
