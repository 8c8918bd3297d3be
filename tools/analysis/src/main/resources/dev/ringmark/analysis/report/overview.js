// The first screen: the operations, their latency, and the slowest requests with their causes.

const MOST_RANKED = 20;

class Overview {
  constructor(view, lanes, calls) {
    const { model } = view;
    this.view = view;
    this.model = model;
    this.calls = calls;
    this.open = (row) => (model.isSpan(row) ? view.openRequest(row) : view.openTimeLine(row, lanes));
    this.scatter = new Scatter(model, this.open);
    const find = (query) => view.find(query);
    this.histogram = new Histogram(byId("histogram"), byId("chart-caption"), model.binStarts, find);
    this.table = new Table("operations-table", this.columns(), "This trace has no spans.", ({ index }) =>
      view.go({ operation: index }),
    );
    this.table.show(model.byImportance);
    this.shown = "";
    byId("all-operations").addEventListener("click", () => view.go({ operation: -1 }));
    byId("chart-time").addEventListener("click", () => view.go({ chart: "time" }));
    byId("chart-distribution").addEventListener("click", () => view.go({ chart: "distribution" }));
    byId("compare").addEventListener("click", () => view.go({ view: "flames", left: "slowest1", right: "typical" }));
  }

  columns() {
    const { model, view } = this;
    const duration = (title) => numberColumn(title, 66, ({ spans }) => spans?.[title.toLowerCase()], formatRounded);
    const searching = (title, count, term) => ({
      ...numberColumn(title, 58, count, formatCount),
      isBad: (operation) => term === "is:failed" && count(operation) > 0,
      content: (operation) => {
        const find = () => view.find(`${operationQuery(operation.name, operation.label)} ${term}`);
        return [count(operation) > 0 ? button(formatCount(count(operation)), find, "link") : "0"];
      },
    });
    const count = ({ spans }) => spans?.count ?? 0;
    return [
      { title: "Operation", width: "minmax(130px, 1fr)", text: ({ title }) => title, color: ({ color }) => color },
      numberColumn("Spans", 56, count, (spans) => (spans < 100000 ? formatCount(spans) : formatShort(spans))),
      numberColumn("Rate", 72, count, (spans) => model.rateOf(spans)),
      searching("Failed", ({ spans }) => spans?.failed ?? 0, "is:failed"),
      ...(model.operations.some(({ open }) => open > 0) ? [searching("Open", ({ open }) => open, "is:open")] : []),
      ...["p50", "p90", "p99", "Max"].map(duration),
    ];
  }

  update() {
    const { model } = this;
    const { operation: index, chart } = this.view.place;
    if (this.shown === `${index} ${chart}`) {
      return;
    }
    this.shown = `${index} ${chart}`;
    const operation = model.operations[index];
    const timed = model.byImportance.filter(({ spans, jvm }) => spans && !jvm);
    const servers = timed.filter(({ server }) => server);
    const scope = operation ? [operation].filter(({ spans }) => spans) : servers.length > 0 ? servers : timed;
    const ranked = operation ? this.slowestOf(operation) : [...model.explanations.keys()];
    this.table.highlight(operation);
    byId("all-operations").disabled = !operation;
    byId("scatter").hidden = chart !== "time";
    byId("histogram").hidden = chart === "time";
    ["time", "distribution"].forEach((each) => byId(`chart-${each}`).setAttribute("aria-pressed", each === chart));
    if (chart === "time") {
      this.scatter.show(scope, ranked);
    } else if (operation ?? scope[0]) {
      this.histogram.show(operation ?? scope[0]);
    }
    const title = `The slowest ${servers.length > 0 ? "requests" : "spans"}`;
    byId("ranking-title").textContent = operation ? `The slowest of ${operation.title}` : title;
    const none = operation?.spans ? "None is whole in this page. See Events, Slowest spans." : "No span ended.";
    const items = ranked.map((row, rank) => this.item(row, rank));
    byId("ranking-list").replaceChildren(...(items.length > 0 ? items : [element("li", "", element("p", "", none))]));
    byId("ranking-list").scrollTop = 0;
  }

  /** Of a sample, the list stops before the first that is not whole, so that its ranks are true. */
  slowestOf(operation) {
    const { model } = this;
    const candidates = operation.jvm ? model.allRows() : new Set([...model.ranked(), ...model.listed.keys()]);
    const rows = [...candidates]
      .filter((row) => model.operation(row) === operation && model.durations[row] >= 0)
      .sort((a, b) => model.durations[b] - model.durations[a])
      .slice(0, MOST_RANKED);
    const isSure = (row, rank) => rank < 3 || model.explanations.has(row) || model.durations[row] > model.spanBound;
    const end = rows.findIndex((row, rank) => !(model.listed.has(row) && isSure(row, rank)));
    return model.complete || operation.jvm || end < 0 ? rows : rows.slice(0, end);
  }

  item(row, rank) {
    const { model } = this;
    const explanation = model.explanations.get(row);
    const typical = explanation?.typical >= 0 ? `typically ${formatRounded(explanation.typical)}` : "";
    const failure = model.isFailed(row) && explanation ? `Failed: ${shortened(model.extras(row).failure, 120)} ` : "";
    const cause = explanation?.cause ?? shortened(model.summary(row), 200);
    // Without an operation, only its values tell it from the others.
    const values = explanation && !model.label(row) ? model.fields(row).map((field) => field.join("=")) : [];
    const brief = shortened(values.join(" "), 44);
    const cells = [
      element("span", "number muted", `${rank + 1}`),
      element("b", "number", formatRounded(model.durations[row])),
      element("span", "muted", typical),
      element("span", "", shortened(model.briefTitle(row), 120), element("span", "muted", ` ${brief}`)),
      element("span", explanation ? "" : "muted", element("span", "bad", failure), cause),
    ];
    const open = () => this.open(row);
    return element("li", "", button(cells, open));
  }
}
