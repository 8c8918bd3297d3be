// Which span called which, across threads and services, and which requests the page holds whole.

const LEAST_FOR_TYPICAL = 6;

class Calls {
  constructor(model) {
    this.model = model;
    this.byCaller = null;
    this.wholeRequests = new Set(
      [...model.listed].filter(([, listed]) => listed.whole).map(([row]) => model.rows.request[row]),
    );
    this.wholeRequests.delete("");
  }

  /** The row of its parent, or -1. */
  caller(row) {
    const distance = this.model.rows.parent[row];
    return distance === 0 ? -1 : row - distance;
  }

  /** By their starts. */
  callees(span) {
    if (!this.byCaller) {
      this.byCaller = new Map();
      for (let row = 0; row < this.model.size; row++) {
        const caller = this.caller(row);
        if (caller >= 0) {
          (this.byCaller.get(caller) ?? this.byCaller.set(caller, []).get(caller)).push(row);
        }
      }
    }
    return this.byCaller.get(span) ?? [];
  }

  /** The span and its callers, from the innermost. Clocks that disagree could make those a circle. */
  ancestry(span) {
    const rows = new Set();
    for (let row = span; row >= 0 && !rows.has(row); row = this.caller(row)) {
      rows.add(row);
    }
    return [...rows];
  }

  /** The span and all that it led to, each after its caller. */
  subtree(span) {
    const rows = new Set([span]);
    rows.forEach((row) => this.callees(row).forEach((callee) => rows.add(callee)));
    return [...rows];
  }

  /** The outermost span that the row belongs to, or -1. */
  requestOf(row, lanes) {
    const { model } = this;
    let span = row;
    if (!model.isSpan(row)) {
      const time = (model.starts[row] + model.ends[row]) / 2;
      const id = model.rows.request[row];
      const isAround = (other) =>
        model.isSpan(other) &&
        (id ? model.rows.request[other] === id : model.onSameThread(row, other)) &&
        model.starts[other] <= time &&
        time <= model.ends[other];
      span = (id ? model.allRows() : lanes.of(row).rows).findLast(isAround) ?? -1;
    }
    return this.ancestry(span).at(-1) ?? -1;
  }

  /** Whether the span is in a listed request, and the page has all of that. */
  isListedWhole(span) {
    const { listed, rows } = this.model;
    return this.ancestry(span).some((row) => listed.get(row)?.whole || this.wholeRequests.has(rows.request[row]));
  }

  isWhole(span) {
    return this.model.complete || this.isListedWhole(span);
  }

  /** Another span of its operation that is whole, and near the median; or -1. */
  typicalFor(span) {
    const { model } = this;
    const operation = model.operation(span);
    const median = operation.spans?.count >= LEAST_FOR_TYPICAL ? operation.spans.p50 : NaN;
    const off = (row) => Math.abs(model.durations[row] - median);
    const near = (rows) =>
      rows
        .filter((row) => row !== span && model.operation(row) === operation && off(row) <= median / 2)
        .sort((a, b) => off(a) - off(b))
        .find((row) => this.isWhole(row));
    return near(model.complete ? model.allRows() : [...model.listed.keys()]) ?? -1;
  }
}
