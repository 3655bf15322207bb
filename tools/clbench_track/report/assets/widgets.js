// Small pieces that several sections use.

const SAME_SPEED = 0.02;
const MOST_PANELS_UNFOLDED = 9;

function addSection(title, summary, controls, ...content) {
  const id = `section-${byId("sections").children.length}`;
  const heading = element("div.heading", element("h2", title), element("div.controls", controls));
  const node = element(
    "section",
    { id, "aria-label": title },
    heading,
    element("p.lead", summary),
    ...content,
  );
  const panels = node.querySelector(".panels");
  if (panels?.children.length > MOST_PANELS_UNFOLDED) panels.after(unfoldButton(panels));
  byId("sections").append(node);
  byId("contents").append(element("a", { href: `#${id}` }, title));
}

/** With a cluster's worth of devices, a section starts with its first few panels. */
function unfoldButton(panels) {
  panels.classList.add("folded");
  const button = element("button.unfold", { type: "button" }, "Show every device");
  button.addEventListener("click", () => {
    button.textContent = panels.classList.toggle("folded") ? "Show every device" : "Show fewer";
  });
  return button;
}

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

/** Other suites have no families to pick a best from, so their cards give the geometric mean instead. */
function showOverallRatios() {
  document.querySelectorAll(".card .overall").forEach((node, index) => {
    const logs = DEVICES[index].rows.map(speedOverBaseline).filter(Boolean).map(Math.log);
    const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
    const remark = DEVICES[index] === settings.baseline ? "baseline" : "nothing in common with the baseline";
    const basis = `the baseline's speed: the geometric mean of ${formatCount(logs.length, "benchmark")}`;
    node.replaceChildren(
      logs.length ? speedMark(mean) : "",
      " ",
      element("small", logs.length ? basis : remark),
    );
  });
}
