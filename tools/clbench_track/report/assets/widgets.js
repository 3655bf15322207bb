// Small pieces that several sections use.

const SAME_SPEED = 0.02;

function addSection(title, summary, controls, ...content) {
  const id = `section-${byId("sections").children.length}`;
  const heading = element("div.heading", element("h2", title), element("div.controls", controls));
  const node = element("section", { id, "aria-label": title }, heading, element("p.lead", summary), ...content);
  byId("sections").append(node);
  byId("contents").append(element("a", { href: `#${id}` }, title));
}

function devicePanel(device, remark, ...content) {
  const heading = element("div.heading", element("h3", swatch(device.index), device.title), element("small", remark));
  return element("div.panel", { style: seriesStyle(device.index) }, heading, ...content);
}

const bar = (share, ...label) => element("div.bar", element("i", { style: `--share: ${Math.min(share, 1)}` }), ...label);

/** Why a row has no figure. */
const reason = (row) => element(`span.reason.${row.status === "failed" ? "bad" : "muted"}`, `${row.status}: ${row.note}`);

const warningMark = (row) => (row.note ? element("span.bad", { title: row.note }, "*") : null);

function speedMark(speed) {
  if (speed == null) return null;
  if (Math.abs(speed - 1) < SAME_SPEED) return element("span.muted", formatRatio(speed));
  return element(speed > 1 ? "span.good" : "span.bad", `${speed > 1 ? "▲" : "▼"} ${formatRatio(speed)}`);
}

/** Fills in the overview's ratios. One taken at another shape than the figure above it says so. */
function showOverviewRatios() {
  const contests = DATA.families.filter((family) => family.view !== "matrix");
  for (const node of document.querySelectorAll("#best .ratio")) {
    const { device, contest, shape } = node.dataset;
    const [speed, at] = contests[contest].ratios[device][settings.baseline.index] ?? [];
    const remark = DEVICES[device] === settings.baseline ? "baseline" : speed ? null : "no shape in common";
    node.hidden = DEVICES.length < 2;
    if (remark) node.replaceChildren(element("small", remark));
    else node.replaceChildren(speedMark(speed), " ", element("small", at === shape ? "" : `at ${at}`));
  }
}
