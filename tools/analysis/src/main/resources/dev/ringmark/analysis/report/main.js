// Joins the parts of a report.

class Page {
  constructor(data) {
    const model = new Model(data);
    const view = new View(model);
    const lanes = new Lanes(model, data);
    const calls = new Calls(model);
    byId("screens").hidden = false;
    this.view = view;
    this.lanes = lanes;
    this.calls = calls;
    this.whole = new Surface(byId("overview"));
    this.ruler = new Surface(byId("ruler"));
    this.rates = new Rates(view);
    this.tracks = new Tracks(view, lanes, calls);
    this.screens = {
      "overview": new Overview(view, lanes, calls),
      "request": new RequestScreen(view, lanes, calls),
      "flames": new Flames(view, lanes, calls),
      "events": new Panels(view, lanes),
    };
    this.paintIsDue = false;
    this.shown = "";
    this.detailed = "";

    view.on("paint", () => this.paintSoon());
    view.on("place", () => this.update());
    window.addEventListener("themechange", () => this.paintSoon());
    byId("scroller").addEventListener("scroll", () => this.paintSoon());
    const resized = new ResizeObserver(() => this.tracks.resize());
    ["scroller", "timeline"].forEach((id) => resized.observe(byId(id)));
    byId("thread-filter").addEventListener("input", ({ target }) => view.go({ threads: target.value }));
    byId("lanes-legend").append(...activityLegend(lanes));
    usePointer(view, this.ruler, this.rates, this.tracks);
    useOverview(this.whole, view);
    useKeys(view, this.tracks, calls);
    const [names, shares] = [model.names.length, SHARES.map(([share]) => share)];
    new Address(view, {
      view: VIEWS,
      operation: model.operations.length,
      chart: ["time", "distribution"],
      request: model.size,
      row: model.size,
      table: TABS,
      inView: 2,
      spansOf: names,
      rateOf: names,
      source: SOURCES.map(([source]) => source),
      left: shares,
      right: shares,
      libraries: 2,
    }).read();
    this.paint();
  }

  /** Makes the page show the view's place. */
  update() {
    const { view, lanes } = this;
    const { view: name, row, threads } = view.place;
    const focused = document.activeElement;
    const [isLanes, isEvents] = [name === "timeline", name === "events"];
    VIEWS.forEach((each) => byId(`go-${each}`).setAttribute("aria-current", each === name));
    ["overview", "request", "flames"].forEach((each) => (byId(`${each}-screen`).hidden = each !== name));
    byId("time-screen").hidden = !isLanes && !isEvents;
    ["scroller", "lanes-legend", "thread-filter"].forEach((id) => (byId(id).hidden = !isLanes));
    byId("panels").hidden = !isEvents;
    byId("details").hidden = row < 0 || name === "overview" || name === "flames";
    if (!byId("details").hidden && this.detailed !== `${name} ${row}`) {
      this.detailed = `${name} ${row}`;
      showDetails(view, lanes, this.calls);
    }
    if (threads !== lanes.filter) {
      lanes.filter = threads;
      byId("thread-filter").value = threads;
      lanes.place();
    }
    this.tracks.resize();
    this.screens[name]?.update();
    if (name !== this.shown) {
      byId("tooltip").hidden = true;
      view.pointerX = null;
    }
    const isGone = focused !== document.body && (!focused.isConnected || focused.closest("[hidden]"));
    if (isGone && this.shown) {
      byId(VIEW_FOCUS[name]).focus();
    }
    this.shown = name;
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
    if (byId("time-screen").hidden) {
      return;
    }
    drawOverview(this.whole, view);
    drawRuler(this.ruler, view);
    this.rates.draw();
    if (!byId("scroller").hidden) {
      this.tracks.draw();
    }
    const [from, to] = [view.from, view.to].map((time) => view.model.clock(view.model.absolute(time)));
    const shown = `${from} to ${to} (${formatRounded(view.length)})`;
    if (byId("window").textContent !== shown) {
      byId("window").textContent = shown;
    }
    byId("zoom-fit").disabled = view.row < 0 && !view.range;
  }
}

load((data) => new Page(data));
