// A flame graph: a bar for each call path, as wide as its sum, with the largest callee first.

const PATH_MOVES = {
  "ArrowUp": (path) => path.caller,
  "ArrowDown": (path) => path.callees[0],
  "ArrowLeft": (path) => path.caller?.callees[path.caller.callees.indexOf(path) - 1],
  "ArrowRight": (path) => path.caller?.callees[path.caller.callees.indexOf(path) + 1],
};

/** A browser scrolls no further. */
const MAX_SCROLL_PIXELS = 10e6;

class Flame {
  constructor(label) {
    this.surface = new Surface(element("canvas", ""));
    this.levels = element("div", "", this.surface.canvas);
    this.scroller = element("div", "flame-scroller", this.levels);
    this.scroller.tabIndex = 0;
    this.scroller.setAttribute("aria-label", `${label}; arrows move, Enter zooms, and Home shows all`);
    this.caption = element("p", "flame-caption");
    this.caption.setAttribute("role", "status");
    this.style = null;
    this.root = null;
    this.wanted = "";
    /** The path that fills the width, and the one that the keys are at. */
    this.zoomed = null;
    this.chosen = null;
    /** What was last drawn, with its place. */
    this.bars = [];
    const canvas = this.surface.canvas;
    canvas.addEventListener("pointermove", (event) => showTooltip(event, this.describe(this.pathAt(event))));
    canvas.addEventListener("pointerleave", (event) => showTooltip(event, []));
    canvas.addEventListener("click", (event) => this.choose(this.pathAt(event), true));
    onKeys(this.scroller, {
      ...Object.fromEntries(Object.keys(PATH_MOVES).map((key) => [key, () => this.move(key)])),
      "Enter": () => this.choose(this.chosen, true),
      "Home": () => this.choose(this.root, true),
    });
    this.scroller.addEventListener("scroll", () => this.draw());
    window.addEventListener("themechange", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  /** The style has color(path), amount(path) and describe(path, root), which gives lines. */
  show(root, style) {
    this.root = root;
    this.style = style;
    this.levels.style.height = `${Math.min(MAX_SCROLL_PIXELS, root.height * LEVEL_HEIGHT)}px`;
    this.choose(root, true);
  }

  highlight(text) {
    this.wanted = text.trim().toLowerCase();
    this.draw();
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
    this.caption.textContent = this.describe(path).join(" · ");
    this.draw();
    if (!zoom && !this.bars.some((bar) => bar.path === path)) {
      this.choose(path, true);
    }
  }

  move(key) {
    const path = PATH_MOVES[key](this.chosen);
    this.choose(path, path?.depth < this.zoomed.depth);
  }

  describe(path) {
    return path ? this.style.describe(path, this.root) : [];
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
    const { surface, scroller, wanted, style } = this;
    if (!this.root || scroller.clientWidth === 0) {
      return;
    }
    surface.canvas.style.height = `${scroller.clientHeight - 4}px`;
    surface.clear();
    const scrolled = Math.round(scroller.scrollTop);
    this.bars = this.layOut(Math.floor(scrolled / LEVEL_HEIGHT), (scrolled + surface.height) / LEVEL_HEIGHT);
    for (const { path, left, width } of this.bars) {
      const y = path.depth * LEVEL_HEIGHT - scrolled;
      const plain = path.calls === 0 || (wanted ? !path.title.toLowerCase().includes(wanted) : false);
      const color = plain ? colors.density : style.color(path);
      surface.bar(left, left + width - (width > 4 ? 1 : 0), y, LEVEL_HEIGHT - 1, color);
      const rest = () => style.amount(path);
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
