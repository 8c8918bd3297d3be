// Draws the lanes in view. The work depends on the pixels, not on the rows: all that share a pixel are drawn as one.

const INSTANT_PIXELS = 5;
const DOUBLE_CLICK_MS = 350;
const STOP_OPACITY = { "throttle": 0.12, "pause": 0.3 };

class Tracks {
  constructor(view, lanes, calls) {
    this.calls = calls;
    this.view = view;
    this.model = view.model;
    this.lanes = lanes;
    this.scroller = byId("scroller");
    this.surface = new Surface(byId("tracks"));
    /** The lane or heading that the keys are at. */
    this.cursor = null;
    this.clickTimer = 0;
    onKeys(this.scroller, {
      "ArrowDown": () => this.moveCursor(1),
      "ArrowUp": () => this.moveCursor(-1),
      "Enter": () => this.enter(),
    });
    view.on("pin", () => this.pin());
    view.on("reveal", () => this.reveal(view.row));
  }

  /** After lanes were shown or hidden, or the window changed its size. */
  resize() {
    byId("lanes").style.height = `${this.lanes.height}px`;
    this.surface.canvas.style.height = `${Math.max(0, this.scroller.clientHeight - 4)}px`;
    this.view.width = Math.max(1, (this.scroller.clientWidth || byId("timeline").clientWidth) - GUTTER);
    this.view.changed("paint");
  }

  /** Puts the threads of the selected row and of its request first. */
  pin() {
    const { view, lanes, calls } = this;
    const request = view.row < 0 ? -1 : calls.requestOf(view.row, lanes);
    lanes.pin(view.row < 0 ? [] : [view.row, ...(request < 0 ? [] : calls.subtree(request))]);
    lanes.place();
    this.resize();
    this.scroller.scrollTop = 0;
    this.reveal(view.row);
  }

  reveal(row) {
    if (row < 0 || this.scroller.hidden) {
      return;
    }
    const lane = this.lanes.of(row);
    lane.unfolded ||= [row, ...this.lanes.during(row)].some((each) => this.isFolded(each));
    if (!this.lanes.placed.includes(lane)) {
      this.lanes.pin([row]);
    }
    this.lanes.place();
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
        lanes.samples.draw(surface, lanes.samples.between(lane.index, view.from, view.to), (time) => view.x(time), top);
        if (lane.states.size > 0) {
          lane.states.draw(surface, (x) => view.time(x), GUTTER, surface.width, top + lane.statesTop, STATE_HEIGHT);
        }
      });
      drawMarks(surface, view);
      if (view.row >= 0 && shownLanes.includes(lanes.of(view.row)) && !this.isFolded(view.row)) {
        this.drawSelected(view.row, this.topOf(view.row) - scrolled);
      }
    });
    for (const item of shown) {
      (item instanceof Lane ? drawLabel : drawHeading)(this, item, item.top - scrolled);
      if (item === this.cursor) {
        surface.box(0, item.top - scrolled, 4, item.height - 1, colors.accent);
      }
    }
  }

  /** What held up the whole process, as bands behind each of its lanes. */
  drawStops(lane, top) {
    for (const [role, level] of Object.entries(this.lanes.stops.get(lane.thread.process))) {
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
    return item instanceof Lane ? describeLaneAt(this, item, point) : [];
  }

  foldsAt(item, point) {
    return item instanceof Lane ? item.canFold && point.x < GUTTER : Boolean(item);
  }

  toggle(item) {
    if (item instanceof Lane) {
      this.toggleFold([item]);
    } else {
      item.closed = !item.closed;
      this.lanes.place();
      this.resize();
    }
  }

  /** A click in the selected time keeps that, and waits: it may be half of a double click. */
  click(point) {
    const { view } = this;
    const { item, row } = this.hit(point);
    clearTimeout(this.clickTimer);
    if (this.foldsAt(item, point)) {
      this.toggle(item);
    } else if (view.isMarked(view.time(point.x))) {
      this.clickTimer = setTimeout(() => this.selectInPlace(row), DOUBLE_CLICK_MS);
    } else {
      view.range = null;
      this.selectInPlace(row);
    }
  }

  doubleClick() {
    clearTimeout(this.clickTimer);
    this.view.fit(this.lanes);
  }

  /** The details take room from the plot. It keeps its scale, so that nothing moves away under the pointer. */
  selectInPlace(row) {
    const { view } = this;
    const { from, length, width } = view;
    view.go({ row });
    view.show(from, from + (length * view.width) / width);
  }

  moveCursor(steps) {
    const { placed } = this.lanes;
    this.cursor = placed[clamp(placed.indexOf(this.cursor) + steps, 0, placed.length - 1)] ?? null;
    const { top, height } = this.cursor ?? { top: 0, height: 0 };
    this.scroller.scrollTop = Math.min(top, Math.max(this.scroller.scrollTop, top + height - this.surface.height));
    this.view.changed("paint");
  }

  /** Opens or closes a heading, or selects a lane's first row in view. */
  enter() {
    const { cursor, view } = this;
    if (cursor instanceof Lane) {
      view.select(cursor.rows.find((row) => this.model.ends[row] >= view.from) ?? cursor.rows.at(-1) ?? -1);
    } else if (cursor) {
      this.toggle(cursor);
    }
  }
}
