// One benchmark at a time over commits, with its steps, creeps and failures.

const COMMIT_LABEL_PIXELS = 95;

const stillFails = (event) => event.kind === "failure" && event.mended == null;

function eventText(event) {
  if (event.kind === "failure") {
    return `${stillFails(event) ? "failing for" : "failed for"} ${formatCount(event.failed.length, "commit")}`;
  }
  const change = `${formatChange(event.change)} ${event.change > 0 ? "slower" : "faster"}`;
  return event.kind === "creep" ? `${change}, creeping` : change;
}

const eventColour = (event) => (event.change < 0 ? "good" : "bad");

function trendSection() {
  if (!DATA.trends.length) return;
  const events = DATA.trends
    .flatMap((trend) => trend.events.map((event) => ({ ...event, trend })))
    .sort((a, b) => stillFails(b) - stillFails(a));
  const names = distinct([
    ...events.map((event) => event.name),
    ...DATA.trends.flatMap((trend) => trend.benchmarks.map(([name]) => name)),
  ]);
  const picker = menu("trend", "Benchmark", names, draw);
  const panels = DATA.trends.map((trend) => trendPanel(trend, () => names[picker.index]));
  function draw() {
    panels.forEach((panel) => panel.refresh());
  }
  followSettings(draw);

  const counted = (test, noun) => events.some(test) && formatCount(events.filter(test).length, noun);
  const found = [
    counted((event) => event.kind === "step", "lasting step"),
    counted((event) => event.kind === "creep", "slow creep"),
    counted((event) => event.kind === "failure", "failure"),
  ].filter(Boolean);
  const summary = `Each benchmark over commits. Found: ${found.join(", ") || "no lasting step and no failure"}.`;
  addSection(
    { title: "Trends", summary, controls: picker.node },
    element(
      "div.panels",
      panels.map((panel) => panel.node),
    ),
    events.length ? eventListing(events, (event) => picker.choose(names.indexOf(event.name))).node : null,
  );
}

function trendPanel(trend, chosenName) {
  const times = new Map(trend.benchmarks);
  const latest = () => DEVICES[trend.device]?.rows.find((row) => row.of.name === chosenName());
  const events = () => trend.events.filter((event) => event.name === chosenName());
  const plot = chart(() => trendFigure(trend, times.get(chosenName()), events(), latest(), plot.node.clientWidth));
  const state = element("small");
  const refresh = () => {
    const [row, failure] = [latest(), events().find(stillFails)];
    const figure = row?.time && !row.gone && [`latest: ${figureText(row)} `, speedMark(againstBaseline(row))];
    const fails = failure && element("b.bad", `✕ fails since ${trend.commits[failure.at]}`);
    state.replaceChildren(element("span", fails || figure || (row?.gone ? "no longer exists" : "")));
    node.hidden = !times.has(chosenName());
    plot.refresh();
  };
  const node = element("div.panel", element("div.heading", element("h3", trend.title), state), plot.node);
  return { node, refresh };
}

function eventListing(rows, onPick) {
  const link = (event) => element("button.link", { type: "button", onclick: () => onPick(event) }, event.name);
  const commit = (title, key) => ({
    title,
    kind: "commit",
    key: (event) => event[key],
    cell: ({ trend, kind, from, [key]: x }) =>
      (kind === "creep" && key === "at" ? `${trend.commits[from + 1]} … ` : "") + (trend.commits[x] ?? ""),
  });
  const columns = [
    { title: "Benchmark", kind: "name", key: (event) => event.name, cell: link },
    { title: "Device", kind: "device", key: (event) => event.trend.title },
    {
      title: "What happened",
      kind: "bare",
      key: (event) => event.change ?? Number.MAX_VALUE,
      cell: (event) => element(`span.${eventColour(event)}`, eventText(event)),
    },
    commit(rows.some((event) => event.change < 0) ? "Last before" : "Last good", "from"),
    commit(rows.some((event) => event.change < 0) ? "First after" : "First bad", "at"),
    rows.some((event) => event.mended != null) && commit("Mended", "mended"),
    { title: "What differs, or the error", kind: "note", key: (event) => event.note },
  ];
  return listing({ name: "trends", rows, columns: columns.filter(Boolean), pageSize: 10 });
}

