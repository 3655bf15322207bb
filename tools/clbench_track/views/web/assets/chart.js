// Plotly charts that follow the theme, and are drawn only once they come near the screen.

let plotlyLoading = null;

function loadPlotly() {
  plotlyLoading ??= (async () => {
    const text = atob(byId("plotly").textContent);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    document.head.append(element("script", await new Response(stream).text()));
  })();
  return plotlyLoading;
}

/** Plotly reads a subset of HTML in every label, so text from result files passes through here. */
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const hoverLines = (...lines) => lines.filter(Boolean).map(plain).join("<br>");

const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star"];

/** A line whose marker differs with its colour, so that neither has to be told apart alone. Index -1 is grey. */
function lineTrace(index, name, points, dash = "solid", heavy = false) {
  return {
    name: plain(name),
    showlegend: name !== "",
    legendgroup: `${index}`,
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    hovertext: points.map((point) => point.hover),
    hoverinfo: "text",
    mode: "lines+markers",
    cliponaxis: false,
    line: { color: index < 0 ? themeColour("muted") : seriesColour(index), width: heavy ? 4 : 2, dash },
    marker: { symbol: SYMBOLS.at(index % SYMBOLS.length) + (dash === "solid" ? "" : "-open"), size: 7 },
  };
}

function axis(title, settings = {}) {
  const line = themeColour("line");
  const style = { gridcolor: themeColour("track"), linecolor: line, zerolinecolor: line, automargin: true };
  return { title: { text: plain(title), standoff: 8 }, fixedrange: true, ...style, ...settings };
}

/** An axis that is logarithmic or else starts at zero. */
function valueAxis(title, logarithmic) {
  const scale = logarithmic ? { type: "log", dtick: 1 } : { type: "linear", rangemode: "tozero" };
  return axis(title, { ...scale, exponentformat: "none", separatethousands: true });
}

/** `figure()` gives {traces, layout}. Returns {node, refresh}. */
function chart(figure) {
  const node = element("div.chart");
  const refresh = whenVisible(node, async () => {
    await loadPlotly();
    if (!node.offsetWidth) return;
    const { traces, layout } = figure();
    const ink = themeColour("ink");
    const theme = {
      width: node.clientWidth,
      height: node.clientHeight,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { family: getComputedStyle(node).fontFamily, size: 11, color: themeColour("muted") },
      margin: { l: 8, r: 14, t: 8, b: 8 },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", font: { color: ink } },
      hovermode: "closest",
      hoverlabel: {
        bgcolor: themeColour("surface"),
        bordercolor: themeColour("neutral"),
        font: { color: ink },
      },
      dragmode: false,
    };
    Plotly.react(node, traces, { ...theme, ...layout }, { displayModeBar: false });
  });
  addEventListener("themechange", refresh);
  new ResizeObserver(() => node.hasChildNodes() && refresh()).observe(node);
  return { node, refresh };
}
