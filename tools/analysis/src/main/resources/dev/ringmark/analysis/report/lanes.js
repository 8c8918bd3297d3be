// Sorts the rows into a lane for each thread, and places the lanes below the headings of their processes.

const HEADING_HEIGHT = 22;
const STRIP_HEIGHT = 20;
const FOLDED_LEVELS = 8;
const MAX_LEVELS = 1000;

/** Rows by their start. Only in a lane's last level may they overlap. */
class Level {
  constructor(model) {
    this.model = model;
    this.rows = [];
    /** The latest end so far, which is sorted even where rows overlap. */
    this.reach = [];
  }

  get last() {
    return this.rows[this.rows.length - 1];
  }

  isFreeAt(time) {
    return this.rows.length === 0 || this.reach[this.rows.length - 1] <= time;
  }

  add(row) {
    this.reach.push(Math.max(this.model.ends[row], this.reach[this.rows.length - 1] ?? 0));
    this.rows.push(row);
  }

  firstReaching(time) {
    return firstWhere(this.rows.length, (i) => this.reach[i] >= time);
  }

  /** The row at the time or closest to it within the slack, or -1. Of overlapping ones, the one drawn on top. */
  nearest(time, slack) {
    const { starts, ends } = this.model;
    let found = -1;
    let least = slack;
    for (let i = this.firstReaching(time - slack); i < this.rows.length && starts[this.rows[i]] <= time + slack; i++) {
      const distance = Math.max(0, starts[this.rows[i]] - time, time - ends[this.rows[i]]);
      if (distance <= least) {
        found = this.rows[i];
        least = distance;
      }
    }
    return found;
  }
}

/** From the top: a strip of counts and instants, the waits that the JVM reported, and the spans as a flame chart. */
class Lane {
  constructor(model, thread, events) {
    this.model = model;
    this.thread = thread;
    this.events = new Series(events, model.threadGrid);
    this.rows = [];
    this.instants = new Level(model);
    this.waits = new Level(model);
    this.levels = [];
    /** While spans are added: all levels from this one on are free. */
    this.busy = 0;
    this.unfolded = false;
    this.group = null;
    this.top = 0;
  }

  /** Returns the row's level, which is negative if it has none. */
  add(row) {
    const { model, levels } = this;
    this.rows.push(row);
    if (model.isInstant(row) || model.kind(row).role === "wait") {
      (model.isInstant(row) ? this.instants : this.waits).add(row);
      return -1;
    }
    const [start, end] = [model.starts[row], model.ends[row]];
    while (this.busy > 0 && levels[this.busy - 1].isFreeAt(start)) {
      this.busy--;
    }
    let around = this.busy - 1;
    while (around >= 0 && !(model.ends[levels[around].last] >= end && !levels[around].isFreeAt(start))) {
      around--;
    }
    // A sampled call keeps its true depth, and so does not pass for a callee of whatever else was kept.
    let depth = Math.min(Math.max(around + 1, model.rows.depth[row]), MAX_LEVELS - 1);
    while (depth < Math.min(this.busy, MAX_LEVELS - 1) && !levels[depth].isFreeAt(start)) {
      depth++;
    }
    while (levels.length <= depth) {
      levels.push(new Level(model));
    }
    levels[depth].add(row);
    this.busy = Math.max(this.busy, depth + 1);
    return depth;
  }

  get canFold() {
    return this.levels.length > FOLDED_LEVELS;
  }

  get shownLevels() {
    return this.canFold && !this.unfolded ? FOLDED_LEVELS : this.levels.length;
  }

  /** From its own top. */
  levelTop(depth) {
    return STRIP_HEIGHT + (depth + (this.waits.rows.length > 0 ? 1 : 0)) * LEVEL_HEIGHT;
  }

  get height() {
    return this.levelTop(this.shownLevels) + (this.shownLevels < this.levels.length ? 8 : 3);
  }
}

class Lanes {
  constructor(model, data) {
    this.model = model;
    this.all = data.lanes.map((lane) => new Lane(model, model.threads[lane.thread], lane.events));
    this.all.push(new Lane(model, { label: "other threads", id: "", process: -1, jvm: false }, data.otherThreads));
    this.depths = new Int16Array(model.size);
    this.callers = new Int32Array(model.size);
    for (let row = 0; row < model.size; row++) {
      this.depths[row] = this.of(row).add(row);
      this.callers[row] = model.rows.parent[row] === 0 ? -1 : row - model.rows.parent[row];
    }
    const order = new Intl.Collator("en", { numeric: true });
    const used = this.all.filter((lane) => lane.events.total > 0 || lane.rows.length > 0);
    used.sort((a, b) => b.thread.jvm - a.thread.jvm || order.compare(a.thread.label, b.thread.label));
    const groups = new Map([...model.processes.keys(), -1].map((process) => [process, []]));
    used.forEach((lane) => groups.get(lane.thread.process).push(lane));
    this.groups = [...groups].map(([index, lanes]) => {
      const process = model.processes[index] ?? { label: "all processes", host: "" };
      const stops = { "throttle": new Level(model), "pause": new Level(model) };
      const group = { process, lanes, stops, closed: false, top: 0, height: HEADING_HEIGHT };
      for (const lane of lanes) {
        lane.group = group;
        (lane.thread.jvm ? lane.rows : []).forEach((row) => stops[model.kind(row).role]?.add(row));
      }
      return group;
    });
    this.filter = "";
    /** The groups and lanes that are shown, from top to bottom. */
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

  callees(span) {
    return this.during(span).filter((row) => this.callers[row] === span);
  }

  place() {
    this.placed = [];
    const wanted = this.filter.toLowerCase();
    for (const group of this.groups) {
      const words = (lane) => `${group.process.label} ${lane.thread.label} ${lane.thread.id}`.toLowerCase();
      const lanes = wanted ? group.lanes.filter((lane) => words(lane).includes(wanted)) : group.lanes;
      if (lanes.length > 0) {
        this.placed.push(group);
        (group.closed ? [] : lanes).forEach((lane) => this.placed.push(lane));
      }
    }
    this.height = 0;
    for (const item of this.placed) {
      item.top = this.height;
      this.height += item.height;
    }
  }

  /** Makes sure that the lane is among those shown. */
  uncover(lane) {
    if (!this.placed.includes(lane)) {
      this.filter = "";
      lane.group.closed = false;
      this.place();
    }
  }

  indexAt(y) {
    return firstWhere(this.placed.length, (i) => this.placed[i].top + this.placed[i].height > y);
  }
}
