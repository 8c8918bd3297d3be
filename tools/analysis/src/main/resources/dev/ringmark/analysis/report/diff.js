// The page of a comparison, as DiffReport writes it: the operations, and for one both sides' durations and flames.

class DiffPage {
  constructor(data) {
    this.data = data;
    this.sides = ["Before", "After"].map((name, i) => this.side(name, data.sides[i]));
    const has = (kind) => this.sides.some(({ samples }) => samples.has(kind));
    this.sources = [SOURCES[2], ...SOURCES.slice(0, 2).filter((source, kind) => has(kind))];
    this.shares = ["all", "slowest1", "slowest10", "typical"].map((name) => SHARES.find(([each]) => each === name));
    fillSelect(byId("flame-source"), this.sources);
    fillSelect(byId("flame-share"), this.shares);
    const pick = (change) => this.go("operation", data.changes.indexOf(change));
    this.table = new Table("changes", this.columns(), "There are no operations.", pick);
    this.table.show(data.changes);
    byId("why-text").textContent = data.text;
    byId("theme").addEventListener("click", toggleTheme);
    for (const key of ["source", "share"]) {
      byId(`flame-${key}`).addEventListener("change", ({ target }) => this.go(key, target.value));
    }
    window.addEventListener("popstate", () => this.update());
    this.update();
  }

  side(name, { paths, samples }) {
    const [canvas, caption] = [element("canvas", "distribution"), element("span", "hint")];
    canvas.tabIndex = 0;
    canvas.setAttribute("aria-label", `${name}: durations`);
    const [flame, note] = [new Flame(`${name}: flame graph`), element("p", "flame-note hint")];
    const head = element("div", "toolbar", element("b", "", name), caption);
    const pane = element("div", "pane", head, canvas, note, flame.scroller, flame.caption);
    pane.id = name === "Before" ? "flame-left" : "flame-right";
    byId("flames").append(pane);
    const histogram = new Histogram(canvas, caption, this.data.binStarts, null);
    return { histogram, flame, note, paths: pathsOfAll(paths), samples: new Samples(samples) };
  }

  columns() {
    const both = (title, width, key, spell) => ({
      ...numberColumn(title, width, ({ sides }) => sides[1]?.[key], spell),
      text: ({ sides }) => sides.map((side) => (side ? spell(side[key]) : "-")).join(" → "),
    });
    return [
      { title: "Verdict", width: "150px", text: ({ verdict }) => verdict, isBad: ({ worse }) => worse },
      { title: "Operation", width: "minmax(160px, 1fr)", text: (op) => operationTitle(briefName(op.name), op.label) },
      both("Spans", 150, "count", formatCount),
      both("Failed", 110, "failed", formatCount),
      both("Median", 150, "p50", formatRounded),
      { title: "Change", width: "80px", style: "number", text: ({ growth }) => growth, key: ({ share }) => share },
      both("p99", 150, "p99", formatRounded),
    ];
  }

  /** The address holds all that is chosen. */
  go(key, value) {
    const place = new URLSearchParams(location.hash.slice(1));
    place.set(key, value);
    location.hash = `${place}`;
    this.update();
  }

  update() {
    const place = new URLSearchParams(location.hash.slice(1));
    const chosen = (choices, key) => (choices.find(([each]) => each === place.get(key)) ?? choices[0])[0];
    const [source, share] = [chosen(this.sources, "source"), chosen(this.shares, "share")];
    const change = this.data.changes[Number(place.get("operation"))] ?? this.data.changes[0];
    byId("flame-source").value = source;
    byId("flame-share").value = share;
    byId("flame-share").hidden = source === "paths";
    if (!change) {
      return;
    }
    this.table.highlight(change);
    byId("diff-title").textContent = operationTitle(briefName(change.name), change.label);
    const timed = change.sides.map((side) => side?.spans).filter(Boolean);
    const range = [Math.min(...timed.map(({ min }) => min)), Math.max(...timed.map(({ max }) => max))];
    this.sides.forEach((side, i) => {
      side.histogram.range = range;
      side.histogram.show({ ...change, ...change.sides[i], color: PALETTE[i] });
      this.showFlame(side, change, change.sides[i], source, share);
    });
  }

  showFlame({ flame, note, paths, samples }, change, figures, source, share) {
    if (source === "paths") {
      note.textContent = "Its time, by the selected spans that it called.";
      flame.show(pathsOfOperation(paths, change.name, change.label), spanStyle(colorByText));
      return;
    }
    const kind = source === "cpu" ? CPU : ALLOCATION;
    const profile = samples.data.profiles.find((each) => each.operation === figures?.index && each.share === share);
    const cells = (profile?.cells ?? []).filter((cell) => cell[0] === kind);
    const [root, spans] = [pathsOfSamples(samples, cells, true), profile?.spans ?? 0];
    note.textContent = `${counted(spans, "span")}. ${describeSamples(samples.data, kind, root, spans)}`;
    flame.show(root, sampleStyle(kind));
  }
}

load((data) => new DiffPage(data));
