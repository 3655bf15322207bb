// One benchmark at a time over commits, with the lasting steps that were detected.

const stepChange = (step) => step.after / step.before - 1;

function trendSection() {
  if (!DATA.trends.length) return;
  const steps = DATA.trends.flatMap((trend) => trend.steps.map((step) => ({ ...step, trend })));
  const stepped = groupBy(steps, (step) => step.name);
  const names = distinct([
    ...stepped.keys(),
    ...DATA.trends.flatMap((trend) => trend.benchmarks.map(([name]) => name)),
  ]);
  let name = names[0];

  const panels = DATA.trends.map((trend) => {
    const times = new Map(trend.benchmarks);
    const plot = chart(() =>
      trendFigure(
        trend,
        times.get(name),
        trend.steps.filter((step) => step.name === name),
      ),
    );
    const node = element("div.panel", element("h3", trend.title), plot.node);
    const refresh = () => {
      node.hidden = !times.has(name);
      plot.refresh();
    };
    return { node, refresh };
  });
  const titles = names.map((text) =>
    stepped.has(text) ? `${text} (${formatCount(stepped.get(text).length, "step")})` : text,
  );
  const picker = menu("Benchmark", titles, choose);
  function choose(index) {
    name = names[index];
    picker.querySelector("select").selectedIndex = index;
    panels.forEach((panel) => panel.refresh());
  }
  choose(0);

  const found = steps.length
    ? `${formatCount(steps.length, "lasting step")} found.`
    : "No lasting step was found.";
  const table = steps.length ? stepListing(steps, (step) => choose(names.indexOf(step.name))).node : null;
  addSection(
    "Trends",
    `Time over commits; lower is better. ${found}`,
    picker,
    element(
      "div.panels",
      panels.map((p) => p.node),
    ),
    table,
  );
}

function stepListing(rows, onPick) {
  const link = (step) => element("button.link", { type: "button", onclick: () => onPick(step) }, step.name);
  const change = (step) =>
    element(stepChange(step) > 0 ? "span.bad" : "span.good", formatChange(stepChange(step)));
  const columns = [
    { title: "Benchmark", kind: "name", key: (step) => step.name, cell: link },
    { title: "Device", kind: "device", key: (step) => step.trend.title },
    { title: "First commit", key: (step) => step.at, cell: (step) => step.trend.commits[step.at] },
    { title: "Time", kind: "number", key: stepChange, cell: change },
    { title: "What differs", kind: "note", key: (step) => step.differences },
  ];
  return listing({ rows, columns, searchText: (step) => `${step.name} ${step.trend.title}`, pageSize: 10 });
}

function trendFigure(trend, times, steps) {
  const [scale, unit] = timeUnit(largest(times));
  const points = times
    .map(
      (time, x) =>
        time && { x, y: time / scale, hover: hoverLines(trend.commits[x], trend.dates[x], formatTime(time)) },
    )
    .filter(Boolean);
  const trace = lineTrace(0, "", points);
  trace.marker.size = points.length > 40 ? 4 : 7;
  const colour = (step) => themeColour(stepChange(step) > 0 ? "bad" : "good");
  const shapes = steps.map((step) => ({
    type: "line",
    x0: step.at - 0.5,
    x1: step.at - 0.5,
    yref: "paper",
    y0: 0,
    y1: 1,
    line: { color: colour(step), width: 1.5, dash: "dash" },
  }));
  const annotations = steps.map((step, index) => ({
    x: step.at - 0.5,
    xanchor: "left",
    yref: "paper",
    y: 0.02 + 0.09 * (index % 3),
    showarrow: false,
    text: `${formatChange(stepChange(step))} ${stepChange(step) > 0 ? "slower" : "faster"}`,
    font: { color: colour(step) },
  }));
  const tickvals = [...trend.commits.keys()].filter((x) => x % Math.ceil(times.length / 6) === 0);
  const xaxis = axis("commit", {
    tickvals,
    ticktext: tickvals.map((x) => plain(trend.commits[x])),
    zeroline: false,
    showgrid: false,
  });
  return {
    traces: [trace],
    layout: {
      shapes,
      annotations,
      xaxis,
      yaxis: axis(`time, ${unit}`, { range: [0, (1.1 * largest(times)) / scale] }),
    },
  };
}
