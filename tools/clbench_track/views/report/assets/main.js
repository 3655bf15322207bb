// Builds the sections and the toolbar.

const VIEWS = { ladder: ladderSection, "heat map": heatMapSection, table: matrixSection, matrix: matrixSection };

function measureSwitch() {
  const buttons = OFFERED_MEASURES.map((key) => {
    const onclick = () => address.set("measure", key === "rate" ? "" : key);
    const button = element("button", { type: "button", onclick }, MEASURES[key]);
    followSettings(() => button.setAttribute("aria-pressed", key === settings.measure));
    return button;
  });
  return element("div.segments", { role: "group", "aria-label": "Measure" }, buttons);
}

if (DEVICES.length > 1) byId("settings").append(baselineMenu.node);
if (OFFERED_MEASURES.length > 1) byId("settings").append(measureSwitch());

listSection("Overview", byId("overview"));
followSettings(showOverview);

const familyOf = new Map(DATA.families.map((family) => [family.name, family]));
const grouped = groupBy(
  ROWS.filter((row) => !row.gone),
  (row) => familyOf.get(row.of.family) ?? null,
);
for (const family of DATA.families) VIEWS[family.view](family, grouped.get(family));
const others = grouped.get(null) ?? [];
const totals = others.filter((row) => row.of.total);
const unplaced = others.filter((row) => !totals.length || !("total" in row.of));
if (totals.length) applicationSection(totals);
if (unplaced.length) genericSection(unplaced);
rooflineSection();
trendSection();
rowsSection();
keepClearOfToolbar();
goToSection();
