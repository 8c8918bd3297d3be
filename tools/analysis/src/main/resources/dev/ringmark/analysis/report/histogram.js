// The durations of one operation. Both axes are logarithmic, so that one slow span shows beside a million others.

const PLOT = { left: 44, right: 16, top: 30, bottom: 22 };

class Histogram {
  /** A click on a bar searches for its spans, if there is a search. */
  constructor(canvas, caption, binStarts, search) {
    this.caption = caption;
    /** The least and the most of the axis, where it must be that of another histogram. */
    this.range = null;
    this.surface = new Surface(canvas);
    /** The bin that the keys are at. */
    this.chosen = null;
    this.operation = null;
    this.binStarts = binStarts;
    /** Those in use, each with its least duration, that of the next, and its count. */
    this.bins = [];
    canvas.addEventListener("pointermove", (event) => showTooltip(event, this.describe(this.binAt(event))));
    canvas.addEventListener("pointerleave", (event) => showTooltip(event, []));
    const list = (bin) => {
      if (bin) {
        const { name, label } = this.operation;
        search?.(`${operationQuery(name, label)} dur>=${BigInt(bin[0])}ns dur<${BigInt(bin[1])}ns`);
      }
    };
    canvas.addEventListener("click", (event) => list(this.binAt(event)));
    onKeys(canvas, {
      "ArrowLeft": () => this.move(-1),
      "ArrowRight": () => this.move(1),
      "Enter": () => list(this.chosen),
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
    window.addEventListener("themechange", () => this.draw());
  }

  show(operation) {
    this.operation = operation;
    const { spans, threshold } = operation;
    this.bins = (spans?.counts ?? [])
      .map((count, i) => [this.binStarts[spans.firstBin + i], this.binStarts[spans.firstBin + i + 1], count])
      .filter((bin) => bin[2] > 0);
    const range = spans
      ? `${counted(spans.count, "span")} from ${formatRounded(spans.min)} to ${formatRounded(spans.max)}`
      : "none ended";
    const cut = threshold > 0 ? `; those under ${formatRounded(threshold)} were not recorded` : "";
    this.caption.textContent = `${operation.label || briefName(operation.name)}: ${range}${cut}`;
    this.chosen = null;
    this.draw();
  }

  move(steps) {
    this.chosen = this.bins[clamp(this.bins.indexOf(this.chosen) + steps, 0, this.bins.length - 1)];
    this.caption.textContent = this.describe(this.chosen).join("; ");
    this.draw();
  }

  x(ns) {
    const [least, most] = this.range ?? [this.bins[0][0], this.bins.at(-1)[1]];
    const log = (value) => Math.log2(Math.max(value, 0.5));
    const [low, high] = [log(least) - 0.5, log(most) + 0.5];
    return PLOT.left + ((log(ns) - low) / (high - low)) * (this.surface.width - PLOT.left - PLOT.right);
  }

  draw() {
    const { surface } = this;
    surface.clear();
    const spans = this.operation?.spans;
    if (!spans || surface.width <= PLOT.left + PLOT.right) {
      return;
    }
    const bottom = surface.height - PLOT.bottom;
    const most = largest(this.bins.map((bin) => bin[2]));
    const y = (count) => Math.round(bottom - (Math.log(2 * count) / Math.log(2 * most)) * (bottom - PLOT.top));
    for (let count = 1; count <= most; count *= 10) {
      surface.bar(PLOT.left, surface.width - PLOT.right, y(count), 1, colors.grid);
      surface.rightText(formatShort(count), PLOT.left - 6, y(count), colors.muted);
    }
    for (const bin of this.bins) {
      const [from, to, count] = bin;
      const color = bin === this.chosen ? colors.text : this.operation.color;
      surface.bar(this.x(from), this.x(to) - 1, y(count), bottom - y(count), color);
    }
    surface.bar(PLOT.left, surface.width - PLOT.right, bottom, 1, colors.line);
    this.drawTicks(bottom);
    [
      ["p50", spans.p50],
      ["p99", spans.p99],
    ].forEach(([label, ns], i) => {
      const x = Math.round(this.x(ns));
      const text = `${label} ${formatRounded(ns)}`;
      surface.box(x, 14 + 12 * i, 1, bottom - 14 - 12 * i, colors.text);
      surface.text(text, Math.min(x, surface.width - surface.widthOf(text) - 4), 8 + 12 * i, colors.text);
    });
  }

  drawTicks(bottom) {
    const { surface } = this;
    const decade = this.x(10) - this.x(1);
    const digits = decade > 900 ? [1, 1.5, 2, 3, 4, 5, 6, 7, 8] : decade > 170 ? [1, 2, 5] : [1];
    for (let power = 0; power < 19; power += Math.ceil(50 / decade)) {
      for (const ns of digits.map((digit) => digit * 10 ** power)) {
        const [x, label] = [Math.round(this.x(ns)), formatRounded(ns)];
        if (x >= PLOT.left && x <= surface.width - PLOT.right) {
          surface.box(x, bottom, 1, 4, colors.muted);
          surface.text(label, x - surface.widthOf(label) / 2, bottom + 12, colors.muted);
        }
      }
    }
  }

  binAt(event) {
    const { x } = this.surface.pointOf(event);
    const within = (slack) => this.bins.find((bin) => this.x(bin[0]) - slack <= x && x <= this.x(bin[1]) + slack);
    return within(0) ?? within(4);
  }

  describe(bin) {
    if (!bin) {
      return [];
    }
    const { count } = this.operation.spans;
    const slower = this.bins.filter((each) => each[0] > bin[0]).reduce((sum, each) => sum + each[2], 0);
    return [
      `${counted(bin[2], "span")} from ${formatRounded(bin[0])} to ${formatRounded(bin[1])}`,
      `${formatCount(slower)} slower (${threeDigits((100 * slower) / count)}%)`,
    ];
  }
}
