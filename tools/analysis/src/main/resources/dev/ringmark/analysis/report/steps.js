// The steps of one request, as a tree: its spans on all threads, their time in queues, waits, pauses and events.

const LEAST_IN_RUN = 4;
const LEAST_LOGS_IN_RUN = 20;

/** A worker takes about this long to wake up. */
const LEAST_QUEUED = 100e3;

class Step {
  /** The kind is row, queue or run. A run has the row of its first step. */
  constructor(kind, row, start, end) {
    this.kind = kind;
    this.row = row;
    this.start = start;
    this.end = end;
    this.children = [];
    this.depth = 0;
    this.isOpen = kind !== "run";
  }
}

class Steps {
  constructor(lanes, calls, span) {
    const { model } = lanes;
    this.model = model;
    this.lanes = lanes;
    this.calls = calls;
    this.byRow = new Map();
    this.root = this.add(span, null);
    const id = calls.caller(span) < 0 ? model.rows.request[span] : "";
    const sameRequest = id ? model.allRows().filter((row) => model.rows.request[row] === id) : [];
    // Such as a task that began after the request was answered.
    const strays = sameRequest.filter((row) => row !== span && model.isSpan(row) && calls.caller(row) < 0);
    this.spans = [...new Set([span, ...strays].flatMap((row) => calls.subtree(row)))];
    this.spans.slice(1).forEach((row) => this.addSpan(row));
    /** The spans with which a thread began to work for it. */
    this.entries = this.spans.filter(
      (row) => row === span || calls.caller(row) < 0 || !model.onSameThread(row, calls.caller(row)),
    );
    this.ownCalls = new Map();
    [...this.entries].reverse().forEach((row) => this.addEvents(row));
    sameRequest.filter((row) => !this.byRow.has(row)).forEach((row) => this.add(row, this.root));
    this.addPauses();
    const timed = [...this.byRow.values()].filter((step) => !model.kind(step.row).role);
    this.from = timed.reduce((time, step) => Math.min(time, step.start), this.root.start);
    this.to = timed.reduce((time, step) => Math.max(time, step.end), this.from + 1);
    this.byRow.forEach((step) => (step.children = this.withRuns(step.children)));
  }

  add(row, parent) {
    const step = new Step("row", row, this.model.starts[row], this.model.ends[row]);
    parent?.children.push(step);
    this.byRow.set(row, step);
    return step;
  }

  addSpan(row) {
    const parent = this.byRow.get(this.calls.caller(row)) ?? this.root;
    const [start, { queued }] = [this.model.starts[row], this.model.extras(row)];
    if (queued >= LEAST_QUEUED) {
      parent.children.push(new Step("queue", row, start - queued, start));
    }
    this.add(row, parent);
  }

  /** A wait goes by its middle, since JFR's clock may differ from the trace's by a little. */
  addEvents(entry) {
    const { model, lanes } = this;
    const [start, end] = [model.starts[entry], model.ends[entry]];
    const id = model.rows.request[entry];
    // The thread of a span that ended elsewhere did other things meanwhile.
    const stayed = !model.extras(entry).endedOn;
    for (const level of [lanes.of(entry).instants, lanes.of(entry).waits]) {
      for (let i = level.firstReaching(start); model.starts[level.rows[i]] <= end; i++) {
        const row = level.rows[i];
        const [time, own] = [(model.starts[row] + model.ends[row]) / 2, model.rows.request[row]];
        const isInside = time >= start && time <= end && model.onSameThread(row, entry) && !this.byRow.has(row);
        const around = isInside && (!own || !id || own === id) ? this.innermost(entry, time) : -1;
        if (around >= 0 && (stayed || own || around !== entry)) {
          this.add(row, this.byRow.get(around));
        }
      }
    }
  }

  innermost(entry, time) {
    const { model } = this;
    for (let span = entry; ; ) {
      if (!this.ownCalls.has(span)) {
        const isOwn = (row) => model.onSameThread(row, entry);
        this.ownCalls.set(span, this.calls.callees(span).filter(isOwn));
      }
      const rows = this.ownCalls.get(span);
      const latest = rows[firstWhere(rows.length, (i) => model.starts[rows[i]] > time) - 1];
      if (!(model.ends[latest] >= time)) {
        return span;
      }
      span = latest;
    }
  }

  addPauses() {
    const { model } = this;
    for (const entry of this.entries) {
      const level = this.lanes.stops.get(model.thread(entry).process).pause;
      for (let i = level.firstReaching(model.starts[entry]); model.starts[level.rows[i]] < model.ends[entry]; i++) {
        if (model.ends[level.rows[i]] > model.starts[entry] && !this.byRow.has(level.rows[i])) {
          this.add(level.rows[i], this.byRow.get(entry));
        }
      }
    }
  }

  /** Sorts by start, and folds the steps that are alike into one, which stands where the first did. */
  withRuns(steps) {
    const { model } = this;
    const alike = new Map();
    for (const step of steps.sort((a, b) => a.start - b.start)) {
      const key = `${step.kind} ${model.title(step.row)}`;
      (alike.get(key) ?? alike.set(key, []).get(key)).push(step);
    }
    const folded = [...alike.values()].flatMap((all) => {
      if (all.length < (model.kind(all[0].row).log ? LEAST_LOGS_IN_RUN : LEAST_IN_RUN)) {
        return all;
      }
      return [Object.assign(new Step("run", all[0].row, all[0].start, all.at(-1).end), { children: all })];
    });
    return folded.sort((a, b) => a.start - b.start);
  }

  /** The steps that are not folded away, each before its children. */
  lines() {
    const lines = [];
    for (const work = [this.root]; work.length > 0; ) {
      const step = work.pop();
      lines.push(step);
      for (let i = step.isOpen ? step.children.length - 1 : -1; i >= 0; i--) {
        step.children[i].depth = step.depth + 1;
        work.push(step.children[i]);
      }
    }
    return lines;
  }

  samples() {
    return [...new Set(this.entries.flatMap((row) => this.lanes.samplesIn(row)))];
  }
}
