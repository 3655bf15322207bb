// Builds the sections and the toolbar.

const VIEWS = { ladder: ladderSection, "heat map": heatMapSection, matrix: matrixSection };

function metricSwitch() {
  const buttons = ["Rate", "% of peak"].map((text, index) => {
    const onclick = () => {
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", other === index));
      changeSetting("percent", index === 1);
    };
    return element("button", { type: "button", "aria-pressed": index === 0, onclick }, text);
  });
  return element("div.segments", { role: "group", "aria-label": "What bars and lines show" }, buttons);
}

byId("contents").append(element("a", { href: "#overview" }, "Overview"));
if (DEVICES.length > 1) {
  const choose = (index) => changeSetting("baseline", DEVICES[index]);
  byId("settings").append(
    menu(
      "Baseline",
      DEVICES.map((device) => device.title),
      choose,
      DATA.baseline,
    ),
  );
}
if (DATA.families.length && ROWS.some((row) => row.peak)) byId("settings").append(metricSwitch());

for (const show of [showOverviewRatios, showOverallRatios]) {
  addEventListener("baselinechange", show);
  show();
}

const familyOf = new Map(DATA.families.map((family) => [family.name, family]));
const grouped = groupBy(ROWS, (row) => familyOf.get(row.of.family) ?? null);
for (const family of DATA.families) VIEWS[family.view](family, grouped.get(family));
if (grouped.has(null)) genericSection(grouped.get(null));
rooflineSection();
trendSection();
rowsSection();