/** A percent of peak is of today's ceiling, so that it moves just as the time does. */
function trendScale(times, latest) {
  if (settings.measure === "peak" && latest?.peak) {
    return { title: "% of peak; higher is better", of: (time) => (latest.peak * latest.time) / time };
  }
  const [scale, unit] = timeUnit(largest(times));
  return { title: `time, ${unit}; lower is better`, of: (time) => time / scale };
}

function trendFigure(trend, times, events, latest, width) {
  const scale = trendScale(times, latest);
  const hover = (x, text) => hoverLines(trend.commits[x], trend.dates[x], text);
  const errors = new Map(events.flatMap((event) => (event.failed ?? []).map((x) => [x, event.note])));
  // A failure breaks the line; a commit that merely did not run the benchmark does not.
  const points = [...times.keys()]
    .filter((x) => times[x] || errors.has(x))
    .map((x) => ({ x, y: times[x] && scale.of(times[x]), hover: hover(x, formatTime(times[x])) }));
  const top = 1.3 * largest(points.map((point) => point.y)) || 1;
  const trace = lineTrace(trend.device ?? 0, "", points);
  trace.marker.size = points.length > 40 ? 4 : 7;
  const crosses = [...errors].map(([x, note]) => ({ x, y: top / 20, hover: hover(x, `failed: ${note}`) }));
  const failures = {
    ...lineTrace(0, "", crosses),
    mode: "markers",
    marker: { symbol: "x", size: 9, color: themeColour("bad") },
  };

  const gap = (times.length * COMMIT_LABEL_PIXELS) / Math.max(width - 60, 1);
  const tickvals = [];
  for (const x of [...events.map((event) => event.at), times.length - 1, ...times.keys()]) {
    if (tickvals.every((other) => Math.abs(other - x) >= gap)) tickvals.push(x);
  }
  const xaxis = axis("commit", {
    range: [-0.5, times.length - 0.5],
    tickvals,
    ticktext: tickvals.map((x) => plain(trend.commits[x])),
    ticks: "outside",
    tickangle: 0,
    zeroline: false,
    showgrid: false,
  });
  return {
    traces: [trace, failures],
    layout: {
      shapes: events.map(eventShape),
      annotations: events.map((event, index) => eventLabel(trend, event, index)),
      xaxis,
      yaxis: axis(scale.title, { range: [0, top] }),
    },
  };
}

/** A step is a line between its two commits. A creep or a failure is a band over all of its own. */
function eventShape(event) {
  const color = themeColour(eventColour(event));
  const tall = { yref: "paper", y0: 0, y1: 1 };
  if (event.kind === "step") {
    const x = (event.from + event.at) / 2;
    return { ...tall, type: "line", x0: x, x1: x, line: { color, width: 1.5, dash: "dash" } };
  }
  const [x0, x1] = event.failed ? [event.at - 0.5, event.failed.at(-1) + 0.5] : [event.from, event.at];
  return { ...tall, type: "rect", x0, x1, layer: "below", fillcolor: color, opacity: 0.1, line: { width: 0 } };
}

function eventLabel(trend, event, index) {
  const { x0, x1 } = eventShape(event);
  const leftwards = x0 > trend.commits.length / 2;
  const commits = [event.from, event.at].filter((x) => x != null).map((x) => trend.commits[x]);
  return {
    x: leftwards ? x1 : x0,
    xanchor: leftwards ? "right" : "left",
    align: leftwards ? "right" : "left",
    yref: "paper",
    y: [1, 0.12, 0.28][index % 3],
    yanchor: index % 3 ? "bottom" : "top",
    showarrow: false,
    text: hoverLines(eventText(event), commits.join(" → ")),
    font: { color: themeColour(eventColour(event)) },
  };
}
