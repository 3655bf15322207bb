// Builds the panels and wires the toolbar.

const panels = RUNS.map(runPanel);
byId("runs").append(...panels.map((panel) => panel.node));

let frameRequested = false;
view.onChange = () => {
  if (frameRequested) return;
  frameRequested = true;
  requestAnimationFrame(() => {
    frameRequested = false;
    panels.forEach((panel) => panel.redraw());
  });
};

let shownRuns = RUNS;

function linkRuns() {
  const shared = byId("linked").checked ? new Stretch(shownRuns) : null;
  for (const run of shownRuns) run.stretch = shared ?? new Stretch([run]);
}

/** Runs start on one time scale, unless that would leave the shortest too small to read. */
function showRuns(runs) {
  const longest = largest(runs.map((run) => run.duration));
  shownRuns = runs;
  byId("linked").checked = runs.every((run) => 12 * run.duration >= longest);
  byId("nothing").hidden = runs.length > 0;
  linkRuns();
}

const forAllPanels = (action) => () => distinct(shownRuns.map((run) => run.stretch)).forEach(action);

byId("zoom-in").addEventListener("click", forAllPanels((stretch) => stretch.zoom(2)));
byId("zoom-out").addEventListener("click", forAllPanels((stretch) => stretch.zoom(0.5)));
byId("fit").addEventListener("click", forAllPanels((stretch) => stretch.fit()));
byId("fit-queued").addEventListener("click", forAllPanels((stretch) => stretch.fit(stretch.earliest)));
byId("linked").addEventListener("change", linkRuns);
byId("arrows").addEventListener("change", ({ target }) => {
  view.arrows = target.checked;
  view.onChange();
});
byId("search").addEventListener("input", ({ target }) => {
  const matches = matcher(target.value);
  for (const { run, node } of panels) node.hidden = !matches(run.title);
  showRuns(RUNS.filter((run) => matches(run.title)));
});
addEventListener("themechange", view.onChange);
new ResizeObserver(view.onChange).observe(byId("runs"));
showRuns(RUNS);
