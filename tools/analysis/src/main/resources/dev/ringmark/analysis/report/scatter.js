// Latency over time: a shade for how many spans ended when and took how long, and the outliers as points.

const SCATTER = { left: 56, right: 14, top: 14, bottom: 20 };
const MOST_POINTS = 500;
const NUMBERED_POINTS = 5;

class Scatter {
  /** The last is called with the row of a point. */
  constructor(model, open) {
    this.model = model;
    this.surface = new Surface(byId("scatter"));
    /** By their least duration, each with the series of the operations that have such spans. */
    this.bands = [];
    this.points = [];
    this.ranked = [];
    this.chosen = -1;
    this.bounds = [1, 10];
    const { canvas } = this.surface;
    canvas.addEventListener("pointermove", (event) => {
      canvas.style.cursor = this.pointAt(event) < 0 ? "" : "pointer";
      showTooltip(event, this.describe(this.pointAt(event)));
    });
    canvas.addEventListener("pointerleave", (event) => showTooltip(event, []));
    canvas.addEventListener("click", (event) => this.pointAt(event) >= 0 && open(this.pointAt(event)));
    onKeys(canvas, {
      "ArrowLeft": () => this.move(-1),
      "ArrowRight": () => this.move(1),
      "Enter": () => this.chosen >= 0 && open(this.chosen),
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
    window.addEventListener("themechange", () => this.draw());
  }

  /** Takes operations that have spans, and the rows of the list below. */
  show(operations, ranked) {
    const { model } = this;
    const { durations } = model;
    const bands = new Map();
    for (const { spans } of operations) {
      spans.series ??= spans.overTime.map(({ ends }) => new Series(ends, model.latencyGrid));
      spans.overTime.forEach(({ from, to }, i) => {
        (bands.get(from) ?? bands.set(from, { from, to, series: [] }).get(from)).series.push(spans.series[i]);
      });
    }
    this.bands = [...bands.values()];
    const shown = new Set(operations);
    const rows = model.allRows().filter((row) => durations[row] >= 0 && shown.has(model.operation(row)));
    const usual = ({ spans }) => Math.max(2 * spans.p50, spans.p90);
    const isSlow = (row) => durations[row] > usual(model.operation(row));
    const slowest = (some) => some.sort((a, b) => durations[b] - durations[a]).slice(0, MOST_POINTS);
    const outliers = [...slowest(rows.filter(isSlow)), ...slowest(rows.filter((row) => model.isFailed(row)))];
    this.points = [...new Set([...ranked, ...outliers])].sort((a, b) => model.ends[a] - model.ends[b]);
    this.ranked = ranked;
    this.chosen = -1;
    const least = operations.reduce((ns, { spans }) => Math.min(ns, spans.min), Infinity);
    const most = largest([...operations.map(({ spans }) => spans.max), ...ranked.map((row) => durations[row])]);
    this.bounds = most > 0 ? [Math.max(1, least) / 1.5, most * 1.5] : [1, 10];
    const shaded = operations.every(({ spans }) => spans.overTime.length > 0);
    const shade = shaded ? "Shades count all spans" : "Shades count only some operations";
    byId("chart-caption").textContent = `${shade}; click an outlier`;
    this.draw();
  }

  x(time) {
    const { first, end } = this.model;
    return SCATTER.left + ((time - first) / (end - first)) * (this.surface.width - SCATTER.left - SCATTER.right);
  }

  y(ns) {
    const [low, high] = this.bounds.map(Math.log);
    const share = (high - Math.log(clamp(ns, ...this.bounds))) / (high - low);
    return SCATTER.top + share * (this.surface.height - SCATTER.top - SCATTER.bottom);
  }

  draw() {
    const { surface, model } = this;
    surface.clear();
    const [left, right] = [this.x(model.first), this.x(model.end)];
    if (right <= left) {
      return;
    }
    this.drawAxes(left, right);
    const columns = columnsOf(model.latencyGrid, model.first, model.end + 1, (right - left) / 5);
    const counts = this.bands.map(({ series }) => {
      const sums = new Float64Array(columns.length);
      series.forEach((one) => one.addCounts(columns, sums));
      return sums;
    });
    const most = Math.log(1 + largest(counts.map(largest)));
    this.bands.forEach(({ from, to }, band) => {
      const [top, bottom] = [Math.round(this.y(to)), Math.round(this.y(from))];
      counts[band].forEach((count, i) => {
        const [x1, x2] = [i, i + 1].map((edge) => clamp(this.x(columns.from + edge * columns.step), left, right));
        if (count > 0) {
          const opacity = 0.12 + (0.68 * Math.log(1 + count)) / most;
          surface.faintly(opacity, () => surface.bar(x1, x2, top, Math.max(1, bottom - top), colors.muted));
        }
      });
    });
    for (const gap of model.gaps.filter((each) => !each.skipped)) {
      surface.bar(Math.max(left, this.x(gap.start)), this.x(gap.end) + 1, this.y(0) + 1, 3, colors.bad);
    }
    this.points.forEach((row) => this.drawPoint(row));
  }

  drawAxes(left, right) {
    const { surface, model } = this;
    const [low, high] = this.bounds;
    const digits = high / low > 300 ? [1] : high / low > 8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
    for (let power = 0; power < 19; power++) {
      for (const ns of digits.map((digit) => digit * 10 ** power).filter((each) => each >= low && each <= high)) {
        surface.bar(left, right, Math.round(this.y(ns)), 1, colors.grid);
        surface.rightText(formatRounded(ns), left - 8, this.y(ns), colors.muted);
      }
    }
    const [from, to] = [model.first, model.end];
    const axis = { model, from, to, length: to - from, width: 1.6 * (right - left), x: (time) => this.x(time) };
    surface.bar(left, right, Math.round(this.y(0)), 1, colors.line);
    let free = 0;
    for (const { x, label } of ticksOf(axis)) {
      const half = surface.widthOf(label) / 2;
      if (x - half > free && x + half < surface.width) {
        surface.box(x, this.y(0), 1, 4, colors.muted);
        surface.text(label, x - half, this.y(0) + 12, colors.muted);
        free = x + half + 8;
      }
    }
  }

  drawPoint(row) {
    const { surface, model } = this;
    const { context } = surface;
    const [x, y, rank] = [this.x(model.ends[row]), this.y(model.durations[row]), this.ranked.indexOf(row)];
    context.beginPath();
    context.arc(x, y, row === this.chosen ? 6 : rank < 0 ? 2.5 : 4, 0, 2 * Math.PI);
    context.fillStyle = model.isFailed(row) ? colors.bad : colors.accent;
    context.strokeStyle = row === this.chosen ? colors.text : colors.page;
    context.lineWidth = row === this.chosen ? 2 : 1;
    context.fill();
    context.stroke();
    const isNear = (other) => Math.hypot(this.x(model.ends[other]) - x, this.y(model.durations[other]) - y) < 12;
    if (rank >= 0 && rank < NUMBERED_POINTS && !this.ranked.slice(0, rank).some(isNear)) {
      surface.rightText(`${rank + 1}`, x - 6, y - 4, colors.text);
    }
  }

  move(steps) {
    this.chosen = this.points[clamp(this.points.indexOf(this.chosen) + steps, 0, this.points.length - 1)] ?? -1;
    byId("chart-caption").textContent = this.describe(this.chosen)[0] ?? "There are no outliers";
    this.draw();
  }

  pointAt(event) {
    const { model } = this;
    const { x, y } = this.surface.pointOf(event);
    const distance = (row) => Math.hypot(this.x(model.ends[row]) - x, this.y(model.durations[row]) - y);
    return this.points.filter((row) => distance(row) < 9).sort((a, b) => distance(a) - distance(b))[0] ?? -1;
  }

  describe(row) {
    const { model } = this;
    if (row < 0) {
      return [];
    }
    const more = model.explanations.get(row)?.cause ?? model.summary(row);
    return [`${formatRounded(model.durations[row])} ${model.briefTitle(row)}`, shortened(more, 300)];
  }
}
