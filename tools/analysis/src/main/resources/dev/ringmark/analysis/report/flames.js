// Two flame graphs side by side: of the samples in two shares of an operation's spans, or of time by call path.

const SOURCES = [
  ["cpu", "CPU samples"],
  ["allocation", "Allocated bytes"],
  ["paths", "Time in spans"],
];
const SHARES = [
  ["slowest1", "The slowest 1%"],
  ["slowest10", "The slowest 10%"],
  ["typical", "Typical: the middle half"],
  ["all", "All its spans"],
  ["request", "The open request"],
  ["process", "All samples, also outside spans"],
];
const LIBRARY_COLORS = ["#b8c9e6", "#a9d3d0", "#c4c2e8", "#b5d6e8"];
const OWN_COLOR = "#f6b756";
const FEW_SAMPLES = 10;

function percentOf(part, root) {
  return `${threeDigits((100 * part) / Math.max(1, root.total))}%`;
}

function spanStyle(colorOfName) {
  const share = (ns, root) => `${formatRounded(ns)} (${percentOf(ns, root)})`;
  return {
    color: (path) => colorOfName(path.name),
    amount: (path) => formatRounded(path.total) + (path.calls > 1 ? `  ×${formatCount(path.calls)}` : ""),
    describe: (path, root) => {
      const mean = path.calls > 1 ? `, ${formatRounded(path.total / path.calls)} each` : "";
      const calls = `${share(path.total, root)} in ${counted(path.calls, "call")}${mean}`;
      const own = `own time ${share(path.own, root)}`;
      return path.calls > 0 ? [path.title, calls, own] : [path.title, formatRounded(path.total)];
    },
  };
}

function sampleStyle(kind) {
  const bytes = (path) => (kind === CPU ? "" : `, ${formatBytes(path.total)}`);
  const shade = (name) => LIBRARY_COLORS[PALETTE.indexOf(colorByText(name.split(".", 3).join())) % 4];
  return {
    color: (path) => (path.isOwn ? OWN_COLOR : shade(path.name)),
    amount: (path) => (kind === CPU ? formatCount(path.calls) : formatBytes(path.total)),
    describe: (path, root) => [
      path.title,
      `${counted(path.calls, "sample")}${bytes(path)} (${percentOf(path.total, root)})`,
      `${percentOf(path.own, root)} in itself`,
    ],
  };
}

/** Takes the root of some spans' samples. */
function describeSamples(data, kind, root, spans) {
  const each = kind === CPU ? threeDigits(root.calls / spans) : formatBytes(root.total / spans);
  const amount = root.calls < FEW_SAMPLES ? ", too few to go by" : spans > 1 ? `, ${each} a span` : "";
  const missed = kind === CPU && data.missed > 0 ? ` The sampler missed ${formatCount(data.missed)} in all.` : "";
  return `${root.calls > 0 ? counted(root.calls, "sample") + amount : "No samples"}.${missed}`;
}

class Flames {
  constructor(view, lanes, calls) {
    const { model } = view;
    this.view = view;
    this.model = model;
    this.lanes = lanes;
    this.calls = calls;
    this.samples = lanes.samples;
    this.shown = "";
    this.sources = SOURCES.filter((source, kind) => kind > ALLOCATION || this.samples.has(kind));
    this.operations = model.byImportance.filter(({ spans, jvm }) => spans && !jvm);
    this.sides = ["left", "right"].map((side) => this.side(side));
    fillSelect(byId("flame-source"), this.sources);
    const choices = this.operations.map(({ index, title }) => [index, title]);
    fillSelect(byId("flame-operation"), choices);
    const on = (id, changes) => byId(id).addEventListener("change", () => view.go(changes(byId(id))));
    on("flame-source", ({ value }) => ({ source: value }));
    on("flame-operation", ({ value }) => ({ operation: Number(value) }));
    on("flame-fold", ({ checked }) => ({ libraries: checked ? 0 : 1 }));
    byId("flame-find").addEventListener("input", () =>
      this.sides.forEach(({ flame }) => flame.highlight(byId("flame-find").value)),
    );
  }

