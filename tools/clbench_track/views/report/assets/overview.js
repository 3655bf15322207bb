// The first screen: how each device stands against the baseline.

function showOverview() {
  const contests = DATA.families.filter((family) => family.view !== "matrix");
  for (const node of document.querySelectorAll("#best .standing")) {
    node.replaceChildren(...standingOf(contests[node.dataset.contest], DEVICES[node.dataset.device]));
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

/** A family's one figure for a device, with its ratio to the baseline's figure for the same shapes. */
function standingOf(family, device) {
  const measure = settings.measure in family.standings ? settings.measure : "rate";
  const standings = family.standings[measure]?.[device.index];
  const against = standings?.[settings.baseline.index];
  const [own, other, shapes, tie] = against ?? standings?.[device.index] ?? [];
  if (!own) return standings && measure !== "rate" ? [element("p", element("small", "not measured"))] : [];
  const format = measure === "peak" ? formatPercent : formatNumber;
  const unit = unitOf(measure, family.units[device.index]);
  const figure = element("p", element("b", format(own)), " ", element("small", unit));
  const basis = element("p", element("small", `mean of ${formatCount(shapes, "shape")}`));
  if (DEVICES.length < 2) return [figure, basis];
  const ratio =
    device === settings.baseline || !against
      ? element("small", against ? "baseline" : "no shape in common")
      : [speedMark({ speed: own / other, tie }, "a tie"), " ", element("small", `vs ${format(other)}`)];
  return [figure, element("p.ratio", ratio), basis];
}

/** Other suites have no families to pick a best from, so their cards give one mean over all rows. */
function overallOf(device) {
  const pairs = device.rows.filter((row) => !row.gone && againstBaseline(row)).map(againstBaseline);
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  if (!pairs.length) {
    return [element("small", device === settings.baseline ? "baseline" : "nothing in common with the baseline")];
  }
  const speed = Math.exp(mean(pairs.map((pair) => Math.log(pair.speed))));
  const basis = `the baseline's speed: the geometric mean of ${formatCount(pairs.length, "benchmark")}`;
  return [speedMark(comparison(speed, mean(pairs.map((pair) => pair.doubt)))), " ", element("small", basis)];
}
