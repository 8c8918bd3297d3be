// Draws the lanes in view. The work depends on the pixels, not on the rows: all that share a pixel are drawn as one.

const INSTANT_PIXELS = 5;
const STOP_OPACITY = { "throttle": 0.12, "pause": 0.3 };

class Tracks {
  constructor(view, lanes) {
    this.view = view;
    this.model = view.model;
    this.lanes = lanes;
    this.scroller = byId("scroller");
    this.surface = new Surface("tracks");
    view.on("reveal", () => this.reveal(view.row));
  }

  /** After lanes were shown or hidden, or the window changed its size. */
  resize() {
    byId("lanes").style.height = `${this.lanes.height}px`;
    this.surface.canvas.style.height = `${this.scroller.clientHeight}px`;
    this.view.width = Math.max(1, this.scroller.clientWidth - GUTTER);
    this.view.changed("paint");
  }

  reveal(row) {
    const lane = this.lanes.of(row);
    lane.unfolded ||= [row, ...this.lanes.during(row)].some((each) => this.isFolded(each));
    this.lanes.uncover(lane);
    this.lanes.place();
    byId("thread-filter").value = this.lanes.filter;
    this.resize();
    const { scrollTop, clientHeight } = this.scroller;
    if (lane.top < scrollTop || lane.top + lane.height > scrollTop + clientHeight) {
      // In a lane too high for the window, what a span called matters more than what called it.
      const high = Math.max(lane.top, this.topOf(row) - Math.max(3 * LEVEL_HEIGHT, clientHeight / 3));
      this.scroller.scrollTop = lane.height < clientHeight ? lane.top + (lane.height - clientHeight) / 2 : high;
    }
  }

  isFolded(row) {
    return this.lanes.depths[row] >= this.lanes.of(row).shownLevels;
  }

  /** Shows all levels of the lanes, or only the first. */
  toggleFold(chosen) {
    const unfold = chosen.some((lane) => lane.canFold && !lane.unfolded);
    chosen.forEach((lane) => (lane.unfolded = unfold));
    this.lanes.place();
    this.resize();
    if (chosen.length === 1) {
      this.scroller.scrollTop = Math.min(this.scroller.scrollTop, chosen[0].top);
    }
  }

  topOf(row) {
    const [lane, depth] = [this.lanes.of(row), this.lanes.depths[row]];
    return lane.top + (this.model.isInstant(row) ? 0 : lane.levelTop(depth));
  }

  draw() {
    const { surface, view, lanes } = this;
    surface.clear();
    const scrolled = Math.round(this.scroller.scrollTop);
    const shown = lanes.placed.slice(lanes.indexAt(scrolled), lanes.indexAt(scrolled + surface.height) + 1);
    const shownLanes = shown.filter((item) => item instanceof Lane);
    const columns = this.columns();
    const counts = shownLanes.map((lane) => lane.events.counts(columns));
    const most = largest(counts.map(largest));
    // Close up, single events say more than their count. In a sample, though, a busy thread must not look idle.
    const crowded = most > 3 && columns.length > 8;
    surface.inPlot(view, () => {
      drawGridLines(surface, view);
      shownLanes.forEach((lane, i) => {
        const top = lane.top - scrolled;
        this.drawStops(lane, top);
        if (crowded || !this.model.complete) {
          drawCounts(surface, view, columns, counts[i], most, top + STRIP_HEIGHT - 1, STRIP_HEIGHT - 3, colors.density);
        }
        this.eachVisible(lane.instants, INSTANT_PIXELS, (row, x) => this.drawInstant(row, x, top, crowded));
        this.drawLevels(lane, top);
      });
      drawMarks(surface, view);
      if (view.row >= 0 && shownLanes.includes(lanes.of(view.row)) && !this.isFolded(view.row)) {
        this.drawSelected(view.row, this.topOf(view.row) - scrolled);
      }
    });
    shown.forEach((item) =>
      item instanceof Lane ? this.drawLabel(item, item.top - scrolled) : this.drawHeading(item, item.top - scrolled),
    );
  }

