// Mouse, touch and keyboard on one run's canvas.

const REACH_PIXELS = 5;

/** The command at a point of the canvas, or the nearest one within reach, since many are a pixel wide. */
function commandAt(canvas, run, { offsetX, offsetY }) {
  const { left, from, perPixel } = geometry(canvas, run);
  const lane = run.lanes[Math.floor((offsetY - laneTop(0) + 4) / LANE_HEIGHT)];
  if (!lane || offsetX < left) return null;
  const time = from + (offsetX - left) * perPixel;
  let [nearest, reach] = [null, REACH_PIXELS * perPixel];
  for (const command of lane.commands) {
    const distance = Math.max(command.start - time, time - command.end, 0);
    if (distance < reach) [nearest, reach] = [command, distance];
  }
  return nearest;
}

function listen(canvas, run, onHover) {
  const pointers = new Map(); // where each finger or button that is down was last seen
  const fraction = (x) => {
    const { left, width } = geometry(canvas, run);
    return (x - left) / (width - left);
  };
  const hover = (event) => {
    const command = event && commandAt(canvas, run, event);
    showTooltip(run, command, event?.clientX, event?.clientY);
    onHover(command);
  };

  canvas.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, event.offsetX);
    canvas.setPointerCapture(event.pointerId);
    hover(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), event.offsetX];
    if (before == null) return hover(event);
    pointers.set(event.pointerId, now);
    if (Math.abs(now - before) > 1) hover(null);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other == null) run.stretch.pan(fraction(before) - fraction(now));
    else run.stretch.zoom((Math.abs(now - other) + 1) / (Math.abs(before - other) + 1), fraction(other));
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hover(null));

  canvas.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey) run.stretch.zoom(Math.exp(-event.deltaY / 250), fraction(event.offsetX));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) run.stretch.pan(event.deltaX / canvas.clientWidth);
      else return;
      event.preventDefault();
      hover(null);
    },
    { passive: false },
  );

  canvas.addEventListener("dblclick", (event) => {
    const command = commandAt(canvas, run, event);
    hover(null);
    if (!command) return run.stretch.zoom(2, fraction(event.offsetX));
    const margin = command.end - command.start;
    run.stretch.show((command.start - margin) / run.stretch.scale, (command.end + margin) / run.stretch.scale);
  });

  // Goes through the commands in the order of their starts, and brings each into view.
  const byStart = [...run.commands].sort((a, b) => a.start - b.start);
  let selected = null;
  const select = (command) => {
    selected = command;
    onHover(command);
    if (!command) return showTooltip(run, null);
    const { stretch } = run;
    const place = () => (command.start / stretch.scale - stretch.from) / (stretch.to - stretch.from);
    if (place() < 0 || place() > 0.95) stretch.pan(place() - 0.5);
    const { left, width } = geometry(canvas, run);
    const box = canvas.getBoundingClientRect();
    showTooltip(run, command, box.left + left + place() * (width - left), box.top + laneTop(command.lane));
  };
  const step = (by) => select(byStart[selected ? byStart.indexOf(selected) + by : 0] ?? selected);
  canvas.addEventListener("blur", () => selected && select(null));

  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Escape: () => select(null),
    "+": () => run.stretch.zoom(2),
    "=": () => run.stretch.zoom(2),
    "-": () => run.stretch.zoom(0.5),
    0: () => run.stretch.fit(),
    ArrowLeft: () => run.stretch.pan(-0.2),
    ArrowRight: () => run.stretch.pan(0.2),
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
}
