// The lane of one thread, with its rows sorted into levels.

const STATE_HEIGHT = 6;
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

/** From the top: a strip of counts, samples and instants, the JVM's waits, the spans, and the thread's states. */
class Lane {
  constructor(model, index, thread, events, states) {
    this.index = index;
    this.states = new States(states);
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
    /** Its time in spans and its events, by which lanes are ordered. */
    this.work = [0, 0];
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

  get statesTop() {
    return this.levelTop(this.shownLevels) + (this.shownLevels < this.levels.length ? 5 : 0);
  }

  get height() {
    return this.statesTop + (this.states.size > 0 ? STATE_HEIGHT : 0) + 3;
  }

  /** In its outermost spans. */
  get spanTime() {
    const { durations } = this.model;
    return (this.levels[0]?.rows ?? []).reduce((sum, row) => sum + Math.max(0, durations[row]), 0);
  }
}
