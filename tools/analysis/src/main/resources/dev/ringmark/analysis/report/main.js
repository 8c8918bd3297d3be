// Loads the data and joins the parts.

class Page {
  constructor(data) {
    const model = new Model(data);
    const view = new View(model);
    const lanes = new Lanes(model, data);
    byId("status").hidden = true;
    byId("main").hidden = false;
    this.view = view;
    this.overview = new Surface("overview");
    this.ruler = new Surface("ruler");
    this.rates = new Rates(view);
    this.tracks = new Tracks(view, lanes);
    this.paintIsDue = false;
    const panels = new Panels(view, lanes);
    this.panels = panels;

    view.on("paint", () => this.paintSoon());
    view.on("row", () => showDetails(view, lanes, panels));
    window.addEventListener("themechange", () => this.paintSoon());
    byId("scroller").addEventListener("scroll", () => this.paintSoon());
    new ResizeObserver(() => this.tracks.resize()).observe(byId("scroller"));
    byId("thread-filter").addEventListener("input", () => {
      lanes.filter = byId("thread-filter").value;
      lanes.place();
      this.tracks.resize();
    });
    usePointer(view, this.ruler, this.rates, this.tracks);
    useOverview(this.overview, view);
    useSplitter();
    useKeys(view, this.tracks, panels);
    this.tracks.resize();
    this.paint();
  }

  paintSoon() {
    if (!this.paintIsDue) {
      this.paintIsDue = true;
      requestAnimationFrame(() => this.paint());
    }
  }

  paint() {
    const { view } = this;
    this.paintIsDue = false;
    drawOverview(this.overview, view);
    drawRuler(this.ruler, view);
    this.rates.draw();
    this.tracks.draw();
    const [from, to] = [view.from, view.to].map((time) => view.model.clock(view.model.absolute(time)));
    const shown = `${from} to ${to} (${formatRounded(view.length)})`;
    if (byId("window").textContent !== shown) {
      byId("window").textContent = shown;
    }
    byId("zoom-fit").disabled = view.row < 0 && !view.range;
  }
}

let page = null;

async function load() {
  byId("status").textContent = "Loading…";
  try {
    page = new Page(await readData());
  } catch (failure) {
    byId("status").hidden = false;
    byId("status").textContent =
      `The report cannot be shown (${failure}). It may be cut short, or the browser older than 2023.`;
    throw failure;
  }
}

followSystemTheme();
load();