  /** What held up the whole process, as bands behind each of its lanes. */
  drawStops(lane, top) {
    for (const [role, level] of Object.entries(lane.group.stops)) {
      this.surface.faintly(STOP_OPACITY[role], () =>
        this.eachVisible(level, 1, (row, left, right) => {
          // A band wider than its pause would blame it for more than it took.
          if (right - left >= 0.5) {
            this.surface.bar(left, right, top, lane.height, this.model.color(row));
          }
        }),
      );
    }
  }

  drawLevels(lane, top) {
    const { surface } = this;
    for (let depth = -1; depth <= lane.shownLevels; depth++) {
      const [level, y] = [depth < 0 ? lane.waits : lane.levels[depth], top + lane.levelTop(depth)];
      if (level && y > -LEVEL_HEIGHT && y < surface.height) {
        this.eachVisible(level, 1, (row, left, right) =>
          depth < lane.shownLevels ? this.drawSpan(row, left, right, y) : surface.bar(left, right, y, 4, colors.muted),
        );
      }
    }
  }

  columns() {
    return columnsOf(this.model.threadGrid, this.view.from, this.view.to, this.view.width / 3);
  }

  eachVisible(level, pixels, draw) {
    const { view } = this;
    const { starts, ends } = this.model;
    const rows = level.rows;
    for (let i = level.firstReaching(view.from); i < rows.length && starts[rows[i]] <= view.to;) {
      const [left, right] = [view.x(starts[rows[i]]), view.x(ends[rows[i]])];
      if (right >= GUTTER) {
        draw(rows[i], left, right);
      }
      // What ends within the pixels that are now covered would not be seen.
      i = Math.max(i + 1, level.firstReaching(view.time(Math.round(Math.max(right, GUTTER)) + pixels - 0.5)));
    }
  }

  drawInstant(row, x, top, small) {
    const context = this.surface.context;
    const [half, height] = small ? [2, 4] : [4, 11];
    const bottom = top + STRIP_HEIGHT - 1;
    context.fillStyle = this.model.kind(row).level === "error" ? colors.bad : this.model.color(row);
    context.beginPath();
    context.moveTo(x, bottom - height);
    context.lineTo(x + half, bottom);
    context.lineTo(x - half, bottom);
    context.fill();
  }

  drawSpan(row, left, right, y) {
    const { surface, model } = this;
    const height = LEVEL_HEIGHT - 1;
    const end = right - left > 4 ? right - 1 : right;
    surface.faintly(model.isOpen(row) ? 0.6 : 1, () => surface.bar(left, end, y, height, model.color(row)));
    if (model.isFailed(row)) {
      surface.bar(left, end, y + height - 3, 3, colors.bad);
    }
    const rest = () =>
      `${model.isOpen(row) ? "never ended" : formatRounded(model.durations[row])}  ${model.summary(row)}`;
    labelBar(surface, Math.max(left, GUTTER), right, y, model.label(row) || model.kind(row).name, rest);
  }

  drawSelected(row, y) {
    const { surface, model, view } = this;
    const left = clamp(view.x(model.starts[row]), 0, surface.width + 20);
    const right = clamp(view.x(model.ends[row]), 0, surface.width + 20);
    surface.faintly(0.5, () => [left, right].forEach((x) => surface.bar(x, x, 0, surface.height, colors.accent)));
    surface.context.strokeStyle = colors.text;
    surface.context.lineWidth = 2;
    if (model.isInstant(row)) {
      this.drawInstant(row, left, y, false);
      surface.context.strokeRect(left - 6, y + 5, 12, STRIP_HEIGHT - 5);
    } else {
      this.drawSpan(row, left, right, y);
      surface.context.strokeRect(Math.round(left) - 1, y - 1, Math.round(right - left) + 2, LEVEL_HEIGHT + 1);
    }
  }

