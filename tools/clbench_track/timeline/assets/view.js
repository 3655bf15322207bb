// The stretch of time on screen. All panels share it, as fractions of a run's length or of the longest run's.

const view = {
  from: 0,
  to: 1,
  linked: true,
  arrows: true,
  runs: RUNS, // those that the filter lets through
  onChange: () => {},

  scale(run) {
    return Math.max(1, this.linked ? largest(this.runs.map((other) => other.duration)) : run.duration);
  },

  earliest() {
    return -largest(this.runs.map((run) => run.lead / this.scale(run)));
  },

  /** Keeps the stretch wider than a few nanoseconds, and the commands within reach. */
  show(from, to) {
    const longest = Math.max(1, largest(this.runs.map((run) => run.duration)));
    const earliest = this.earliest();
    const width = Math.min(Math.max(to - from, 20 / longest), 1.5 * (1 - earliest));
    const centre = Math.min(Math.max((from + to) / 2, earliest), 1);
    [this.from, this.to] = [centre - width / 2, centre + width / 2];
    this.onChange();
  },

  fit(from = 0) {
    this.show(from - 0.025 * (1 - from), 1 + 0.01 * (1 - from));
  },

  /** `anchor`, a fraction of the panel's width, stays where it is. */
  zoom(factor, anchor = 0.5) {
    const fixed = this.from + anchor * (this.to - this.from);
    this.show(fixed - (fixed - this.from) / factor, fixed + (this.to - fixed) / factor);
  },

  pan(screens) {
    const shift = screens * (this.to - this.from);
    this.show(this.from + shift, this.to + shift);
  },
};
