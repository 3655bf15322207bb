// The stretch of time that panels show. Linked panels share one; otherwise each has its own.

const view = { arrows: true, onChange: () => {} };

/** `from` and `to` are fractions of the longest of its runs. */
class Stretch {
  constructor(runs) {
    this.scale = Math.max(1, largest(runs.map((run) => run.duration)));
    this.earliest = -largest(runs.map((run) => run.lead)) / this.scale;
    this.key = runs.length === 1 ? `zoom${RUNS.indexOf(runs[0])}` : "zoom";
    this.restore();
  }

  /** The address holds the two ends in nanoseconds, unless the whole is in view. */
  get text() {
    return [this.from, this.to].map((end) => Math.round(end * this.scale)).join("_");
  }

  restore() {
    this.fit();
    this.whole = this.text;
    const [from, to] = address.get(this.key).split("_").map(Number);
    if (from < to && Number.isFinite(to - from)) this.show(from / this.scale, to / this.scale);
  }

  save() {
    address.set(this.key, this.text === this.whole ? "" : this.text, true);
  }

  /** Keeps the stretch wider than a few nanoseconds, and the commands within reach. */
  show(from, to) {
    const width = Math.min(Math.max(to - from, 20 / this.scale), 1.5 * (1 - this.earliest));
    const centre = Math.min(Math.max((from + to) / 2, this.earliest), 1);
    [this.from, this.to] = [centre - width / 2, centre + width / 2];
    view.onChange();
  }

  fit(from = 0) {
    this.show(from - 0.025 * (1 - from), 1 + 0.01 * (1 - from));
  }

  /** `anchor`, a fraction of the panel's width, stays where it is. */
  zoom(factor, anchor = 0.5) {
    const fixed = this.from + anchor * (this.to - this.from);
    this.show(fixed - (fixed - this.from) / factor, fixed + (this.to - fixed) / factor);
  }

  pan(screens) {
    const shift = screens * (this.to - this.from);
    this.show(this.from + shift, this.to + shift);
  }
}
