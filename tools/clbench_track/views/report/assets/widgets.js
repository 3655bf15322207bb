// Small pieces that several sections use.

function devicePanel(device, remark, ...content) {
  const heading = element(
    "div.heading",
    element("h3", swatch(device.index), device.title),
    element("small", remark),
  );
  return element("div.panel", { style: seriesStyle(device.index) }, heading, ...content);
}

const bar = (share, ...label) =>
  element("div.bar", element("i", { style: `--share: ${Math.min(share, 1)}` }), ...label);

/** Why a row has no figure. */
const reason = (row) =>
  element(`span.reason.${row.status === "failed" ? "bad" : "muted"}`, `${row.status}: ${row.note}`);

/** What to know about a row's figure, as [mark, text]. */
const caveats = (row) =>
  [row.note && ["*", row.note], row.throttle && ["†", `throttled: ${row.throttle}`]].filter(Boolean);

/** What a figure means, such as that it is emulated, or what bounds an estimate. */
const remarksOn = (row) => row.remarks && element("small", row.remarks.join("; "));

const caveatMarks = (row) => caveats(row).map(([mark, title]) => element("span.bad", { title }, mark));

/** The texts behind the marks of these rows. */
const footnotes = (rows) =>
  distinct(rows.filter((row) => row.time).flatMap((row) => caveats(row).map((pair) => pair.join(" ")))).map(
    (text) => element("p", element("small", text)),
  );

const speedText = ({ speed, tie }) => `${tie ? "≈" : speed > 1 ? "▲" : "▼"} ${formatRatio(speed)}`;

/** `pair` is from `comparison`. A tie may be put in words. */
function speedMark(pair, tieText = null) {
  if (!pair) return null;
  if (!pair.tie) return element(pair.speed > 1 ? "span.good" : "span.bad", speedText(pair));
  return element("span.muted", { title: `${formatRatio(pair.speed)}, within the noise` }, tieText ?? speedText(pair));
}
