// The page's sections, the links to them, and which of them the address names.

const MOST_PANELS_UNFOLDED = 9;
const TOOLBAR_REACH = 160; // pixels: a section that starts above this line is the one being read
const SECTIONS = new Map();

function listSection(title, node) {
  const onclick = (event) => {
    event.preventDefault();
    address.set("section", title === "Overview" ? "" : title);
    goToSection();
    node.tabIndex = -1;
    node.focus({ preventScroll: true });
  };
  const href = `#${new URLSearchParams({ section: title })}`;
  const link = element("a", { href, onclick }, title);
  SECTIONS.set(title, { node, link });
  byId("contents").append(link);
}

/** `rows`, if given, are those that it draws: it says so where none has the chosen measure. */
function addSection({ title, summary, controls = null, rows = null }, ...content) {
  const heading = element("div.heading", element("h2", title), element("div.controls", controls));
  const lacking = element("b");
  const lead = element("p.lead", summary, " ", lacking);
  const node = element("section", { "aria-label": title }, heading, lead, ...content);
  followSettings(() => {
    const { measure } = settings;
    const lacks = rows && measure !== "rate" && !rows.some((row) => row[measure]);
    lacking.textContent = lacks ? `“${MEASURES[measure]}” is not measured here.` : "";
  });
  const panels = node.querySelector(".panels");
  if (panels?.children.length > MOST_PANELS_UNFOLDED) panels.after(unfoldButton(panels));
  byId("sections").append(node);
  listSection(title, node);
}

/** With a cluster's worth of devices, a section starts with its first few panels. */
function unfoldButton(panels) {
  panels.classList.add("folded");
  const button = element("button.unfold", { type: "button" }, "Show every device");
  button.addEventListener("click", () => {
    button.textContent = panels.classList.toggle("folded") ? "Show every device" : "Show fewer";
  });
  return button;
}

/** The toolbar takes more lines as the sections grow in number, or the window narrows. */
function keepClearOfToolbar() {
  const toolbar = document.querySelector(".toolbar");
  const measure = () => document.body.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`);
  new ResizeObserver(measure).observe(toolbar);
  measure();
}

const namedSection = () => SECTIONS.get(address.get("section")) ?? SECTIONS.get("Overview");

function markSection() {
  const current = namedSection().link;
  for (const { link } of SECTIONS.values()) link.ariaCurrent = link === current ? "location" : null;
  byId("contents").scrollLeft = current.offsetLeft - byId("contents").clientWidth / 2;
}

function goToSection() {
  markSection();
  if (SECTIONS.has(address.get("section"))) namedSection().node.scrollIntoView();
  else scrollTo(0, 0);
}

/** The one at the top of the screen. The last few cannot get there, so one of those stays while it is in view. */
function sectionInView() {
  const top = ({ node }) => node.getBoundingClientRect().top;
  const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  if (atEnd && top(namedSection()) >= 0) return address.get("section");
  const [title] = [...SECTIONS].findLast(([, section]) => top(section) < TOOLBAR_REACH) ?? ["Overview"];
  return title === "Overview" ? "" : title;
}

let scrollEnd = null;
addEventListener("scroll", () => {
  clearTimeout(scrollEnd);
  scrollEnd = setTimeout(() => address.set("section", sectionInView(), true), 150);
});
address.watch("section", () => (sectionInView() === address.get("section") ? markSection() : goToSection()));
