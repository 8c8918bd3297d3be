// Counts over time, and searching sorted things.

/** The first index from 0 to length at which the test holds, given that it holds for all later ones. */
function firstWhere(length, test) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

function largest(values) {
  return values.reduce((a, b) => Math.max(a, b), 0);
}

/** Keeps running sums, so that drawing costs the same however many cells there are. */
class Series {
  constructor(pairs, grid) {
    const size = pairs.length / 2;
    this.starts = new Float64Array(size);
    this.sums = new Float64Array(size + 1);
    let cell = 0;
    for (let i = 0; i < size; i++) {
      cell += pairs[2 * i];
      this.starts[i] = cell * grid.cell - grid.lead;
      this.sums[i + 1] = this.sums[i] + pairs[2 * i + 1];
    }
    this.total = this.sums[size];
  }

  before(time) {
    return this.sums[firstWhere(this.starts.length, (i) => this.starts[i] >= time)];
  }

  /** Adds its counts in the columns to others. For thousands of series with a few cells each. */
  addCounts(columns, counts) {
    for (let i = firstWhere(this.starts.length, (cell) => this.starts[cell] >= columns.from); ; i++) {
      const column = Math.floor((this.starts[i] - columns.from) / columns.step);
      if (!(column < columns.length)) {
        return;
      }
      counts[column] += this.sums[i + 1] - this.sums[i];
    }
  }

  /** The count in each of the columns. */
  counts(columns) {
    const counts = new Float64Array(columns.length);
    let previous = this.before(columns.from);
    for (let i = 0; i < columns.length; i++) {
      const next = this.before(columns.from + (i + 1) * columns.step);
      counts[i] = next - previous;
      previous = next;
    }
    return counts;
  }
}

/** At most that many columns over a range. Each is made of whole cells, so its count is exact and panning keeps it. */
function columnsOf(grid, from, to, most) {
  const step = Math.max(grid.cell, 2 ** Math.ceil(Math.log2((to - from) / most)));
  const first = Math.floor((from + grid.lead) / step) * step - grid.lead;
  return { from: first, step, length: Math.ceil((to - first) / step) };
}
