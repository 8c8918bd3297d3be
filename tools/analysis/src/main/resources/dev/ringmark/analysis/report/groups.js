// Orders the lanes: those of the selection, and then each process's busiest, with pools and idle threads folded.

const HEADING_HEIGHT = 22;
const LEAST_IN_POOL = 6;
const SHOWN_OF_POOL = 3;
const MOST_PINNED = 12;

/** A line above some lanes, or above pools. While it is closed, only the first few are shown. */
class Heading {
  constructor(label, note, members, shownClosed, closed) {
    this.label = label;
    this.note = note;
    this.members = members;
    this.shownClosed = shownClosed;
    this.closed = closed;
    this.isPool = closed;
    this.top = 0;
    this.height = HEADING_HEIGHT;
  }
}

/** What threads of one pool have in common, as in http-nio-8080-exec-*. Virtual threads often have no name. */
function poolName(label) {
  return /^#\d+$/.test(label) ? "unnamed threads" : label.replace(/\d+(?=\D*$)/, "*");
}

function busiestFirst(a, b) {
  return b.work[0] - a.work[0] || b.work[1] - a.work[1];
}

/** Takes a process's lanes, and returns lanes and pools. */
function foldPools(lanes) {
  const byName = new Map();
  const idle = [];
  for (const lane of lanes.sort(busiestFirst)) {
    const name = poolName(lane.thread.label);
    const isIdle = lane.work[1] === 0 && !lane.thread.jvm;
    (isIdle ? idle : (byName.get(name) ?? byName.set(name, []).get(name))).push(lane);
  }
  const pool = (name, members, shown) => {
    const work = [0, 1].map((i) => members.reduce((sum, lane) => sum + lane.work[i], 0));
    const heading = Object.assign(new Heading(name, counted(members.length, "thread"), members, shown, true), { work });
    return members.length < LEAST_IN_POOL ? members : [heading];
  };
  const busy = [...byName].flatMap(([name, members]) => pool(name, members, SHOWN_OF_POOL));
  return [...busy.sort(busiestFirst), ...pool("only waiting", idle, 0)];
}

class Lanes {
  constructor(model, data) {
    this.model = model;
    this.samples = new Samples(data.samples);
    this.all = data.lanes.map((lane, i) => new Lane(model, i, model.threads[lane.thread], lane.events, lane.states));
    const others = { label: "other threads", id: "", process: -1, jvm: false };
    this.all.push(new Lane(model, this.all.length, others, data.otherThreads, []));
    this.hasStates = this.all.some((lane) => lane.states.size > 0);
    this.depths = Int16Array.from(model.starts.keys(), (row) => this.of(row).add(row));
    const byProcess = new Map([...model.processes.keys(), -1].map((process) => [process, []]));
    for (const lane of this.all) {
      const samples = this.samples.byLane.get(lane.index)?.length ?? 0;
      const events = lane.events.total + lane.rows.length - lane.waits.rows.length + samples;
      lane.work = [lane.thread.jvm ? 0 : lane.spanTime, events];
      if (events > 0 || lane.rows.length > 0) {
        byProcess.get(lane.thread.process).push(lane);
      }
    }
    /** By process: what held up all its threads. */
    this.stops = new Map();
    this.groups = [...byProcess].map(([index, lanes]) => {
      const { label, host } = model.processes[index] ?? { label: "all processes", host: "" };
      const stops = { "throttle": new Level(model), "pause": new Level(model) };
      lanes.find((lane) => lane.thread.jvm)?.rows.forEach((row) => stops[model.kind(row).role]?.add(row));
      this.stops.set(index, stops);
      const note = `${host ? `on ${host}, ` : ""}${counted(lanes.length, "lane")}`;
      const work = [0, 1].map((i) => lanes.reduce((sum, lane) => sum + lane.work[i], 0));
      return Object.assign(new Heading(label, note, foldPools(lanes), 0, false), { work, lanes });
    });
    this.groups.sort(busiestFirst);
    this.pinned = new Heading("Selected", "the threads of the selected event and its request", [], 0, false);
    this.filter = "";
    /** The headings and lanes that are shown, from top to bottom. */
    this.placed = [];
    this.height = 0;
    this.place();
  }

  of(row) {
    return this.all[this.model.thread(row).lane];
  }

  /** The later rows of its lane that began before the span ended. */
  during(span) {
    const { starts, ends } = this.model;
    const { rows } = this.of(span);
    const first = firstWhere(rows.length, (i) => rows[i] > span);
    const last = firstWhere(rows.length, (i) => starts[rows[i]] > ends[span]);
    return rows.slice(first, last);
  }

  /** Those of its thread, unless it ended on another: its own did other things meanwhile. */
  samplesIn(span) {
    const { model } = this;
    const isOwn = !model.extras(span).endedOn;
    return isOwn ? this.samples.between(this.of(span).index, model.starts[span], model.ends[span]) : [];
  }

  /** Moves the lanes of the rows to the top. */
  pin(rows) {
    this.pinned.members = [...new Set(rows.map((row) => this.of(row)))].slice(0, MOST_PINNED);
    this.pinned.closed = false;
  }

  place() {
    const wanted = this.filter.toLowerCase();
    const isLeft = (item) => !this.pinned.members.includes(item);
    const open = (heading, members) => [heading, ...members.slice(0, heading.closed ? heading.shownClosed : Infinity)];
    const unfold = (item) => (item instanceof Heading ? open(item, item.members.filter(isLeft)) : [item]);
    const shown = this.groups.flatMap((group) => {
      const words = (lane) => `${group.label} ${lane.thread.label} ${lane.thread.id}`.toLowerCase();
      const found = wanted ? group.lanes.filter((lane) => words(lane).includes(wanted)) : group.members;
      const members = found.filter(isLeft);
      return members.length > 0 ? open(group, members.flatMap(unfold)) : [];
    });
    this.placed = this.pinned.members.length > 0 ? [...open(this.pinned, this.pinned.members), ...shown] : shown;
    this.height = 0;
    for (const item of this.placed) {
      item.top = this.height;
      this.height += item.height;
    }
  }

  indexAt(y) {
    return firstWhere(this.placed.length, (i) => this.placed[i].top + this.placed[i].height > y);
  }
}
