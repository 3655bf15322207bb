// What the reader has chosen lives in the page's address, so that a link, a reload and Back all restore it.

const address = {
  values: new URLSearchParams(location.hash.slice(1)),
  watchers: [],
  lastSet: null,

  get(key) {
    return this.values.get(key) ?? "";
  },

  watch(key, onChange) {
    this.watchers.push([key, onChange]);
  },

  /** An empty value is the default. With `amend`, Back does not stop at this change. */
  set(key, value, amend = false) {
    const values = new URLSearchParams(this.values);
    if (value) values.set(key, value);
    else values.delete(key);
    if (`${values}` === `${this.values}`) return;
    history[amend ? "replaceState" : "pushState"](null, "", `${location.href.split("#")[0]}#${values}`);
    this.follow();
    this.lastSet = key;
  },

  follow() {
    const before = this.values;
    this.values = new URLSearchParams(location.hash.slice(1));
    this.lastSet = null;
    for (const [key, onChange] of this.watchers) if (before.get(key) !== this.values.get(key)) onChange();
  },
};
addEventListener("popstate", () => address.follow());

/** A labelled menu, kept in the address under `key`. Returns {node, index, choose(index)}. */
function menu(key, label, options, onChange, usual = 0) {
  const choose = (index) => address.set(key, index === usual ? "" : options[index]);
  const select = element(
    "select",
    { "aria-label": label, onchange: () => choose(select.selectedIndex) },
    options.map((text) => element("option", text)),
  );
  const self = { node: element("label", label, select), choose };
  const read = () => {
    const index = options.indexOf(address.get(key));
    self.index = select.selectedIndex = index < 0 ? usual : index;
  };
  read();
  address.watch(key, () => {
    read();
    onChange();
  });
  return self;
}

/** A search box, kept in the address under `key`. Back undoes a whole spell of typing. */
function searchBox(key, hint, onChange) {
  const oninput = () => address.set(key, box.value, address.lastSet === key);
  const box = element("input", { type: "search", placeholder: hint, "aria-label": hint, oninput });
  box.value = address.get(key);
  address.watch(key, () => {
    if (box.value !== address.get(key)) box.value = address.get(key);
    onChange();
  });
  return box;
}

/** Keeps a checkbox in the address under `key`. Returns a function that gives the reader's choice, or else null. */
function keepChecked(key, box, onChange) {
  box.addEventListener("change", () => address.set(key, box.checked ? "on" : "off"));
  address.watch(key, onChange);
  return () => (address.get(key) ? address.get(key) === "on" : null);
}
