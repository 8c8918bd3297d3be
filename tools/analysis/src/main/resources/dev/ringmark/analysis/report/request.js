// One request: its cause, its waterfall beside a typical one's, and the explanation as `ringmark explain` prints it.

class RequestScreen {
  constructor(view, lanes, calls) {
    this.view = view;
    this.model = view.model;
    this.lanes = lanes;
    this.calls = calls;
    this.own = new Waterfall("request-table", view, lanes, true);
    this.typical = new Waterfall("typical-table", view, lanes, false);
    this.shown = null;
    byId("request-legend").append(...activityLegend(lanes));
  }

  update() {
    const { row } = this.view;
    const span = openedRequest(this.view);
    if (span !== this.shown) {
      this.shown = span;
      this.show(span);
    }
    [this.own, this.typical].forEach((waterfall) => waterfall.highlight(row));
  }

  show(span) {
    const { model, lanes, calls, view } = this;
    const explanation = model.explanations.get(span);
    byId("waterfalls").hidden = span < 0;
    byId("why").hidden = !explanation;
    if (span < 0) {
      const none = model.hasSpans ? "Choose a request in the overview." : "No span ended in this trace.";
      byId("request-head").replaceChildren(element("div", "toolbar", none));
      return;
    }
    // Its first line is the cause, which is shown above.
    byId("why-text").textContent = explanation?.body.replace(/^.*\n+/, "") ?? "";
    byId("request-head").replaceChildren(...this.head(span, explanation).filter(Boolean));
    const began = (row) => element("span", "hint", `began ${model.clock(model.exactStarts[row])} UTC`);
    byId("request-caption").replaceChildren(element("b", "", "This one"), began(span));
    const typical = calls.typicalFor(span);
    const open = button("Open", () => view.openRequest(typical));
    const caption =
      typical < 0
        ? [element("span", "hint", "The page has no typical span of this operation to compare with.")]
        : [element("b", "", `A typical one: ${formatRounded(model.durations[typical])}`), open, began(typical)];
    byId("typical-caption").replaceChildren(...caption);
    byId("typical-table").hidden = typical < 0;
    this.own.show(new Steps(lanes, calls, span));
    this.typical.show(typical < 0 ? null : new Steps(lanes, calls, typical));
  }

  head(span, explanation) {
    const { model, lanes, calls, view } = this;
    const [caller, id, { spans }] = [calls.caller(span), model.rows.request[span], model.operation(span)];
    const took = model.isOpen(span) ? "never ended" : `took ${formatRounded(model.durations[span])}`;
    const median = spans?.count > 1 ? `median of ${formatCount(spans.count)}: ${formatRounded(spans.p50)}` : "";
    const flames = { view: "flames", request: span, operation: model.operation(span).index };
    const title = [
      element("h2", "", swatch(model.color(span)), `${model.briefTitle(span)} ${took}`),
      element("span", "hint", median),
      button("What else happened", () => view.openTimeLine(span, lanes)),
      button("Flame graphs", () => view.go({ ...flames, left: "request", right: "typical" })),
      id && button("Its events", () => view.find(`request=${id}`)),
      caller >= 0 && button(`Part of ${shortened(model.briefTitle(caller), 50)}`, () => this.openOutermost(span)),
    ];
    return [
      element("div", "toolbar", ...title.filter(Boolean)),
      explanation && element("p", "", element("b", "", "Cause: "), explanation.cause),
      model.isFailed(span) && element("p", "bad", `Failed: ${model.extras(span).failure}`),
      !calls.isWhole(span) && element("p", "bad", partialNote(model, span)),
    ];
  }

  openOutermost(span) {
    this.view.openRequest(this.calls.ancestry(span).at(-1));
  }
}

/** The chosen span, or else the slowest; -1 if there is none. */
function openedRequest({ model, place }) {
  return place.request >= 0 && model.isSpan(place.request) ? place.request : ([...model.explanations.keys()][0] ?? -1);
}

/** For a span of which a sampled page may lack something. */
function partialNote(model, span) {
  const id = model.rows.request[span];
  const [from, to] = [model.starts[span], model.ends[span]].map((time) => formatTime(model.absolute(time)));
  const options = id ? `--trace-id ${id}` : `--from ${from} --to ${to}`;
  const why = model.listed.has(span) ? "It is too large for this page" : "This page has only a sample of the trace";
  return `${why}, so steps and threads of it may be missing. For more, run ringmark report with ${options}`;
}
