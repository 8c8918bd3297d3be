// What the user is looking at: the view, the time in it, and what is selected and searched for.

const GUTTER = 200;

class View {
  constructor(model) {
    this.model = model;
    this.margin = Math.max(model.end / 100, 50);
    this.from = -this.margin;
    this.to = model.end + this.margin;
    /** Of the plot, right of the labels. */
    this.width = 1;
    /** All that the address holds beside the times. Rows, operations and names are indexes, or -1. */
    this.place = {
      view: model.hasSpans ? "overview" : "events",
      operation: -1,
      chart: "time",
      request: -1,
      row: -1,
      threads: "",
      table: "events",
      search: "",
      inView: 0,
      spansOf: -1,
      rateOf: -1,
      source: "",
      left: "slowest1",
      right: "typical",
      libraries: 0,
    };
    /** A stretch of time with from and to, or null. */
    this.range = null;
    /** Where the pointer is over the plot, or null. */
    this.pointerX = null;
    this.listeners = new Map();
  }

  /** The changes are window, place, range, pin, reveal and paint. Each is followed by paint. */
  on(change, listener) {
    this.listeners.set(change, [...(this.listeners.get(change) ?? []), listener]);
  }

  changed(change) {
    new Set([change, "paint"]).forEach((each) => this.listeners.get(each)?.forEach((listener) => listener()));
  }

  /** Takes some members of the place. */
  go(changes) {
    Object.assign(this.place, changes);
    this.changed("place");
  }

  find(search) {
    this.go({ view: "events", table: "events", search, inView: 0 });
  }

  openRequest(request) {
    this.go({ view: "request", request, row: -1 });
  }

  openTimeLine(row, lanes) {
    this.range = null;
    this.go({ view: "timeline", row });
    this.fit(lanes);
    this.changed("pin");
  }

  get row() {
    return this.place.row;
  }

  /** The one name whose rate is shown, if not all are. */
  get rateName() {
    return this.model.names[this.place.rateOf];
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
    this.range = null;
    this.go({ row });
  }

  isMarked(time) {
    return this.range !== null && this.range.from <= time && time <= this.range.to;
  }

  mark(a, b) {
    this.range = { from: Math.round(Math.min(a, b)), to: Math.round(Math.max(a, b)) };
    this.changed("range");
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
