// The merged flame chart: a bar for each call path, as wide as its time, with the longest callee first.

const PATH_MOVES = {
  "ArrowUp": (path) => path.caller,
  "ArrowDown": (path) => path.callees[0],
  "ArrowLeft": (path) => path.caller?.callees[path.caller.callees.indexOf(path) - 1],
  "ArrowRight": (path) => path.caller?.callees[path.caller.callees.indexOf(path) + 1],
};

/** A browser scrolls no further. */
const MAX_SCROLL_PIXELS = 10e6;

class Flame {
  /** The last is called with a query for the spans of the chosen operation. */
  constructor(view, lanes, search) {
    this.view = view;
    this.lanes = lanes;
    this.scroller = byId("flame-scroller");
    this.surface = new Surface("flame");
    this.ofAll = null;
    this.root = null;
    /** The path that fills the width, and the one that the keys are at. */
    this.zoomed = null;
    this.chosen = null;
    /** What was last drawn, with its place. */
    this.bars = [];
    const canvas = this.surface.canvas;
    canvas.addEventListener("pointermove", (event) => showTooltip(event, this.describe(this.pathAt(event))));
    canvas.addEventListener("pointerleave", (event) => showTooltip(event, []));
    canvas.addEventListener("click", (event) => this.choose(this.pathAt(event), true));
    this.scroller.addEventListener("keydown", (event) => this.move(event));
    this.scroller.addEventListener("scroll", () => this.draw());
    byId("flame-scope").addEventListener("change", () => this.fill());
    byId("flame-find").addEventListener("input", () => this.draw());
    byId("flame-list").addEventListener("click", () => search(operationQuery(this.chosen.name, this.chosen.label)));
    window.addEventListener("themechange", () => this.draw());
    new ResizeObserver(() => (this.root ? this.draw() : this.fill())).observe(this.scroller);
    view.on("row", () => this.isOfSpan && this.fill());
  }

  get isOfSpan() {
    return byId("flame-scope").selectedIndex === 1;
  }

  showSelected() {
    byId("flame-scope").selectedIndex = 1;
    this.fill();
  }

  /** Waits until its tab is open, so that the page opens no slower for it. */
  fill() {
    const { model, row } = this.view;
    this.root = null;
    if (this.scroller.clientWidth === 0) {
      return;
    }
    if (!this.isOfSpan) {
      this.ofAll ??= pathsOfAll(model.paths);
      this.root = this.ofAll;
    } else if (row >= 0 && model.isSpan(row)) {
      this.root = pathsInside(model, this.lanes, row);
    } else {
      this.root = sortedPaths([new CallPath("No span is selected", null)]);
    }
    byId("flame-note").textContent = this.isOfSpan && this.root.calls > 0 ? insideNote(model, row) : "";
    byId("flame-levels").style.height = `${Math.min(MAX_SCROLL_PIXELS, this.root.height * LEVEL_HEIGHT)}px`;
    this.choose(this.root, true);
  }

  choose(path, zoom) {
    if (!path) {
      return;
    }
    this.chosen = path;
    this.zoomed = zoom ? path : this.zoomed;
    const top = path.depth * LEVEL_HEIGHT;
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = clamp(scrollTop, top + 4 * LEVEL_HEIGHT - clientHeight, top - LEVEL_HEIGHT);
    byId("flame-caption").textContent = this.describe(path).join(" · ");
    byId("flame-list").disabled = path.calls === 0;
    this.draw();
    if (!zoom && !this.bars.some((bar) => bar.path === path)) {
      this.choose(path, true);
    }
  }

  move(event) {
    if (event.key in PATH_MOVES) {
      const path = PATH_MOVES[event.key](this.chosen);
      this.choose(path, path?.depth < this.zoomed.depth);
    } else if (event.key === "Enter" || event.key === "Home") {
      this.choose(event.key === "Home" ? this.root : this.chosen, true);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  describe(path) {
    if (!path) {
      return [];
    }
    if (path.calls === 0) {
      return [path.title, formatRounded(path.total)];
    }
    const share = (ns) => `${formatRounded(ns)} (${threeDigits((100 * ns) / Math.max(1, this.root.total))}%)`;
    const mean = path.calls > 1 ? `, ${formatRounded(path.total / path.calls)} each` : "";
    return [path.title, `${share(path.total)} in ${counted(path.calls, "call")}${mean}`, `own time ${share(path.own)}`];
  }

  /** The bars between two depths that are a pixel wide or more. */
  layOut(first, last) {
    const bars = [];
    const { width } = this.surface;
    for (let path = this.zoomed.caller; path; path = path.caller) {
      bars.push({ path, left: 0, width });
    }
    const work = [{ path: this.zoomed, left: 0, width }];
    while (work.length > 0) {
      const bar = work.pop();
      bars.push(bar);
      const scale = bar.width / Math.max(1, bar.path.total, bar.path.calleesTotal);
      let left = bar.left;
      for (const path of bar.path.depth < last ? bar.path.callees : []) {
        if (path.total * scale >= 1) {
          work.push({ path, left, width: path.total * scale });
          left += path.total * scale;
        }
      }
    }
    return bars.filter((bar) => bar.path.depth >= first && bar.path.depth <= last);
  }

  draw() {
    const { surface, scroller } = this;
    if (!this.root || scroller.clientWidth === 0) {
      return;
    }
    surface.canvas.style.height = `${scroller.clientHeight}px`;
    surface.clear();
    const scrolled = Math.round(scroller.scrollTop);
    const wanted = byId("flame-find").value.trim().toLowerCase();
    this.bars = this.layOut(Math.floor(scrolled / LEVEL_HEIGHT), (scrolled + surface.height) / LEVEL_HEIGHT);
    for (const { path, left, width } of this.bars) {
      const y = path.depth * LEVEL_HEIGHT - scrolled;
      const plain = path.calls === 0 || (wanted ? !path.title.toLowerCase().includes(wanted) : false);
      const color = plain ? colors.density : this.view.model.colorOfName(path.name);
      surface.bar(left, left + width - (width > 4 ? 1 : 0), y, LEVEL_HEIGHT - 1, color);
      const rest = () => formatRounded(path.total) + (path.calls > 1 ? `  ×${formatCount(path.calls)}` : "");
      labelBar(surface, left, left + width, y, path.label || path.name, rest, plain ? colors.text : BAR_TEXT);
    }
    for (const { path, left, width } of this.bars.filter((bar) => bar.path === this.chosen)) {
      surface.context.strokeStyle = colors.text;
      surface.context.lineWidth = 2;
      surface.context.strokeRect(left + 1, path.depth * LEVEL_HEIGHT - scrolled + 1, width - 2, LEVEL_HEIGHT - 3);
    }
  }

  pathAt(event) {
    const { x, y } = this.surface.pointOf(event);
    const depth = Math.floor((y + this.scroller.scrollTop) / LEVEL_HEIGHT);
    return this.bars.find((bar) => bar.path.depth === depth && x >= bar.left && x < bar.left + bar.width)?.path;
  }
}
