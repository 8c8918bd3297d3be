// The trace, as PageData writes it. A plain time is a number of nanoseconds since the start; a row is an index.

const INSTANT = -1;
const OPEN = -2;
const PALETTE = [
  "#6ea8fe",
  "#f6b756",
  "#62c9a1",
  "#c39bf0",
  "#5fcde0",
  "#f29bc4",
  "#b3cf62",
  "#e2a07c",
  "#98a2f5",
  "#e6d55e",
  "#86c2bc",
  "#c7ac91",
];
/** The fields of a JVM event that became its time, its thread and its stack. */
const SHOWN_AS_ROW = ["start", "duration", "waiter", "waiter_tid", "frames"];
const NO_EXTRAS = { failure: null, stack: null, endedOn: null, queued: 0, slowest: false, wholeInside: false };

/** As in GET /orders/{id} (http:server). The label of an operation may be empty. */
function operationTitle(name, label) {
  return label ? `${label} (${name})` : name;
}

async function readData() {
  const holder = byId("data");
  const text = atob(holder.textContent);
  holder.remove();
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Model {
  constructor(data) {
    this.origin = BigInt(data.start);
    this.end = Math.max(1, this.relative(data.end));
    /** The time of the first event. A wait or a span may have begun before. */
    this.first = Math.min(this.relative(data.first), this.end - 1);
    this.complete = data.complete;
    this.statesJoined = data.statesJoined;
    this.spanBound = data.spanBound;
    this.nameGrid = data.nameGrid;
    this.threadGrid = data.threadGrid;
    this.processes = data.processes;
    this.threads = data.threads;
    this.kinds = data.kinds;
    this.rows = data.rows;
    this.paths = data.paths;
    this.latencyGrid = data.latencyGrid;
    this.binStarts = data.binStarts;
    this.size = data.rows.step.length;
    this.events = new Series(data.events, data.nameGrid);
    this.names = data.names.map((name) => ({ ...name, events: new Series(name.events, data.nameGrid), listed: 0 }));
    this.busiest = [...this.names].sort((a, b) => a.unlisted - b.unlisted || b.events.total - a.events.total);
    this.busiest.forEach((name, rank) => (name.color = PALETTE[rank % PALETTE.length]));
    this.colors = new Map(this.names.map((name) => [name.name, name.color]));
    this.operations = data.operations.map((operation, index) => {
      const { name, color, threshold, jvm, server } = this.names[operation.counted];
      const title = operationTitle(briefName(name), operation.label);
      return { ...operation, index, name, color, threshold, jvm, server, title };
    });
    /** The requests that a service answered first, and the JVM's events last. */
    this.byImportance = [...this.operations].sort(
      (a, b) => b.server - a.server || a.jvm - b.jvm || (b.spans?.total ?? 0) - (a.spans?.total ?? 0),
    );
    this.hasSpans = this.operations.some((operation) => operation.spans && !operation.jvm);
    this.gaps = data.gaps.map((gap) => ({ ...gap, start: this.relative(gap.from), end: this.relative(gap.to) }));

    this.exactStarts = new BigInt64Array(this.size);
    this.starts = new Float64Array(this.size);
    this.ends = new Float64Array(this.size);
    this.durations = Float64Array.from(data.rows.duration, Number);
    let time = this.origin;
    for (let row = 0; row < this.size; row++) {
      time = BigInt.asIntN(64, time + BigInt(data.rows.step[row]));
      this.exactStarts[row] = time;
      this.starts[row] = Number(time - this.origin);
      this.ends[row] = this.isOpen(row) ? this.end : this.starts[row] + Math.max(0, this.durations[row]);
      this.name(row).listed++;
    }
    const rowOf = new Map([...data.listed, ...data.explanations].map(({ span }) => [span, -1]));
    data.rows.span.forEach((span, row) => rowOf.has(span) && rowOf.set(span, row));
    const withRows = (items) => items.map((item) => [rowOf.get(item.span), item]).filter(([row]) => row >= 0);
    /** By their rows, and the explanations the slowest first. */
    this.listed = new Map(withRows(data.listed));
    this.explanations = new Map(withRows(data.explanations));
    this.oneDay = formatTime(this.origin).slice(0, 10) === formatTime(BigInt(data.end)).slice(0, 10);
  }

  /** Over the whole trace. */
  rateOf(count) {
    return this.end - this.first > 1 ? formatRate(count, this.end - this.first) : "";
  }

  relative(epochNs) {
    return Number(BigInt(epochNs) - this.origin);
  }

  absolute(time) {
    return this.origin + BigInt(Math.round(time));
  }

  /** Without the date, where that is always the same. */
  clock(epochNs) {
    return this.oneDay ? formatClock(epochNs) : formatTime(epochNs);
  }

  allRows() {
    return Array.from(this.starts.keys());
  }

  kind(row) {
    return this.kinds[this.rows.kind[row]];
  }

  name(row) {
    return this.names[this.kind(row).counted];
  }

  /** An instant has none. */
  operation(row) {
    return this.operations[this.rows.operation[row]];
  }

  label(row) {
    return this.operation(row)?.label ?? "";
  }

  title(row) {
    return operationTitle(this.kind(row).name, this.label(row));
  }

  briefTitle(row) {
    return operationTitle(briefName(this.kind(row).name), this.label(row));
  }

  /** With its process, if there are several. */
  place(row) {
    return (this.processes.length > 1 ? `${this.process(row).label} ` : "") + this.thread(row).label;
  }

  onSameThread(row, other) {
    const [one, two] = [this.thread(row), this.thread(other)];
    return one.id === two.id && one.process === two.process && one.lane === two.lane;
  }

  /** The spans that ended, the slowest first. Those that are only in the sample would pass for the next slowest. */
  ranked() {
    const bound = this.complete ? -1 : this.spanBound;
    this.slowestFirst ??= this.allRows()
      .filter((row) => this.isSpan(row) && (this.durations[row] > bound || this.extras(row).slowest))
      .sort((a, b) => this.durations[b] - this.durations[a]);
    return this.slowestFirst;
  }

  colorOfName(name) {
    if (!this.colors.has(name)) {
      this.colors.set(name, colorByText(name));
    }
    return this.colors.get(name);
  }

  color(row) {
    const { name, role } = this.kind(row);
    return role === "wait" ? colors.wait : role === "pause" ? colors.pause : this.colorOfName(name);
  }

  thread(row) {
    return this.threads[this.rows.thread[row]];
  }

  process(row) {
    return this.processes[this.thread(row).process];
  }

  extras(row) {
    return this.rows.extras[row] ?? NO_EXTRAS;
  }

  isInstant(row) {
    return this.durations[row] === INSTANT;
  }

  /** What the JVM reports has a duration too, and a role: wait, pause, throttle or work. */
  isSpan(row) {
    return !this.isInstant(row) && !this.kind(row).role;
  }

  isOpen(row) {
    return this.durations[row] === OPEN;
  }

  isFailed(row) {
    return this.extras(row).failure !== null;
  }

  durationText(row) {
    return this.isInstant(row) ? "" : this.isOpen(row) ? "never ended" : formatExact(this.rows.duration[row]);
  }

  /** Pairs of a field's name and its value with the unit. */
  fields(row) {
    const kind = this.kind(row);
    const values = this.rows.values[row]?.split("\t");
    const withUnit = (value, unit) => (unit && value !== "null" ? `${value} ${unit}` : value);
    const all = values ? kind.fields.map((field, i) => [field, withUnit(values[i], kind.units[i])]) : [];
    return kind.role ? all.filter(([field]) => !SHOWN_AS_ROW.includes(field)) : all;
  }

  /** The failure and the values on one line. A marker without fields of its own has its text. */
  summary(row) {
    const kind = this.kind(row);
    if (kind.log && this.fields(row).length > 0) {
      const { logger, message, mdc } = Object.fromEntries(this.fields(row));
      return `${message} logger=${logger}${(mdc ?? "null") === "null" ? "" : ` mdc=${mdc}`}`;
    }
    const level = kind.level && kind.level !== "info" ? `[${kind.level}] ` : "";
    const failure = this.isFailed(row) ? `failed: ${this.extras(row).failure} ` : "";
    const values = this.fields(row).map((field) => `${field[0]}=${field[1]}`);
    return level + failure + [kind.ownFields ? "" : kind.format, ...values].filter(Boolean).join(" ");
  }
}
