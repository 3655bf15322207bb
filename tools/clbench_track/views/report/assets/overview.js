// The first screen: how each device stands against the baseline.

function showOverview() {
  const contests = DATA.families.filter((family) => family.view !== "matrix");
  for (const node of document.querySelectorAll("#best .standing")) {
    node.replaceChildren(...standingsOf(contests[node.dataset.contest], DEVICES[node.dataset.device]));
  }
  for (const node of document.querySelectorAll(".card [data-ceiling]")) {
    const device = DEVICES[node.dataset.device];
    const [own, other] = [device, settings.baseline].map(({ ceilings }) => ceilings[node.dataset.ceiling]);
    const comparable = device !== settings.baseline && other?.[1] === own[1];
    node.replaceChildren(comparable ? speedMark(comparison(own[0] / other[0])) : "");
  }
  document.querySelectorAll(".card .overall").forEach((node, index) => {
    node.replaceChildren(...overallOf(DEVICES[index]));
  });
}

/** A family's one figure for a device, and that of its portable code where that tells something more. */
function standingsOf(family, device) {
  const measure = settings.measure in family.standings ? settings.measure : "rate";
  const [best, portable] = [family.standings, family.portable].map((table) => table[measure]?.[device.index]);
  const against = best?.[settings.baseline.index];
  const shown = against ?? best?.[device.index];
  if (!shown) return best && measure !== "rate" ? [element("p", element("small", "not measured"))] : [];
  const format = measure === "peak" ? formatPercent : formatNumber;
  const figure = ([own]) => [element("b", format(own)), " ", element("small", unitOf(measure, family.units[device.index])), " "];
  const ratio = ([own, other, , tie]) =>
    element("span.ratio", speedMark({ speed: own / other, tie }, "a tie"), " ", element("small", `vs ${format(other)}`));
  const isCompared = against && device !== settings.baseline;
  const excuse = DEVICES.length > 1 && [element("small.ratio", against ? "baseline" : "no shape in common"), " "];
  const basis = ([, , shapes]) => element("small", `(${formatCount(shapes, "shape")})`);
  const lines = [element("p", figure(shown), isCompared ? [ratio(shown), " "] : excuse, basis(shown))];
  const fair = portable?.[against ? settings.baseline.index : device.index];
  if (fair && (fair[0] !== shown[0] || fair[1] !== shown[1])) {
    const rest = [isCompared && [ratio(fair), " "], fair[2] !== shown[2] && basis(fair)];
    lines.push(element("p.portable", element("small", `In ${family.portableTitle}:`), " ", figure(fair), ...rest));
  }
  return lines;
}

/** Other suites have no families to pick a best from, so their cards give one mean. An application's whole decides. */
function overallOf(device) {
  const shared = device.rows.filter((row) => !row.gone && againstBaseline(row));
  const wholes = shared.filter(({ of }) => of.whole && of.partOf == null);
  const rows = wholes.length ? wholes : shared;
  const pairs = rows.map(againstBaseline);
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  if (!pairs.length) {
    return [element("small", device === settings.baseline ? "baseline" : "nothing in common with the baseline")];
  }
  const speed = Math.exp(mean(pairs.map((pair) => Math.log(pair.speed))));
  const over = pairs.length > 1 ? `the geometric mean of ${formatCount(pairs.length, "benchmark")}` : rows[0].of.name;
  const basis = `the baseline's speed: ${over}`;
  return [speedMark(comparison(speed, mean(pairs.map((pair) => pair.doubt)))), " ", element("small", basis)];
}
