// Draws one run on a canvas. Commands that share a pixel are drawn once, which keeps long traces quick.

const AXIS_HEIGHT = 22;
const PATH_HEIGHT = 26;
const BAR_HEIGHT = 24;
const BACKLOG_HEIGHT = 12;
const LANE_HEIGHT = 52;
const MOST_ARROWS = 300;

const laneTop = (lane) => AXIS_HEIGHT + PATH_HEIGHT + 4 + lane * LANE_HEIGHT;

/** Where times fall on a canvas under the current view. */
function geometry(canvas, run) {
  const width = canvas.clientWidth;
  const left = width < 560 ? 76 : 112;
  const [from, to] = [run.stretch.from, run.stretch.to].map((share) => share * run.stretch.scale);
  const perPixel = (to - from) / (width - left);
  return { width, left, from, to, perPixel, x: (time) => left + (time - from) / perPixel };
}

class Painter {
  constructor(canvas, run) {
    Object.assign(this, geometry(canvas, run), { run, height: laneTop(run.lanes.length) });
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    this.pen.textBaseline = "middle";
    for (const name of ["ink", "muted", "line", "track", "neutral", "surface"])
      this[name] = themeColour(name);
    this.colours = Array.from({ length: SERIES_COLOURS }, (_, index) => seriesColour(index));
  }

  /** Returns false where there were too many arrows to draw. */
  paint(hovered) {
    const { pen, run } = this;
    this.text("critical path", 0, AXIS_HEIGHT + 6, this.left - 4, this.muted);
    run.lanes.forEach(({ name }, lane) =>
      this.text(name, 0, laneTop(lane) + BAR_HEIGHT / 2, this.left - 6, this.ink),
    );
    pen.rect(this.left, 0, this.width, this.height);
    pen.clip();
    this.axis();
    this.criticalPath();
    const hatch = this.hatch();
    run.lanes.forEach((lane, index) => {
      this.backlog(lane, laneTop(index) + BAR_HEIGHT + 2, hatch);
      this.bars(lane, laneTop(index));
    });
    const complete = !view.arrows || this.arrows();
    if (hovered) this.highlight(hovered);
    return complete;
  }

  /** The left edge and width of a span, cut to the canvas and never thinner than a pixel. */
  span(start, end) {
    const left = Math.max(this.x(start), this.left - 4);
    return [left, Math.max(Math.min(this.x(end), this.width + 4) - left, 1)];
  }

  onScreen(start, end) {
    return end >= this.from && start <= this.to;
  }

  text(text, x, y, room, colour) {
    let shown = text.slice(0, 200);
    while (shown.length > 1 && this.pen.measureText(shown).width > room) shown = `${shown.slice(0, -2)}…`;
    this.pen.fillStyle = colour;
    this.pen.fillText(shown, x, y);
  }

  axis() {
    const rough = 90 * this.perPixel;
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = Math.max(1, decade * [1, 2, 5, 10].find((factor) => decade * factor >= 0.8 * rough));
    const [scale, unit] = timeUnit(Math.max(-this.from, this.to));
    const digits = Math.max(0, -Math.floor(Math.log10(step / scale) + 1e-9));
    for (let time = Math.ceil(this.from / step) * step; time <= this.to; time += step) {
      const [x, label] = [Math.round(this.x(time)), time ? `${(time / scale).toFixed(digits)} ${unit}` : "0"];
      this.pen.fillStyle = this.line;
      this.pen.fillRect(x, 2, 1, this.height - 8);
      if (x + 4 + this.pen.measureText(label).width < this.width)
        this.text(label, x + 4, 9, Infinity, this.muted);
    }
  }

  criticalPath() {
    const path = this.run.criticalPath.map((index) => this.run.commands[index]);
    const [left, width] = this.span(path[0].start, path.at(-1).end);
    this.pen.fillStyle = this.ink;
    if (this.onScreen(path[0].start, path.at(-1).end)) this.pen.fillRect(left, AXIS_HEIGHT + 5.5, width, 1);
    this.eachVisible(path, (_, x, length) => this.pen.fillRect(x, AXIS_HEIGHT + 3, length - (length > 4), 6));
  }

  eachVisible(commands, draw) {
    let drawnTo = -Infinity;
    for (const command of commands) {
      if (!this.onScreen(command.start, command.end)) continue;
      const [x, length] = this.span(command.start, command.end);
      if (length === 1 && x + length < drawnTo + 0.5) continue;
      drawnTo = x + length;
      draw(command, x, length);
    }
  }

  hatch() {
    const tile = Object.assign(document.createElement("canvas"), { width: 5, height: 5 });
    const pen = tile.getContext("2d");
    pen.fillStyle = this.track;
    pen.fillRect(0, 0, 5, 5);
    pen.fillStyle = this.neutral;
    for (let step = 0; step < 5; step++) pen.fillRect(step, 4 - step, 1, 1);
    return this.pen.createPattern(tile, "repeat");
  }

