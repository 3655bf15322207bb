// The details of the command under the pointer.

const MOST_WAITS_NAMED = 4;

function showTooltip(run, command, x, y) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !command;
  if (!command) return;
  const at = (time) => `${(time / 1e3).toLocaleString("en-US", { minimumFractionDigits: 3 })} µs`;
  const waits = command.waits.slice(0, MOST_WAITS_NAMED).map((index) => run.commands[index].name);
  if (command.waits.length > waits.length) waits.push(`${command.waits.length - waits.length} more`);
  const facts = [
    ["Ran for", formatTime(command.end - command.start)],
    ["Waited for", formatTime(command.start - command.queued)],
    ["Queued", at(command.queued)],
    ["Submitted", at(command.submitted)],
    ["Started", at(command.start)],
    ["Ended", at(command.end)],
    ["Wait list", waits.join(", ") || "empty"],
  ];
  const where = `#${command.index} on ${run.lanes[command.lane].name}`;
  tooltip.replaceChildren(
    element("h3", swatch(command.kind), command.name),
    element("small", command.critical ? `${where}, on the critical path` : where),
    element(
      "table",
      facts.map(([name, value]) => element("tr", element("th", name), element("td", value))),
    ),
  );
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  tooltip.style.left = `${Math.max(4, Math.min(x + 14, document.documentElement.clientWidth - width - 4))}px`;
  tooltip.style.top = `${Math.max(4, y + 22 + height > innerHeight ? y - height - 14 : y + 22)}px`;
}

addEventListener("scroll", () => showTooltip(null, null));
