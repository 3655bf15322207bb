// One run's panel: its summary, its canvas, and a table of where the time went.

function runPanel(run) {
  const canvas = element("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": `Timeline of ${run.title}. Plus and minus zoom, left and right pan, up and down select a command.`,
    style: `height: ${laneTop(run.lanes.length)}px`,
  });
  const crowded = element("span.crowded", { hidden: "" }, "Zoom in to see the arrows.");
  const stretch = element("span.stretch");
  const kinds = distinct(run.commands.map((command) => command.kind))
    .sort((a, b) => a - b)
    .slice(0, 2 * SERIES_COLOURS);
  const key = kinds.map((kind) => element("span", swatch(kind), DATA.kinds[kind]));
  const node = element(
    "section.panel.run",
    element("div.heading", element("h2", breakable(run.title)), summaryOf(run)),
    canvas,
    element("p.key.muted", key, crowded, stretch),
    totalsTable(run),
  );

  let hovered = null;
  const redraw = whenVisible(node, () => {
    if (!canvas.clientWidth) return;
    const painter = new Painter(canvas, run);
    crowded.hidden = painter.paint(hovered);
    stretch.textContent = `In view: ${formatTime(painter.from)} to ${formatTime(painter.to)}`;
  });
  listen(canvas, run, (command) => {
    if (command === hovered) return;
    hovered = command;
    redraw();
  });
  return { run, node, redraw };
}

function summaryOf(run) {
  const share = (time) => formatPercent((100 * time) / (run.duration || 1));
  const fact = (value, name, title) => element("span", { title }, element("b", value), ` ${name}`);
  const extra = run.median ? " in one extra run" : "";
  return element(
    "p.facts",
    fact(formatTime(run.duration), `for ${formatCount(run.commands.length, "command")}${extra}`),
    run.median && fact(formatTime(run.median), "the row's median", "Of the timed runs, which do not include this one"),
    fact(share(run.overlapped), "overlap", "Time with two or more commands running"),
    fact(share(run.duration - run.busy), "idle", "Time with no command running"),
    fact(share(run.criticalBusy), "critical path", "Time that commands on the critical path were running"),
  );
}

function totalsTable(run) {
  const time = (title, key) => ({ title, key, kind: "number", cell: (total) => formatTime(key(total)) });
  const columns = [
    {
      title: "Command",
      kind: "name",
      key: (total) => total.name,
      cell: (total) => [swatch(total.kind), total.name],
    },
    { title: "Count", kind: "number", key: (total) => total.count },
    time("Total", (total) => total.time),
    time("Mean", (total) => total.time / total.count),
    time("On the critical path", (total) => total.critical),
  ];
  const details = element("details", element("summary", "Time by command"));
  const fill = () =>
    details.append(listing({ name: `commands${RUNS.indexOf(run)}`, rows: totalsOf(run), columns }).node);
  details.addEventListener("toggle", fill, { once: true });
  return details;
}
