// Light and dark: the system's choice until the reader makes one. Drawings listen for "themechange".

const SERIES_COLOURS = 8;

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const seriesColour = (index) => themeColour(`series-${index % SERIES_COLOURS}`);

const seriesStyle = (index) => `--colour: var(--series-${index % SERIES_COLOURS})`;

const swatch = (index) => element("span.swatch", { style: seriesStyle(index) });

const isDark = () => document.documentElement.classList.contains("dark");

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  dispatchEvent(new Event("themechange"));
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
systemTheme.addEventListener("change", () => setDark(systemTheme.matches));
byId("theme").addEventListener("click", () => setDark(!isDark()));
setDark(systemTheme.matches);
