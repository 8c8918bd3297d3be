// Sorts the rows into a lane for each thread, and places the lanes below the headings of their processes.

const HEADING_HEIGHT = 22;
const STRIP_HEIGHT = 20;
const LEVEL_HEIGHT = 17;
const MAX_LEVELS = 12;

/** Rows by their start. Only in a lane's last level may they overlap. */
class Level {
  constructor(model) {
    this.model = model;
    this.rows = [];
    /** The latest end so far, which is sorted even where rows overlap. */
    this.reach = [];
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

class Lane {
  constructor(model, thread, events) {
    this.model = model;
    this.thread = thread;
    this.events = new Series(events, model.threadGrid);
    this.rows = [];
    this.instants = new Level(model);
    this.levels = [];
    this.top = 0;
  }

  /** Returns the level of a span, or -1 for an instant. */
  add(row) {
    this.rows.push(row);
    if (this.model.isInstant(row)) {
      this.instants.add(row);
      return -1;
    }
    let depth = this.levels.findIndex((level) => level.isFreeAt(this.model.starts[row]));
    if (depth < 0 && this.levels.length < MAX_LEVELS) {
      this.levels.push(new Level(this.model));
    }
    depth = depth < 0 ? this.levels.length - 1 : depth;
    this.levels[depth].add(row);
    return depth;
  }

  get height() {
    return STRIP_HEIGHT + this.levels.length * LEVEL_HEIGHT + 3;
  }
}

class Lanes {
  constructor(model, data) {
    this.model = model;
    this.all = data.lanes.map((lane) => new Lane(model, model.threads[lane.thread], lane.events));
    this.all.push(new Lane(model, { label: "other threads", id: "", process: -1 }, data.otherThreads));
    this.depths = Int8Array.from(model.allRows(), (row) => this.of(row).add(row));
    const order = new Intl.Collator("en", { numeric: true });
    const used = this.all.filter((lane) => lane.events.total > 0 || lane.rows.length > 0);
    used.sort((a, b) => order.compare(a.thread.label, b.thread.label));
    const groups = new Map([...model.processes.keys(), -1].map((process) => [process, []]));
    used.forEach((lane) => groups.get(lane.thread.process).push(lane));
    this.groups = [...groups].map(([index, lanes]) => {
      const process = model.processes[index] ?? { label: "all processes", host: "" };
      return { process, lanes, closed: false, top: 0, height: HEADING_HEIGHT };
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
      this.groups.find((group) => group.lanes.includes(lane)).closed = false;
      this.place();
    }
  }

  indexAt(y) {
    return firstWhere(this.placed.length, (i) => this.placed[i].top + this.placed[i].height > y);
  }
}
