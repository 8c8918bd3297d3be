// The tabs below the time line, and what each of their tables lists.

const TABS = ["slowest", "latency", "names", "events", "losses", "paths", "why"];
const NAME_COLUMN = {
  title: "Name",
  width: "minmax(130px, 1fr)",
  text: (name) => name.name,
  color: (name) => name.color,
};

/** An item may have no value, which sorts first. */
function numberColumn(title, width, key, spell) {
  const text = (item) => (key(item) === undefined ? "" : spell(key(item)));
  return { title, width: `${width}px`, style: "number", text, key: (item) => key(item) ?? -1 };
}

function timeColumn(model, title, time) {
  return {
    title,
    width: model.oneDay ? "150px" : "236px",
    style: "code",
    text: (item) => model.clock(time(item)),
    key: time,
  };
}

function rowColumns(model) {
  const inProcess = (row) => (model.processes.length > 1 ? `${model.process(row).label} ` : "");
  return [
    timeColumn(model, "Start (UTC)", (row) => model.exactStarts[row]),
    {
      title: "Duration",
      width: "132px",
      style: "number",
      text: (row) => model.durationText(row),
      key: (row) => model.durations[row],
    },
    {
      title: "Name",
      width: `minmax(170px, ${model.kinds.some((kind) => kind.name.length > 30) ? 3 : 1}fr)`,
      text: (row) => model.kind(row).name,
      color: (row) => model.color(row),
    },
    { title: "Thread", width: "minmax(100px, 1fr)", text: (row) => inProcess(row) + model.thread(row).label },
    {
      title: "Values",
      width: "minmax(160px, 3.5fr)",
      style: "code",
      text: (row) => model.summary(row),
      isBad: (row) => model.isFailed(row),
    },
  ];
}

class Panels {
  constructor(view, lanes) {
    this.view = view;
    this.model = view.model;
    this.search = new Search(view.model);
    const goTo = (row) => {
      view.select(row);
      view.fit(lanes);
    };
    this.slowest = new Table("slowest-table", rowColumns(view.model), "No span ended in this trace.", goTo);
    this.events = new Table("events-table", rowColumns(view.model), "No event matches.", goTo);
    view.on("row", () => [this.slowest, this.events].forEach((table) => table.highlight(view.row)));
    this.fillSlowest();
    this.fillLatency();
    this.fillNames();
    this.fillEvents();
    this.fillLosses();
    this.flame = new Flame(view, lanes, (query) => this.find(query));
    this.why = new Why(view.model, goTo);
    TABS.forEach((tab) => byId(`tab-${tab}`).addEventListener("click", () => this.open(tab)));
    this.open(this.slowest.items.length > 0 ? "slowest" : "events");
  }

  open(wanted) {
    for (const tab of TABS) {
      byId(tab).hidden = tab !== wanted;
      byId(`tab-${tab}`).setAttribute("aria-selected", tab === wanted);
    }
    [this.slowest, this.events].forEach((table) => table.highlight(this.view.row));
  }

  find(query) {
    byId("search").value = query;
    byId("only-visible").checked = false;
    this.listEvents();
    this.open("events");
  }

  /** Spans that are only in the sample are left out: they would pass for the next slowest. */
  fillSlowest() {
    const { model } = this;
    const ranked = model
      .allRows()
      .filter((row) => model.isSpan(row))
      .filter((row) => model.durations[row] > (model.complete ? -1 : model.spanBound) || model.extras(row).slowest);
    ranked.sort((a, b) => model.durations[b] - model.durations[a]);
    const timed = new Set(model.operations.filter(({ spans }) => spans).map(({ counted }) => model.names[counted]));
    const names = model.busiest.filter((name) => timed.has(name) && !name.jvm);
    const choice = byId("slowest-name");
    choice.append(...["All names", ...names.map((name) => name.name)].map((label) => element("option", "", label)));
    const list = () => {
      const name = names[choice.selectedIndex - 1];
      this.slowest.show(name ? ranked.filter((row) => model.name(row) === name) : ranked);
    };
    choice.addEventListener("change", list);
    list();
  }

