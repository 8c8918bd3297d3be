// What the user is looking at: the time in view, and what is selected.

const GUTTER = 200;

class View {
  constructor(model) {
    this.model = model;
    this.margin = Math.max(model.end / 100, 50);
    this.from = -this.margin;
    this.to = model.end + this.margin;
    /** Of the plot, right of the labels. */
    this.width = 1;
    this.row = -1;
    /** A stretch of time with from and to, or null. */
    this.range = null;
    /** The one name whose rate is shown, or null for all. */
    this.rateName = null;
    /** Where the pointer is over the plot, or null. */
    this.pointerX = null;
    this.listeners = new Map();
  }

  /** The changes are window, row, reveal and paint. Each is followed by paint. */
  on(change, listener) {
    this.listeners.set(change, [...(this.listeners.get(change) ?? []), listener]);
  }

  changed(change) {
    new Set([change, "paint"]).forEach((each) => this.listeners.get(each)?.forEach((listener) => listener()));
  }

  get length() {
    return this.to - this.from;
  }

  x(time) {
    return GUTTER + ((time - this.from) / this.length) * this.width;
  }

  time(x) {
    return this.from + ((x - GUTTER) / this.width) * this.length;
  }

  allowedLength(length) {
    // Far from the start, a number no longer tells nanoseconds apart.
    return clamp(length, Math.max(20, this.model.end / 2 ** 46), this.model.end + 2 * this.margin);
  }

  show(from, to) {
    const length = this.allowedLength(to - from);
    this.from = clamp((from + to - length) / 2, -this.margin, this.model.end + this.margin - length);
    this.to = this.from + length;
    this.changed("window");
  }

  showAll() {
    this.show(-this.margin, this.model.end + this.margin);
  }

  showWithRoom(from, to) {
    const room = (to - from) / 5;
    this.show(from - room, to + room);
  }

  /** Keeps the time under the pointer in its place, or else the selected row or the middle. */
  zoom(factor) {
    const middle = (this.model.starts[this.row] + this.model.ends[this.row]) / 2;
    const unpointed = middle > this.from && middle < this.to ? middle : (this.from + this.to) / 2;
    const anchor = this.pointerX === null ? unpointed : this.time(this.pointerX);
    const scale = this.allowedLength(this.length * factor) / this.length;
    this.show(anchor - (anchor - this.from) * scale, anchor + (this.to - anchor) * scale);
  }

  pan(pixels) {
    const shift = (pixels / this.width) * this.length;
    this.show(this.from + shift, this.to + shift);
  }

  select(row) {
    this.row = row;
    this.range = null;
    this.changed("row");
  }

  mark(a, b) {
    this.range = { from: Math.round(Math.min(a, b)), to: Math.round(Math.max(a, b)) };
    this.changed("paint");
  }

  /** Brings the selection into view: a span so that it fills most of it, an instant among its neighbors. */
  fit(lanes) {
    const { starts, ends } = this.model;
    if (this.range) {
      this.showWithRoom(this.range.from, this.range.to);
    } else if (this.row >= 0) {
      const start = starts[this.row];
      if (ends[this.row] > start) {
        this.showWithRoom(start, ends[this.row]);
      } else {
        const rows = lanes.of(this.row).rows;
        const at = firstWhere(rows.length, (i) => rows[i] >= this.row);
        const near = [at - 10, at + 10].map((i) => Math.abs(starts[rows[clamp(i, 0, rows.length - 1)]] - start));
        const half = Math.min(...near.filter((distance) => distance > 0), this.length / 2);
        this.show(start - half, start + half);
      }
      this.changed("reveal");
    }
  }
}
