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
    if (other == null) view.pan(fraction(before) - fraction(now));
    else view.zoom((Math.abs(now - other) + 1) / (Math.abs(before - other) + 1), fraction(other));
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hover(null));

  canvas.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey) view.zoom(Math.exp(-event.deltaY / 250), fraction(event.offsetX));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.pan(event.deltaX / canvas.clientWidth);
      else return;
      event.preventDefault();
      hover(null);
    },
    { passive: false },
  );

  canvas.addEventListener("dblclick", (event) => {
    const command = commandAt(canvas, run, event);
    hover(null);
    if (!command) return view.zoom(2, fraction(event.offsetX));
    const margin = command.end - command.start;
    view.show((command.start - margin) / view.scale(run), (command.end + margin) / view.scale(run));
  });

  const keys = {
    "+": () => view.zoom(2),
    "=": () => view.zoom(2),
    "-": () => view.zoom(0.5),
    0: () => view.fit(),
    ArrowLeft: () => view.pan(-0.2),
    ArrowRight: () => view.pan(0.2),
  };
  canvas.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || keys[event.key]?.());
}
