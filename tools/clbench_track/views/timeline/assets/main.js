// Builds the panels and wires the toolbar.

const panels = RUNS.map(runPanel);
byId("runs").append(...panels.map((panel) => panel.node));

let frameRequested = false;
let saving = null;
view.onChange = () => {
  clearTimeout(saving); // browsers limit how often a page may change its address
  saving = setTimeout(() => stretches().forEach((stretch) => stretch.save()), 150);
  if (frameRequested) return;
  frameRequested = true;
  requestAnimationFrame(() => {
    frameRequested = false;
    panels.forEach((panel) => panel.redraw());
  });
};

let shownRuns = RUNS;
const stretches = () => distinct(shownRuns.map((run) => run.stretch));
const search = searchBox("filter", "Filter benchmarks", showRuns);
const linked = keepChecked("linked", byId("linked"), showRuns);
const arrows = keepChecked("arrows", byId("arrows"), showArrows);

/** Runs start on one time scale, unless that would leave the shortest too small to read. */
function showRuns() {
  const matches = matcher(search.value);
  for (const { run, node } of panels) node.hidden = !matches(run.title);
  shownRuns = RUNS.filter((run) => matches(run.title));
  byId("nothing").hidden = shownRuns.length > 0;
  const longest = largest(shownRuns.map((run) => run.duration));
  byId("linked").checked = linked() ?? shownRuns.every((run) => 12 * run.duration >= longest);
  const shared = byId("linked").checked ? new Stretch(shownRuns) : null;
  for (const run of shownRuns) run.stretch = shared ?? new Stretch([run]);
}

function showArrows() {
  view.arrows = byId("arrows").checked = arrows() ?? true;
  view.onChange();
}

const forAllPanels = (action) => () => stretches().forEach(action);
byId("zoom-in").addEventListener("click", forAllPanels((stretch) => stretch.zoom(2)));
byId("zoom-out").addEventListener("click", forAllPanels((stretch) => stretch.zoom(0.5)));
byId("fit").addEventListener("click", forAllPanels((stretch) => stretch.fit()));
byId("fit-queued").addEventListener("click", forAllPanels((stretch) => stretch.fit(stretch.earliest)));
byId("search").append(search);
addEventListener("popstate", forAllPanels((stretch) => stretch.restore()));
addEventListener("themechange", view.onChange);
new ResizeObserver(view.onChange).observe(byId("runs"));
showRuns();
showArrows();
