// A sortable, filterable table that stays quick with tens of thousands of rows by showing a page at a time.

/**
 * A column is {title, key(row), cell(row)?, kind?}: `key` sorts, `cell` shows, `kind` is a CSS class.
 * `searchText(row)` is what the search box looks in. Each of `facets`, {title, key(row)}, adds a menu.
 * Returns {node, refresh}.
 */
function listing({ rows, columns, searchText, facets = [], pageSize = 50 }) {
  const body = element("tbody");
  const status = element("span.muted", { role: "status" });
  const wanted = new Map();
  let limit = pageSize;
  let order = null;

  function restart() {
    limit = pageSize;
    refresh();
  }

  function showMore() {
    limit *= 4;
    refresh();
  }

  function sortBy(column, header) {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    restart();
  }

  function facetMenu(facet) {
    const values = distinct(rows.map(facet.key));
    const choose = (index) => {
      wanted.set(facet, values[index - 1]);
      restart();
    };
    return values.length > 1 ? menu(facet.title, ["All", ...values], choose) : null;
  }

  function refresh() {
    const matches = matcher(search.value);
    const inFacets = (row) =>
      [...wanted].every(([facet, value]) => value == null || facet.key(row) === value);
    const chosen = sorted(
      rows.filter((row) => inFacets(row) && matches(searchText(row))),
      order,
    );
    const shown = chosen.slice(0, limit);
    const cell = (row, column) => element(`td.${column.kind ?? ""}`, (column.cell ?? column.key)(row));
    body.replaceChildren(
      ...shown.map((row) =>
        element(
          "tr",
          columns.map((column) => cell(row, column)),
        ),
      ),
    );
    const total = formatCount(chosen.length, "row");
    more.hidden = shown.length === chosen.length;
    status.textContent = more.hidden ? total : `${shown.length} of ${total}`;
  }

  const headers = columns.map((column) => {
    const button = element("button", { type: "button", onclick: () => sortBy(column, header) }, column.title);
    const header = element(`th.${column.kind ?? ""}`, { scope: "col" }, button);
    return header;
  });
  const hint = "Filter by words or a regex";
  const search = element("input", {
    type: "search",
    placeholder: hint,
    "aria-label": hint,
    oninput: restart,
  });
  const more = element("button.more", { type: "button", onclick: showMore }, "Show more");
  const node = element(
    "div.panel.listing",
    element("div.controls", search, facets.map(facetMenu)),
    element("div.scroll", element("table.ruled", element("thead", element("tr", headers)), body)),
    element("div.controls", status, more),
  );
  refresh();
  return { node, refresh };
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
