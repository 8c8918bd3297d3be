// The explanations of the slowest spans, as `ringmark explain` prints them.

class Why {
  /** `goTo` selects a row and zooms to it. */
  constructor(model, goTo) {
    this.sections = new Map();
    for (const [rank, explanation] of model.explanations.entries()) {
      const row = model.rows.span.indexOf(explanation.span);
      const summary = element(
        "summary",
        "",
        element("b", "", `${rank + 1}. ${explanation.headline}`),
        element("span", "cause", explanation.cause),
      );
      const actions = row < 0 ? [] : [button("Show on the time line", () => goTo(row))];
      const section = element("details", "", summary, element("pre", "", explanation.body), ...actions);
      section.open = rank === 0;
      this.sections.set(explanation.span, section);
    }
    const none = element("p", "", "No span ended in this trace.");
    byId("why-list").replaceChildren(...(this.sections.size > 0 ? this.sections.values() : [none]));
  }

  reveal(span) {
    for (const [id, section] of this.sections) {
      section.open = id === span;
    }
    this.sections.get(span).scrollIntoView({ block: "start" });
  }
}