  fillLatency() {
    const histogram = new Histogram(this.model.binStarts, (query) => this.find(query));
    const duration = (title) => numberColumn(title, 72, ({ spans }) => spans?.[title.toLowerCase()], formatRounded);
    const columns = [
      { ...NAME_COLUMN, title: "Operation", text: (operation) => operation.title },
      numberColumn("Spans", 90, ({ spans }) => spans?.count ?? 0, formatCount),
      ...["p50", "p90", "p99", "p99.9", "Max", "Total"].map(duration),
      numberColumn("Failed", 70, ({ spans }) => spans?.failed ?? 0, formatCount),
      numberColumn("Open", 60, ({ open }) => open, formatCount),
    ];
    const table = new Table("latency-table", columns, "This trace has no spans.", (chosen) => histogram.show(chosen));
    const operations = [...this.model.operations].sort((a, b) => (b.spans?.total ?? 0) - (a.spans?.total ?? 0));
    table.show(operations);
    if (operations.length > 0) {
      table.choose(operations[0]);
    }
  }

  fillNames() {
    const { model, view } = this;
    const steps = columnsOf(model.nameGrid, 0, model.end + 1, 200);
    const peaks = new Map(model.names.map((name) => [name, largest(name.events.counts(steps))]));
    const total = (name) => name.events.total;
    const columns = [
      { ...NAME_COLUMN, title: "Name (click for its rate alone, and again for all)" },
      numberColumn("Events", 120, total, formatCount),
      numberColumn("Share", 90, total, (events) => `${((100 * events) / model.events.total).toFixed(1)}%`),
      numberColumn("Mean rate", 100, total, (events) => (model.end > 1 ? formatRate(events, model.end) : "")),
      numberColumn(
        `Peak over ${formatRounded(steps.step)}`,
        150,
        (name) => peaks.get(name),
        (events) => formatRate(events, steps.step),
      ),
      numberColumn("Rows in this page", 140, (name) => name.listed, formatCount),
    ];
    const table = new Table("names-table", columns, "This trace has no events.", (name) => {
      view.rateName = view.rateName === name ? null : name;
      table.highlight(view.rateName);
      view.changed("paint");
    });
    table.show(model.busiest);
  }

  fillEvents() {
    const later = debounced(() => this.listEvents(), 120);
    byId("search").addEventListener("input", later);
    byId("search").addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === "ArrowDown") {
        event.preventDefault();
        this.listEvents();
        this.events.root.focus();
        this.events.move(event);
      }
    });
    byId("only-visible").addEventListener("change", () => this.listEvents());
    this.view.on("window", () => byId("only-visible").checked && later());
    this.listEvents();
  }

  listEvents() {
    const { model, view } = this;
    const [from, to] = byId("only-visible").checked ? [view.from, view.to] : [-Infinity, Infinity];
    const rows = this.search.find(byId("search").value, from, to);
    this.events.show(rows);
    this.events.highlight(view.row);
    byId("matches").textContent =
      `${formatCount(rows.length)} of ${counted(model.size, "row")}${model.complete ? "" : " in the sample"}`;
  }

  fillLosses() {
    const { model, view } = this;
    const columns = [
      timeColumn(model, "From (UTC)", (gap) => BigInt(gap.from)),
      timeColumn(model, "To", (gap) => BigInt(gap.to)),
      {
        title: "Missing",
        width: "minmax(240px, 1fr)",
        text: describeGap,
        key: (gap) => Number(gap.events),
        isBad: (gap) => !gap.skipped,
      },
      {
        title: "Process",
        width: "minmax(170px, 1fr)",
        text: (gap) => model.processes[gap.process]?.label ?? "various",
      },
    ];
    const table = new Table("losses-table", columns, "The trace reports no lost or skipped events.", (gap) => {
      view.mark(Math.max(0, gap.start), gap.end);
      view.showWithRoom(Math.max(0, gap.start), gap.end);
    });
    table.show(model.gaps);
    const causes = new Map();
    for (const gap of model.gaps) {
      const key = `${gap.skipped} ${gap.cause}`;
      const sum = (part) => BigInt(gap[part]) + (causes.get(key)?.[part] ?? 0n);
      causes.set(key, { ...gap, events: sum("events"), packets: sum("packets") });
    }
    byId("loss-causes").textContent = [...causes.values()].map(describeGap).join(" · ");
  }
}
