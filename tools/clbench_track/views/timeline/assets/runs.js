// The traced runs, unpacked and indexed for drawing.

const RUNS = DATA.runs.map((run) => {
  const commands = run.commands.map(([name, lane, queued, submitted, start, end, waits], index) => ({
    index,
    lane,
    queued,
    submitted,
    start,
    end,
    waits,
    name: DATA.names[name],
    kind: DATA.kindOfName[name],
  }));
  run.criticalPath.forEach((index, step) => {
    commands[index].critical = true;
    commands[index].heldBy = run.criticalPath[step - 1];
  });
  const lanes = run.lanes.map((name, lane) => {
    const own = commands.filter((command) => command.lane === lane).sort((a, b) => a.start - b.start);
    const backlog = backlogOf(own);
    return { name, commands: own, backlog, deepest: largest(backlog.map((span) => span.depth)) };
  });
  return { ...run, commands, lanes, lead: largest(commands.map((command) => -command.queued)) };
});

/** How many commands are queued but not yet running, as spans of {start, end, depth}. */
function backlogOf(commands) {
  const waited = commands.filter((command) => command.queued < command.start);
  const edges = waited.flatMap((command) => [
    [command.queued, 1],
    [command.start, -1],
  ]);
  let depth = 0;
  return edges
    .sort((a, b) => a[0] - b[0])
    .map(([start, change], index) => ({ start, end: edges[index + 1]?.[0], depth: (depth += change) }))
    .filter((span) => span.depth > 0);
}

/** One entry for each command name, with numbers in names ignored; the most costly first. */
function totalsOf(run) {
  const totals = new Map();
  for (const command of run.commands) {
    const name = command.name.replace(/#?\b\d+\b/g, "#");
    if (!totals.has(name)) totals.set(name, { name, kind: command.kind, count: 0, time: 0, critical: 0 });
    const total = totals.get(name);
    total.count += 1;
    total.time += command.end - command.start;
    if (command.critical) total.critical += command.end - command.start;
  }
  return [...totals.values()].sort((a, b) => b.time - a.time);
}
