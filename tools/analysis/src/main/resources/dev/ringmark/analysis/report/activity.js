// What threads did beside their events: their states, as StateSegments writes them, and the JVM's samples.

const STATES = ["running", "preempted", "blocked"];
const CPU = 0;
const ALLOCATION = 1;

class States {
  constructor(numbers) {
    this.size = numbers.length / 4;
    this.starts = new Float64Array(this.size);
    this.ends = new Float64Array(this.size);
    /** For each state, its time before each segment. */
    this.sums = STATES.map(() => new Float64Array(this.size + 1));
    let time = 0;
    for (let i = 0; i < this.size; i++) {
      const [gap, length, running, preempted] = numbers.slice(4 * i, 4 * i + 4);
      this.starts[i] = time + gap;
      time += gap + length;
      this.ends[i] = time;
      [running, preempted, 1000 - running - preempted].forEach((share, state) => {
        this.sums[state][i + 1] = this.sums[state][i] + (length * share) / 1000;
      });
    }
  }

  before(time) {
    const i = firstWhere(this.size, (each) => this.ends[each] > time);
    const part = i < this.size ? Math.max(0, time - this.starts[i]) / (this.ends[i] - this.starts[i]) : 0;
    return this.sums.map((sums) => sums[i] + (part > 0 ? part * (sums[i + 1] - sums[i]) : 0));
  }

  /** The time in each state. */
  between(from, to) {
    const earlier = this.before(from);
    return this.before(to).map((sum, state) => sum - earlier[state]);
  }

  /** As in "running 3 ms, blocked 20 ms". */
  describe(from, to) {
    const times = this.between(from, to);
    const unknown = to - from - times.reduce((a, b) => a + b);
    return [...times, unknown]
      .map((ns, state) => (ns >= 1 ? `${STATES[state] ?? "unknown"} ${formatRounded(ns)}` : ""))
      .filter(Boolean)
      .join(", ");
  }

  /** Stacks the states' shares of each pixel. Where they are unknown there is a dotted line. */
  draw(surface, timeAt, left, right, y, height) {
    let earlier = this.before(timeAt(Math.floor(left)));
    for (let x = Math.floor(left); x < right; x++) {
      const later = this.before(timeAt(x + 1));
      let top = y;
      for (let state = 0; state < STATES.length; state++) {
        const size = (height * (later[state] - earlier[state])) / (timeAt(x + 1) - timeAt(x));
        if (size > 0) {
          surface.box(x, top, 1, size, colors[STATES[state]]);
          top += size;
        }
      }
      if (top === y && x % 4 === 0) {
        surface.box(x, y + Math.floor(height / 2), 1, 1, colors.muted);
      }
      earlier = later;
    }
  }
}

/** A sample is an index. Its stack is a node of a tree, whose root is 0. */
class Samples {
  constructor(data) {
    this.data = data;
    this.byLane = new Map();
    data.lane.forEach((lane, sample) => (this.byLane.get(lane) ?? this.byLane.set(lane, []).get(lane)).push(sample));
  }

  has(kind) {
    return this.data.profiles[0].cells.some((cell) => cell[0] === kind);
  }

  /** Takes the index of a lane. */
  between(lane, from, to) {
    const samples = this.byLane.get(lane) ?? [];
    const first = (time) => firstWhere(samples.length, (i) => this.data.time[samples[i]] >= time);
    return samples.slice(first(from), first(to));
  }

  /** The indexes of its frames, from the innermost. */
  framesOf(node) {
    const frames = [];
    for (let at = node; at > 0; at -= this.data.up[at - 1]) {
      frames.push(this.data.frame[at - 1]);
    }
    return frames;
  }

  /** Lines for a tooltip. */
  describe(sample) {
    const { kind, weight, node, frames } = this.data;
    const title = kind[sample] === CPU ? "CPU sample" : `Allocation sample of ${formatBytes(weight[sample])}`;
    const innermost = this.framesOf(node[sample]).slice(0, 8);
    return [title, ...innermost.map((frame) => frames[frame])];
  }

  /** A tick for each, but only one of a kind in a pixel. */
  draw(surface, samples, xOf, y) {
    const last = [NaN, NaN];
    for (const sample of samples) {
      const [x, kind] = [Math.round(xOf(this.data.time[sample])), this.data.kind[sample]];
      if (x !== last[kind]) {
        surface.box(x, y + 3 * kind, 1.5, 3, kind === CPU ? colors.text : colors.allocation);
        last[kind] = x;
      }
    }
  }
}

/** For the views that draw them. */
function activityLegend(lanes) {
  const states = lanes.hasStates ? STATES.map((state) => [state, state]) : [];
  const kinds = [
    ["text", "CPU sample"],
    ["allocation", "allocation sample"],
  ].filter((entry, kind) => lanes.samples.has(kind));
  const roles = [
    ["wait", "wait"],
    ["pause", "pause"],
  ].filter(([role]) => lanes.model.kinds.some((kind) => kind.role === role));
  return [...legend([...roles, ...kinds, ...states]), ...(lanes.hasStates ? ["⋯ state unknown"] : [])];
}