  side(name) {
    const { view } = this;
    const flame = new Flame(`The ${name} flame graph`);
    const [share, note] = [element("select", ""), element("p", "flame-note hint")];
    fillSelect(share, SHARES);
    share.setAttribute("aria-label", `The spans of the ${name} flame graph`);
    share.addEventListener("change", () => view.go({ [name]: share.value }));
    const list = button("List the chosen spans", () => {
      const path = flame.chosen;
      view.find(path.calls > 0 ? operationQuery(path.name, path.label) : "is:span");
    });
    const pane = element("div", "pane", element("div", "toolbar", share, list), note, flame.scroller, flame.caption);
    pane.id = `flame-${name}`;
    flame.scroller.id = `flame-${name}-graph`;
    byId("flames").append(pane);
    return { name, flame, share, list, note, pane };
  }

  update() {
    const { model, view } = this;
    const { place } = view;
    const [source] = this.sources.find(([each]) => each === place.source) ?? this.sources[0];
    const request = openedRequest(view);
    const wanted = [model.operations[place.operation], model.operation(request), this.operations[0]];
    const operation = wanted.find((each) => this.operations.includes(each));
    const key = [source, operation?.index, request, place.left, place.right, place.libraries].join();
    if (key === this.shown) {
      return;
    }
    this.shown = key;
    const ofSpans = source === "paths";
    byId("flame-source").value = source;
    byId("flame-operation").value = operation?.index;
    byId("flame-operation").hidden = ofSpans || !operation;
    byId("flame-fold").checked = place.libraries === 0;
    byId("flame-fold-label").hidden = ofSpans;
    this.sides[1].pane.hidden = ofSpans ? request < 0 : !operation;
    for (const side of this.sides) {
      side.share.hidden = ofSpans || !operation;
      side.share.value = place[side.name];
      side.list.hidden = !ofSpans;
      if (ofSpans) {
        this.showSpans(side, side.name === "left" ? -1 : request);
      } else {
        this.showSamples(side, source === "cpu" ? CPU : ALLOCATION, operation, request);
      }
    }
  }

  showSpans({ flame, note }, request) {
    const { model, calls } = this;
    const hint = this.sources.length > 1 ? "" : " For flame graphs of code, record with --jvm cpu,alloc.";
    note.textContent = request < 0 ? `All spans, by what called them.${hint}` : this.nameRequest(request);
    const root = request < 0 ? pathsOfAll(model.paths) : pathsInside(model, calls, request);
    flame.show(root, spanStyle(model.colorOfName.bind(model)));
  }

  nameRequest(span) {
    const { model } = this;
    const partial = this.calls.isWhole(span) ? "" : " Some of it may be missing from this page.";
    const took = formatRounded(model.ends[span] - model.starts[span]);
    return `The open request: ${model.briefTitle(span)} of ${took}.${partial}`;
  }

  showSamples({ name, flame, note }, kind, operation, request) {
    const { data } = this.samples;
    const share = operation ? this.view.place[name] : "process";
    let [cells, spans, text] = [data.profiles[0].cells, 0, "All threads."];
    if (share === "request" && request >= 0) {
      const inside = new Steps(this.lanes, this.calls, request).samples();
      const hasAll = data.complete || (data.completeInRequests && this.calls.isListedWhole(request));
      cells = inside.map((sample) => [data.kind[sample], data.node[sample], 1, data.weight[sample]]);
      text = this.nameRequest(request) + (hasAll ? "" : " The page has only some of its samples.");
    } else if (share !== "process") {
      const profile = data.profiles.find((each) => each.operation === operation.index && each.share === share);
      [cells, spans] = [profile?.cells ?? [], profile?.spans ?? 0];
      const range = [...new Set([profile?.least, profile?.most].map((ns) => formatRounded(ns ?? 0)))].join(" to ");
      text = spans > 0 ? `${counted(spans, "span")} of ${range}.` : "No span.";
    }
    const ofKind = cells.filter((cell) => cell[0] === kind);
    const root = pathsOfSamples(this.samples, ofKind, this.view.place.libraries === 0);
    note.textContent = `${text} ${describeSamples(data, kind, root, spans)}`;
    flame.show(root, sampleStyle(kind));
  }
}
