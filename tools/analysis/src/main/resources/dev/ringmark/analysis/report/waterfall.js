// A request's steps as a table with a bar for each, below its samples and above its thread's states.

const MOST_INDENT = 12;

class Waterfall {
  constructor(id, view, lanes, withThreads) {
    this.model = view.model;
    this.lanes = lanes;
    this.steps = null;
    const columns = [
      {
        title: "Step",
        width: "minmax(130px, 1.1fr)",
        text: (step) => this.title(step),
        content: (step) => [" ".repeat(2 * Math.min(step.depth, MOST_INDENT)) + shortened(this.title(step), 200)],
        isBad: (step) => this.partsOf(step).some((part) => this.isBad(part)),
      },
      withThreads && {
        title: "Thread",
        width: "minmax(60px, 0.5fr)",
        style: "muted",
        text: (step) => this.place(step),
        content: (step) => [this.place(step, true)],
      },
      { title: "Time", width: "62px", style: "number", text: (step) => this.duration(step) },
      { title: "", width: "minmax(90px, 1fr)", text: () => "", paint: (surface, step) => this.paint(surface, step) },
    ];
    const pick = (step) => step.kind !== "run" && view.select(step.row);
    const fixed = columns.filter(Boolean).map((column) => ({ ...column, fixed: true }));
    this.table = new Table(id, fixed, "", pick, (step) => this.toggle(step));
  }

  show(steps) {
    this.steps = steps;
    this.table.headers.at(-1).textContent = steps ? `0 to ${formatRounded(steps.to - steps.from)}` : "";
    this.table.show(steps?.lines() ?? []);
  }

  highlight(row) {
    const { picked, items } = this.table;
    const isRow = (step) => step.kind === "row" && step.row === row;
    this.table.highlight(picked?.row === row || picked?.kind === "run" ? picked : items.find(isRow));
  }

  toggle(step) {
    if (step.kind === "run") {
      step.isOpen = !step.isOpen;
      this.table.show(this.steps.lines(), this.table.root.scrollTop);
    }
  }

  partsOf(step) {
    return step.kind === "run" ? step.children : [step];
  }

  isBad({ kind, row }) {
    return kind === "row" && (this.model.isFailed(row) || this.model.kind(row).level === "error");
  }

  title(step) {
    const { model } = this;
    const { kind, row } = this.partsOf(step)[0];
    const name = kind === "queue" ? `in the queue of ${model.label(row) || "a pool"}` : model.briefTitle(row);
    if (step.kind === "run") {
      return `${step.isOpen ? "▾" : "▸"} ${formatCount(step.children.length)} × ${name}`;
    }
    if (model.kind(row).role) {
      // What it waited for, without its package.
      const subject = model.fields(row)[0]?.[1].replaceAll('"', "").replace(/^([a-z]\w*\.)+(?=[A-Z])/, "");
      return `${name} ${subject ?? ""}`.trimEnd();
    }
    return kind === "queue" || model.label(row) ? name : `${name} ${model.summary(row)}`.trimEnd();
  }

  /** Briefly, it is the process where that changes, and else the end of the thread's name. */
  place(step, brief = false) {
    const { model } = this;
    const rows = this.partsOf(step).map((part) => part.row);
    if (this.partsOf(step)[0].kind === "queue" || !rows.every((row) => model.onSameThread(row, step.row))) {
      return "";
    }
    const { label } = model.thread(step.row);
    const caller = this.steps.calls.caller(step.row);
    if (!brief) {
      return model.place(step.row);
    } else if (caller >= 0 && model.process(caller) !== model.process(step.row)) {
      return model.process(step.row).label;
    }
    return label.length > 12 ? `…${label.slice(-9)}` : label;
  }

  duration(step) {
    const { model } = this;
    if (model.isInstant(step.row) || (step.kind === "row" && model.isOpen(step.row))) {
      return model.isInstant(step.row) ? "" : "open";
    }
    return formatRounded(this.partsOf(step).reduce((sum, part) => sum + part.end - part.start, 0));
  }

  paint(surface, step) {
    const { model, lanes } = this;
    const { from, to } = this.steps;
    surface.clear("transparent");
    const width = surface.width - 10;
    if (width <= 0) {
      return;
    }
    const x = (time) => 4 + ((clamp(time, from, to) - from) / (to - from)) * width;
    const timeAt = (at) => from + ((at - 4) / width) * (to - from);
    [0, 1, 2, 3, 4].forEach((quarter) => surface.box(Math.round(4 + (quarter * width) / 4), 0, 1, 22, colors.grid));
    for (const part of this.partsOf(step)) {
      const [left, right] = [x(part.start), x(part.end)];
      if (part.kind === "queue") {
        surface.bar(left, right, 10, 3, colors.preempted);
        [left, right].forEach((edge) => surface.bar(edge, edge, 7, 9, colors.preempted));
      } else if (model.isInstant(part.row)) {
        surface.box(left - 2, 8, 5, 6, this.isBad(part) ? colors.bad : model.color(part.row));
      } else {
        // Hundreds of short calls, each drawn a pixel wide, must not pass for one that took all the time.
        const opacity = step.kind === "run" && !this.isBad(part) ? clamp(right - left, 0.2, 1) : 1;
        const color = this.isBad(part) ? colors.bad : model.color(part.row);
        surface.faintly(opacity, () => surface.bar(left, right, 7, 9, color));
        if (model.isSpan(part.row) && !model.extras(part.row).endedOn) {
          lanes.samples.draw(surface, lanes.samplesIn(part.row), x, 1);
          if (lanes.hasStates && right - left >= 1) {
            lanes.of(part.row).states.draw(surface, timeAt, left, right, 16, 5);
          }
        }
      }
    }
  }
}
