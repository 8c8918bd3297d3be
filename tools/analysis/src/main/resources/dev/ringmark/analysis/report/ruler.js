// The time axis, and the overview of the whole trace above it.

const TICK_PIXELS = 130;
const DAY = 86400e9;
const TICK_STEPS = [
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power)),
  ...[1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200].map((seconds) => seconds * 1e9),
  ...[1, 2, 7, 30, 100, 365, 1000, 3650, 36500, 365000].map((days) => days * DAY),
];

/** Round times of the clock, with as many decimals as tell them apart. */
function ticksOf(view) {
  const step = TICK_STEPS.find((each) => each >= (view.length / view.width) * TICK_PIXELS) ?? 365000 * DAY;
  const decimals = step >= 1e9 ? 0 : step >= 1e6 ? 3 : step >= 1e3 ? 6 : 9;
  const label = (time) =>
    step >= DAY ? formatTime(time).slice(0, 10) : formatClock(time).slice(0, decimals ? 9 + decimals : 8);
  const first = view.model.absolute(view.from);
  const last = view.model.absolute(view.to);
  const ticks = [];
  for (let time = first + floorMod(-first, BigInt(step)); time <= last; time += BigInt(step)) {
    ticks.push({ x: Math.round(view.x(view.model.relative(time))), label: label(time) });
  }
  return ticks;
}

function drawGridLines(surface, view) {
  ticksOf(view).forEach((tick) => surface.box(tick.x, 0, 1, surface.height, colors.grid));
}

/** The selected stretch of time, and a line at the pointer. */
function drawMarks(surface, view) {
  if (view.range) {
    const [left, right] = [view.x(view.range.from), view.x(view.range.to)];
    surface.faintly(0.13, () => surface.bar(left, right, 0, surface.height, colors.accent));
    [left, right].forEach((x) => surface.bar(x, x, 0, surface.height, colors.accent));
  }
  if (view.pointerX !== null) {
    surface.faintly(0.35, () => surface.box(Math.round(view.pointerX), 0, 1, surface.height, colors.text));
  }
}

function drawRuler(surface, view) {
  const tag = (text, middle, color) => {
    const width = surface.widthOf(text) + 10;
    const left = clamp(middle - width / 2, GUTTER, GUTTER + view.width - width);
    surface.box(left, 3, width, 18, color);
    surface.text(text, left + 5, 13, colors.page);
  };
  surface.clear();
  surface.box(0, 0, surface.width, surface.height, colors.bar);
  surface.text(`${formatTime(view.model.absolute(Math.max(0, view.from))).slice(0, 10)} UTC`, 10, 13, colors.muted);
  surface.inPlot(view, () => {
    for (const tick of ticksOf(view)) {
      surface.box(tick.x, 5, 1, surface.height, colors.line);
      surface.text(tick.label, tick.x + 5, 13, colors.muted);
    }
    drawMarks(surface, view);
    if (view.pointerX !== null) {
      tag(formatClock(view.model.absolute(view.time(view.pointerX))), view.pointerX, colors.text);
    }
    if (view.range) {
      tag(formatExact(view.range.to - view.range.from), view.x((view.range.from + view.range.to) / 2), colors.accent);
    }
  });
  surface.box(0, surface.height - 1, surface.width, 1, colors.line);
}

/** A view of everything, as wide as this one. */
function wholeView(view) {
  const whole = new View(view.model);
  whole.width = view.width;
  return whole;
}

function drawOverview(surface, view) {
  const model = view.model;
  const whole = wholeView(view);
  surface.clear();
  surface.text("Whole trace", 10, surface.height / 2, colors.muted);
  surface.inPlot(view, () => {
    const [left, right] = [whole.x(view.from), whole.x(view.to)];
    surface.bar(left, right, 0, surface.height, colors.picked);
    const columns = columnsOf(model.nameGrid, whole.from, whole.to, view.width / 2);
    const counts = model.events.counts(columns);
    surface.faintly(0.55, () =>
      drawCounts(surface, whole, columns, counts, largest(counts), surface.height, 25, colors.muted),
    );
    for (const gap of model.gaps.filter((each) => !each.skipped)) {
      surface.bar(whole.x(gap.start), whole.x(gap.end) + 1, 1, 3, colors.bad);
    }
    [left, right - 2].forEach((x) => surface.bar(x, x + 2, 0, surface.height, colors.accent));
  });
  surface.box(0, 0, surface.width, 1, colors.line);
}

/** A bar for each column with a count, standing on the bottom. */
function drawCounts(surface, view, columns, counts, most, bottom, height, color) {
  counts.forEach((count, i) => {
    if (count > 0) {
      const from = columns.from + i * columns.step;
      const size = Math.max(1, Math.round((count / most) * height));
      surface.bar(view.x(from), view.x(from + columns.step), bottom - size, size, color);
    }
  });
}
