// Rate against size.

/** A device's line, which is heavier for the baseline. */
function deviceLine(device, rows) {
  const heavy = DEVICES.length > 1 && device === settings.baseline;
  return { name: device.title, index: device.index, rows, heavy };
}

/**
 * `lines()` gives [{name, index, rows, dash?, heavy?}], whose rows have a `side`. The address keeps its scale
 * under a key that starts with `name`. Returns {node, refresh, scale}.
 */
function sweepChart(name, lines) {
  const toggle = element("input", { type: "checkbox" });
  const logarithmic = keepChecked(`${name}.log`, toggle, () => plot.refresh());
  const legend = element("p.key.legend"); // Plotly's own would take its room from the curves
  const plot = chart(() => {
    const chosen = lines().filter((line) => line.rows.length);
    const rows = chosen.flatMap((line) => line.rows);
    const metric = metricFor(rows);
    const pointsOf = (line) =>
      line.rows
        .filter(metric.value)
        .map((row) => ({ x: row.of.side, y: metric.value(row), hover: rowHover(row) }))
        .sort((a, b) => a.x - b.x);
    const keys = rows[0]?.of.sizes.map(([key]) => key || "argument").join(" = ") ?? "size";
    const ticks = spacedTicks(rows.map((row) => row.of.side));
    const format = keys === "bytes" ? formatBytes : formatSize;
    legend.replaceChildren(...chosen.filter((line) => line.name).map(legendEntry));
    toggle.checked = logarithmic() ?? (!metric.full && spansDecades(rows.map(metric.value)));
    return {
      traces: chosen
        .map((line) => lineTrace(line.index, line.name, pointsOf(line), line.dash, line.heavy))
        .filter((t) => t.x.length),
      layout: {
        showlegend: false,
        xaxis: axis(keys, { type: "log", tickvals: ticks, ticktext: ticks.map(format) }),
        yaxis: valueAxis(metric.title, toggle.checked),
      },
    };
  });
  return { ...plot, node: element("div", legend, plot.node), scale: element("label", toggle, "log") };
}

function legendEntry({ name, index, dash = "solid" }) {
  const mark = [...(dash === "solid" ? "●■◆▲▼⬟★" : "○□◇△▽⬠☆")].at(index % SYMBOLS.length);
  return element("span", { style: index < 0 ? null : seriesStyle(index) }, element("b", mark), name);
}

const spansDecades = (values) => largest(values) * largest(values.map((value) => value && 1 / value)) > 100;

const formatSize = (size) => (size < 1e5 ? `${size}` : size.toLocaleString("en-US", { notation: "compact" }));

function formatBytes(size) {
  const power = [3, 2, 1].find((n) => size % 1024 ** n === 0);
  return power ? `${size / 1024 ** power} ${"KMG"[power - 1]}iB` : formatSize(size);
}

/** The measured sizes, from the largest down, less those whose labels would touch. */
function spacedTicks(sizes) {
  const descending = distinct(sizes).sort((a, b) => b - a);
  const gap = (descending[0] / descending.at(-1)) ** (1 / 8);
  const ticks = [];
  for (const size of descending) if (!ticks.length || ticks.at(-1) / size >= gap) ticks.push(size);
  return ticks;
}

/** A family's panel, or null where nothing ran at two sizes. `tags()` picks the type or the layout. */
function sweepPanel(family, rows, tags) {
  const square = rows.filter((row) => row.time && row.of.side);
  if (distinct(square.map((row) => row.of.side)).length < 2) return null;
  const on = (device, test) =>
    square.filter((row) => row.device === device && row.of.tags === tags() && test(row));
  const bestAtEachSize = (some) =>
    [...groupBy(some, (row) => row.of.side).values()].map((same) => highest(same, (row) => -row.time));
  const devices = distinct(square.map((row) => row.device));
  const variants = family.variants.filter((variant) => square.some((row) => row.of.variant === variant));

  const best = () =>
    devices.flatMap((device) => [
      deviceLine(device, bestAtEachSize(on(device, competes))),
      { index: device.index, name: "", dash: "dot", rows: bestAtEachSize(on(device, (row) => row.vendor)) },
    ]);
  const ofDevice = (device) => () => {
    const lines = variants.map((name, index) => {
      const own = on(device, (row) => row.of.variant === name);
      return { name, index, rows: own, dash: own[0]?.vendor ? "dot" : "solid" };
    });
    const rival = device === settings.baseline ? [] : on(settings.baseline, competes);
    return [...lines, { name: "the baseline's best", index: -1, dash: "dash", rows: bestAtEachSize(rival) }];
  };
  const ofVariant = (variant) => () =>
    devices.map((device) => deviceLine(device, on(device, (row) => row.of.variant === variant)));
  const options = devices.map((device) => [`Every variant on ${device.title}`, ofDevice(device)]);
  if (devices.length > 1) {
    options.unshift(["Best variant on each device", best]);
    options.push(...variants.map((variant) => [`${variant} on each device`, ofVariant(variant)]));
  }

  const titles = options.map(([text]) => text);
  const picker = menu(`${family.name}.show`, "Show", titles, () => refresh());
  const lines = () => options[picker.index][1]();
  const plot = sweepChart(family.name, lines);
  const remark = element("small");
  const refresh = () => {
    const dotted = lines().some((line) => !line.name && line.rows.length);
    remark.textContent = [tags(), dotted && "dotted: the vendor's library"].filter(Boolean).join(" · ");
    plot.refresh();
  };
  const controls = element("div.controls", picker.node, plot.scale);
  const heading = element("div.heading", element("h3", "Against size ", remark), controls);
  return { node: element("div.panel.sweep", heading, plot.node), refresh };
}
