// The tables of the events view: the search, the slowest spans, the rates and the losses.

const TABS = ["events", "slowest", "names", "losses"];
const MOST_REASONS = 5;

function timeColumn(model, title, time) {
  return {
    title,
    width: model.oneDay ? "150px" : "236px",
    style: "code",
    text: (item) => model.clock(time(item)),
    key: time,
  };
}

/** With a search, its matches are marked. */
function rowColumns(model, search) {
  const marked = (text) => (row) => search?.marked(text(row)) ?? [text(row)];
  return [
    timeColumn(model, "Start (UTC)", (row) => model.exactStarts[row]),
    {
      title: "Duration",
      width: "112px",
      style: "number",
      text: (row) => model.durationText(row),
      key: (row) => model.durations[row],
    },
    {
      title: "Name",
      width: "minmax(130px, 1.2fr)",
      text: (row) => model.kind(row).name,
      content: marked((row) => briefName(model.kind(row).name)),
      color: (row) => model.color(row),
    },
    {
      title: "Thread",
      width: `minmax(100px, ${model.processes.length > 1 ? 1.7 : 1}fr)`,
      text: (row) => model.place(row),
      content: marked((row) => model.place(row)),
    },
    {
      title: "Values",
      width: "minmax(160px, 4fr)",
      style: "code",
      text: (row) => model.summary(row),
      // A character is some 7 pixels wide, and the column has over a third of the table.
      content: search && ((row) => search.valuesWithMatches(row, byId("events-table").clientWidth / 22)),
      isBad: (row) => model.isFailed(row),
    },
  ];
}

class Panels {
  constructor(view, lanes) {
    const { model } = view;
    this.view = view;
    this.model = model;
    this.search = new Search(model);
    const select = (row) => view.select(row);
    this.ranks = new Map();
    const rank = numberColumn("Rank", 56, (row) => this.ranks.get(row), formatCount);
    this.slowest = new Table("slowest-table", [rank, ...rowColumns(model)], "No span ended in this trace.", select);
    this.events = new Table("events-table", rowColumns(model, this.search), "No event matches.", select);
    this.events.root.addEventListener("dblclick", () => view.row >= 0 && view.openTimeLine(view.row, lanes));
    this.names = this.fillNames();
    this.fillLosses();
    this.useSearch();
    const timed = new Set(model.operations.filter(({ spans, jvm }) => spans && !jvm).map((each) => each.counted));
    fillSelect(byId("slowest-name"), [[-1, "All names"], ...[...timed].map((i) => [i, model.names[i].name])]);
    byId("slowest-name").addEventListener("change", ({ target }) => view.go({ spansOf: Number(target.value) }));
    TABS.forEach((table) => byId(`tab-${table}`).addEventListener("click", () => view.go({ table })));
    this.searched = null;
    this.rankedName = null;
  }

  update() {
    const { place, row, rateName } = this.view;
    for (const tab of TABS) {
      byId(tab).hidden = tab !== place.table;
      byId(`tab-${tab}`).setAttribute("aria-selected", tab === place.table);
    }
    if (place.table === "events") {
      this.listEvents();
    } else if (place.table === "slowest" && place.spansOf !== this.rankedName) {
      this.listSlowest(place.spansOf);
    }
    [this.slowest, this.events].forEach((table) => table.highlight(row));
    this.names.highlight(rateName);
  }

  listSlowest(name) {
    const { model } = this;
    const rows = model.ranked().filter((row) => name < 0 || model.kind(row).counted === name);
    this.rankedName = name;
    this.ranks = new Map(rows.map((row, i) => [row, i + 1]));
    byId("slowest-name").value = name;
    this.slowest.show(rows);
  }

  fillNames() {
    const { model, view } = this;
    const steps = columnsOf(model.nameGrid, 0, model.end + 1, 200);
    const peaks = new Map(model.names.map((name) => [name, largest(name.events.counts(steps))]));
    const total = (name) => name.events.total;
    const all = model.names.reduce((sum, name) => sum + total(name), 0);
    const columns = [
      {
        title: "Name (click for its rate alone)",
        width: "minmax(130px, 1fr)",
        text: (name) => name.name,
        color: (name) => name.color,
      },
      numberColumn("Events", 110, total, formatCount),
      numberColumn("Share", 70, total, (events) => `${((100 * events) / all).toFixed(1)}%`),
      numberColumn("Mean rate", 100, total, (events) => model.rateOf(events)),
      numberColumn(
        `Peak over ${formatRounded(steps.step)}`,
        150,
        (name) => peaks.get(name),
        (events) => formatRate(events, steps.step),
      ),
      numberColumn("Rows in this page", 140, (name) => name.listed, formatCount),
    ];
    const pick = (name) => view.go({ rateOf: view.rateName === name ? -1 : model.names.indexOf(name) });
    const table = new Table("names-table", columns, "This trace has no events.", pick);
    table.show(model.busiest);
    return table;
  }

  useSearch() {
    const { view } = this;
    const input = byId("search");
    const apply = () => input.value !== view.place.search && view.go({ search: input.value });
    input.addEventListener("input", debounced(apply, 120));
    const toTable = () => {
      apply();
      this.events.root.focus();
    };
    onKeys(input, { "Enter": toTable, "ArrowDown": toTable });
    byId("only-visible").addEventListener("change", ({ target }) => view.go({ inView: Number(target.checked) }));
    const later = debounced(() => view.place.view === "events" && this.update(), 120);
    view.on("window", later);
  }

  listEvents() {
    const { model, view } = this;
    const { search, inView } = view.place;
    const [from, to] = inView ? [view.from, view.to] : [-Infinity, Infinity];
    if (this.searched?.search !== search) {
      byId("search").value = search;
    } else if (this.searched.from === from && this.searched.to === to) {
      return;
    }
    this.searched = { search, from, to };
    byId("only-visible").checked = inView === 1;
    const rows = this.search.find(search, from, to);
    this.events.show(rows);
    byId("matches").textContent =
      `${formatCount(rows.length)} of ${counted(model.size, "row")}${model.complete ? "" : " in the sample"}`;
    byId("reasons").hidden = rows.length === 0 || !rows.every((row) => model.isFailed(row));
    byId("reasons").textContent = byId("reasons").hidden ? "" : this.reasonsOf(rows);
  }

  reasonsOf(rows) {
    const counts = new Map();
    for (const { failure } of rows.map((row) => this.model.extras(row))) {
      counts.set(failure, (counts.get(failure) ?? 0) + 1);
    }
    const sorted = [...counts].sort((a, b) => b[1] - a[1]);
    const texts = sorted.slice(0, MOST_REASONS).map(([why, n]) => `${formatCount(n)} × ${shortened(why, 100)}`);
    const more = sorted.length > MOST_REASONS ? [counted(sorted.length - MOST_REASONS, "other reason")] : [];
    return [...texts, ...more].join(" · ");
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
    const unknown = byId("damaged") ? "What was lost in the damaged parts of the trace is unknown." : "";
    const none = `The ${unknown ? "rest" : "trace"} reports no lost or skipped events.`;
    const table = new Table("losses-table", columns, none, (gap) => {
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
    const sums = [...causes.values()].map(describeGap);
    byId("loss-causes").textContent = [unknown, ...sums].filter(Boolean).join(" · ");
  }
}