  drawLabel(lane, top) {
    const { surface, view } = this;
    if (view.row >= 0 && this.lanes.of(view.row) === lane) {
      surface.box(0, top, GUTTER, lane.height, colors.picked);
    }
    const total = lane.events.total > 0 ? formatShort(lane.events.total) : "";
    // The label stays in view while its lane does.
    const y = Math.max(top, Math.min(0, top + lane.height - 40)) + 12;
    surface.text(lane.thread.label, 22, y, colors.text, GUTTER - 36 - surface.widthOf(total));
    surface.rightText(total, GUTTER - 8, y, colors.muted);
    if (lane.canFold) {
      surface.text(lane.unfolded ? "▾" : "▸", 9, y, colors.muted);
      const shown = lane.unfolded ? "" : `${FOLDED_LEVELS} of `;
      surface.text(`${shown}${lane.levels.length} levels`, 22, y + 16, colors.muted);
    }
    surface.box(GUTTER - 1, top, 1, lane.height, colors.line);
    surface.box(0, top + lane.height - 1, surface.width, 1, colors.line);
  }

  drawHeading(group, top) {
    const { surface } = this;
    const { label, host } = group.process;
    surface.box(0, top, surface.width, HEADING_HEIGHT, colors.bar);
    surface.box(0, top + HEADING_HEIGHT - 1, surface.width, 1, colors.line);
    surface.text(group.closed ? "▸" : "▾", 9, top + 11, colors.muted);
    surface.text(label, 22, top + 11, colors.text);
    const more = `${host ? `on ${host}, ` : ""}${counted(group.lanes.length, "lane")}`;
    surface.text(more, 32 + surface.widthOf(label), top + 11, colors.muted);
  }

  /** The lane or heading at a point, if any, and the row there or -1. */
  hit(point) {
    const y = point.y + this.scroller.scrollTop;
    const item = this.lanes.placed[this.lanes.indexAt(y)];
    if (!(item instanceof Lane) || point.x < GUTTER) {
      return { item, row: -1 };
    }
    const depth = Math.floor((y - item.top - item.levelTop(0)) / LEVEL_HEIGHT);
    const below = depth < 0 ? item.waits : depth < item.shownLevels && item.levels[depth];
    const level = y - item.top < STRIP_HEIGHT ? item.instants : below;
    const slack = (INSTANT_PIXELS * this.view.length) / this.view.width;
    return { item, row: level ? level.nearest(this.view.time(point.x), slack) : -1 };
  }

  tooltip(point) {
    const { model } = this;
    const { item, row } = this.hit(point);
    this.surface.canvas.style.cursor = row >= 0 || this.foldsAt(item, point) ? "pointer" : "";
    if (row >= 0) {
      const title = [swatch(model.color(row)), `${model.title(row)} ${model.durationText(row)}`];
      return [title, formatTime(model.exactStarts[row]), shortened(model.summary(row), 300)];
    }
    if (item instanceof Lane && point.x < GUTTER) {
      const { label, id } = item.thread;
      return [label, id ? `Thread ${id}` : "", item.events.total > 0 ? counted(item.events.total, "event") : ""];
    }
    return item instanceof Lane ? this.describeCount(item, this.view.time(point.x)) : [];
  }

  describeCount(lane, time) {
    const { from, step } = this.columns();
    const start = from + Math.floor((time - from) / step) * step;
    const count = lane.events.before(start + step) - lane.events.before(start);
    return count > 0 ? [`${counted(count, "event")} in ${formatRounded(step)}: ${formatRate(count, step)}`] : [];
  }

  foldsAt(item, point) {
    return item instanceof Lane ? item.canFold && point.x < GUTTER : Boolean(item);
  }

  click(point) {
    const { item, row } = this.hit(point);
    if (!this.foldsAt(item, point)) {
      this.view.select(row);
    } else if (item instanceof Lane) {
      this.toggleFold([item]);
    } else {
      item.closed = !item.closed;
      this.lanes.place();
      this.resize();
    }
  }
}
