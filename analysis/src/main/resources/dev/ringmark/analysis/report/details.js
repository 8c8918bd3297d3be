// Everything that is known of the selected row.

/** Leaves out the pairs without a value. */
function definitionList(pairs) {
  const known = pairs.filter((pair) => pair[1]);
  return element(
    "dl",
    "",
    ...known.flatMap(([term, value, style]) => [element("dt", "", term), element("dd", style ?? "", value)]),
  );
}

function notesOn(model, row) {
  const notes = [model.kind(row).description];
  if (model.rows.values[row] === null) {
    notes.push("Its values are not known: its beginning is not in the trace, or too many spans were open.");
  }
  if (!model.complete && !model.isInstant(row)) {
    const whole = model.extras(row).wholeInside;
    notes.push(
      whole
        ? "Everything that its thread did inside it is in this page."
        : "Events inside it may have been left out of this page.",
    );
  }
  return notes.filter(Boolean).map((note) => element("p", "", note));
}

function factsOf(model, row) {
  const { failure, endedOn } = model.extras(row);
  const start = model.exactStarts[row];
  const ended = model.durations[row] >= 0;
  const median = ended ? model.name(row).spans.p50 : 0;
  const versus = median > 0 ? ` (${formatShort(model.durations[row] / median)} × median)` : "";
  return [
    ["Duration", model.durationText(row) + versus],
    ["Failed", failure, "bad"],
    [model.isInstant(row) ? "Time" : "Start", formatTime(start)],
    ["End", ended && formatTime(start + BigInt(model.rows.duration[row]))],
    ["Thread", `${model.thread(row).label} in ${model.process(row).label}`],
    ["Ended on", endedOn],
  ];
}

function showDetails(view, lanes, panels) {
  const { model, row } = view;
  const pane = byId("details");
  pane.hidden = row < 0;
  if (row < 0) {
    return;
  }
  const kind = model.kind(row);
  const [span, request] = [model.rows.span[row], model.rows.request[row]];
  const actions = [
    button("Zoom", () => {
      view.select(row);
      view.fit(lanes);
    }),
    span && button("Inside", () => panels.find(`inside:${span}`)),
    request && button("Same request", () => panels.find(request)),
    button("Same name", () => panels.find(nameQuery(kind.name))),
  ];
  const more = [
    ["Level", kind.level],
    ["Format", kind.format],
    ["Thread id", model.thread(row).id],
    ["Span", span],
    ["Request", request],
    ["Stack", model.extras(row).stack],
  ];
  pane.replaceChildren(
    element("h2", "", swatch(model.name(row).color), kind.name),
    element("div", "actions", ...actions.filter(Boolean)),
    ...[factsOf(model, row), model.fields(row), more].map(definitionList).filter((list) => list.hasChildNodes()),
    ...notesOn(model, row),
  );
}
