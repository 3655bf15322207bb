// A sortable, filterable table that stays quick with tens of thousands of rows by showing a page at a time.

/**
 * A column is {title, key(row), cell(row)?, kind?}: `key` sorts, `cell` shows, `kind` is a CSS class.
 * Each of `facets`, {title, key(row)}, adds a menu. `kindOf(row)` is a row's CSS class. The filter looks at
 * all that the cells say. The address keeps it, the order and the menus under keys that start with `name`.
 * Returns {node, refresh}.
 */
function listing({ name, rows, columns, facets = [], kindOf = () => "", pageSize = 50 }) {
  const body = element("tbody");
  const status = element("span.muted", { role: "status" });
  const said = new Map(); // each row's texts, once a filter has asked
  let limit = pageSize;

  const cellsOf = (row) =>
    columns.map((column) =>
      element(`td.${column.kind ?? ""}`, { "data-title": column.title }, (column.cell ?? column.key)(row)),
    );

  function textsOf(row) {
    if (!said.has(row)) said.set(row, cellsOf(row).flatMap(textsIn));
    return said.get(row);
  }

  function restart() {
    limit = pageSize;
    draw();
  }

  function showMore() {
    limit *= 4;
    draw();
  }

  // The address has a column's title, behind a minus for descending order.
  const sortKey = `${name}.sort`;
  const sortBy = ({ title }) => address.set(sortKey, address.get(sortKey) === title ? `-${title}` : title);
  address.watch(sortKey, restart);

  function draw() {
    const column = columns.find(({ title }) => title === address.get(sortKey).replace(/^-/, ""));
    const order = column && { column, sign: address.get(sortKey).startsWith("-") ? -1 : 1 };
    headers.forEach((header, index) => {
      header.ariaSort = columns[index] !== column ? null : order.sign > 0 ? "ascending" : "descending";
    });
    const matches = matcher(search.value);
    const inFacets = (row) =>
      menus.every(({ key, values, picker }) => !picker.index || key(row) === values[picker.index - 1]);
    const chosen = sorted(
      rows.filter((row) => inFacets(row) && (!search.value.trim() || matches(...textsOf(row)))),
      order,
    );
    const shown = chosen.slice(0, limit);
    body.replaceChildren(...shown.map((row) => element(`tr.${kindOf(row)}`, cellsOf(row))));
    const total = formatCount(chosen.length, "row");
    more.hidden = shown.length === chosen.length;
    status.textContent = more.hidden ? total : `${shown.length} of ${total}`;
  }

  function refresh() {
    said.clear();
    draw();
  }

  const headers = columns.map((column) => {
    const button = element("button", { type: "button", onclick: () => sortBy(column) }, column.title);
    return element(`th.${column.kind ?? ""}`, { scope: "col" }, button);
  });
  const search = searchBox(`${name}.filter`, "Filter by words or a regex", restart);
  const menus = facets
    .map((facet) => ({ ...facet, values: distinct(rows.map(facet.key)) }))
    .filter(({ values }) => values.length > 1)
    .map((facet) => ({
      ...facet,
      picker: menu(`${name}.${facet.title.toLowerCase()}`, facet.title, ["All", ...facet.values], restart),
    }));
  const more = element("button.more", { type: "button", onclick: showMore }, "Show more");
  const node = element(
    "div.panel.listing",
    element(
      "div.controls",
      search,
      menus.map(({ picker }) => picker.node),
    ),
    element("div.scroll", element("table.ruled", element("thead", element("tr", headers)), body)),
    element("div.controls", status, more),
  );
  draw();
  return { node, refresh };
}

/** What a cell shows before anything in it is opened. */
function textsIn(node) {
  if (node.nodeType === Node.TEXT_NODE || node.matches(".breakable")) return [node.textContent];
  return [...(node.matches("details") ? [node.firstChild] : node.childNodes)].flatMap(textsIn);
}

/** Rows without a value go last in either direction, and n:256 comes before n:1024. */
function sorted(rows, order) {
  if (!order) return rows;
  const collator = new Intl.Collator("en", { numeric: true });
  const absent = (key) => key == null || key === "";
  const compare = ([a], [b]) => {
    if (absent(a) || absent(b)) return absent(a) - absent(b);
    return order.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
  return rows
    .map((row) => [order.column.key(row), row])
    .sort(compare)
    .map(([, row]) => row);
}
