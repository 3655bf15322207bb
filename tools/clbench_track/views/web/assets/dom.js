// Building elements. Strings only ever become text nodes, so names from result files cannot inject markup.

const DATA = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);

/** element("td.number", {title: "…"}, "text", child); the attributes are optional, and null children dropped. */
function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value != null) node.setAttribute(key, value);
  }
  for (const child of rest.flat(2)) if (child != null && child !== false && child !== "") node.append(child);
  return node;
}

/** A benchmark's name, which wraps after a slash rather than inside a number. */
const breakable = (name) =>
  element("span.breakable", name.split(/(?<=\/)/).map((part) => [part, element("wbr")]));

/** A test for texts: every word of the query must match one, as plain text or as a regular expression. */
function matcher(query) {
  const tests = query.split(/\s+/).map((word) => {
    const literal = (text) => text.toLowerCase().includes(word.toLowerCase());
    try {
      const pattern = new RegExp(word, "i");
      return (text) => literal(text) || pattern.test(text);
    } catch {
      return literal;
    }
  });
  return (...texts) => tests.every((test) => texts.some((text) => test(text)));
}

/** Math.max for lists of any length, with missing values left out. */
const largest = (values) => values.reduce((most, value) => (value > most ? value : most), 0);

const distinct = (values) => [...new Set(values)];

/** Returns a function that asks for `draw`, which then runs as soon as `node` is near the screen. */
function whenVisible(node, draw) {
  let near = false;
  let stale = true;
  const flush = () => {
    if (!stale) return;
    stale = false;
    draw();
  };
  const observe = (entries) => {
    near = entries.at(-1).isIntersecting;
    if (near) flush();
  };
  new IntersectionObserver(observe, { rootMargin: "600px" }).observe(node);
  addEventListener("beforeprint", () => node.isConnected && flush());
  return () => {
    stale = true;
    if (near) flush();
  };
}