  backlog({ backlog, deepest }, top, hatch) {
    this.pen.fillStyle = hatch;
    this.eachVisible(backlog, ({ depth }, x, length) => {
      this.pen.fillRect(x, top, length, 3 + ((BACKLOG_HEIGHT - 3) * depth) / deepest);
    });
  }

  bars(lane, top) {
    const { pen } = this;
    const visible = lane.commands.filter((command) => this.onScreen(command.start, command.end));
    const isThin = (command) => command.end - command.start < 2 * this.perPixel;
    const thin = visible.filter(isThin);
    const crowded = thin.length > this.width / 4;
    if (crowded) this.density(thin, top);
    this.eachVisible(
      crowded ? visible.filter((command) => !isThin(command)) : visible,
      (command, x, length) => {
        const colour = this.colours[command.kind % SERIES_COLOURS];
        const width = length - (length > 4);
        pen.fillStyle = colour;
        pen.fillRect(x, top, width, BAR_HEIGHT);
        if (command.critical && width > 8)
          this.outline(x + 0.75, top + 0.75, width - 1.5, BAR_HEIGHT - 1.5, 1.5);
        if (width > 48)
          this.text(
            this.label(command, width - 12),
            Math.max(x, this.left) + 6,
            top + 13,
            width - 12,
            inkOn(colour),
          );
      },
    );
  }

  /** The colour already gives the name's first word, so that is the first thing to go. */
  label({ name, kind }, room) {
    return this.pen.measureText(name).width <= room
      ? name
      : name.replace(DATA.kinds[kind], "").trim() || name;
  }

  /** For commands too many to tell apart: each column of pixels shows the share of its time that each kind ran. */
  density(commands, top) {
    const columns = new Map();
    for (const { start, end, kind } of commands) {
      const [left, right] = [this.x(start), this.x(end)];
      for (let x = Math.floor(left); x <= right; x++) {
        if (!columns.has(x)) columns.set(x, new Float32Array(SERIES_COLOURS));
        columns.get(x)[kind % SERIES_COLOURS] += Math.min(right, x + 1) - Math.max(left, x);
      }
    }
    for (const [x, shares] of columns) {
      this.pen.fillStyle = this.line;
      this.pen.fillRect(x, top, 1, BAR_HEIGHT);
      let y = top + BAR_HEIGHT;
      shares.forEach((share, colour) => {
        y -= share * BAR_HEIGHT;
        this.pen.fillStyle = this.colours[colour];
        if (share) this.pen.fillRect(x, y, 1, share * BAR_HEIGHT);
      });
    }
  }

  outline(x, y, width, height, weight) {
    Object.assign(this.pen, { strokeStyle: this.ink, lineWidth: weight });
    this.pen.strokeRect(x, y, width, height);
  }

  arrows() {
    const arrows = [];
    for (const command of this.run.commands) {
      for (const index of command.waits) {
        const source = this.run.commands[index];
        if (!this.onScreen(source.end, command.start)) continue;
        if (arrows.push([source, command, command.heldBy === index]) > MOST_ARROWS) return false;
      }
    }
    arrows.forEach((arrow) => this.arrow(...arrow));
    return true;
  }

  /** From the end of `source` to the start of `target`: across lanes, or in an arc over a shared one. */
  arrow(source, target, strong) {
    const { pen } = this;
    const [x0, x1] = [source.end, target.start].map((time) => Math.min(Math.max(this.x(time), -1e5), 1e5));
    const [leaves, enters] = [target.lane > source.lane ? 1 : -1, target.lane >= source.lane ? -1 : 1];
    const edge = (command, side) => laneTop(command.lane) + (side > 0 ? BAR_HEIGHT : 0);
    const [y0, y1] = [edge(source, leaves), edge(target, enters)];
    const colour = strong ? this.ink : this.muted;
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: strong ? 1.6 : 0.9 });
    pen.beginPath();
    pen.moveTo(x0 - 2, y0);
    pen.bezierCurveTo(x0 - 2, y0 + 12 * leaves, x1 + 1, y1 + 14 * enters, x1 + 1, y1 + 4 * enters);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x1 + 1, y1);
    pen.lineTo(x1 - 2, y1 + 6 * enters);
    pen.lineTo(x1 + 4, y1 + 6 * enters);
    pen.fill();
  }

  /** The command's own wait, what it waited for, and what waited for it. */
  highlight(command) {
    const { commands } = this.run;
    const top = laneTop(command.lane);
    const [waitLeft, waitLength] = this.span(command.queued, command.start);
    this.pen.setLineDash([4, 3]);
    this.outline(waitLeft, top + BAR_HEIGHT + 2, waitLength, BACKLOG_HEIGHT, 1);
    this.pen.setLineDash([]);
    const [x, length] = this.span(command.start, command.end);
    this.outline(x - 1, top - 1, length + 1, BAR_HEIGHT + 2, 2.5);
    for (const index of command.waits) this.arrow(commands[index], command, true);
    for (const other of commands) if (other.waits.includes(command.index)) this.arrow(command, other, true);
  }
}

/** Black or white, whichever reads better on a #rrggbb colour. */
function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 132 ? "#10151c" : "#fff";
}
