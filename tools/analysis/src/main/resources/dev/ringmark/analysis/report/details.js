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

function insideNote(model, row) {
  if (model.complete) {
    return "";
  }
  if (model.extras(row).wholeInside) {
    return "Everything that its thread did inside it is in this page.";
  }
  const bound = model.insideBound(row);
  return `Instants${bound < 0 ? "" : ` and calls of up to ${formatRounded(bound)}`} inside it may have been left out.`;
}

/** The time in which none of its callees ran. They come by their start, and may overlap. */
function ownTime(model, lanes, span) {
  let own = model.durations[span];
  let reach = model.starts[span];
  for (const row of lanes.callees(span)) {
    own -= Math.max(0, model.ends[row] - Math.max(reach, model.starts[row]));
    reach = Math.max(reach, model.ends[row]);
  }
  return own;
}

function notesOn(model, row) {
  const notes = [model.kind(row).description];
  if (model.rows.values[row] === null) {
    notes.push("Its values are not known: its beginning is not in the trace, or too many spans were open.");
  } else if (model.kind(row).resultOnly) {
    notes.push("Only its result is known: its beginning is not in the trace, or too many spans were open.");
  }
  if (model.isSpan(row)) {
    notes.push(insideNote(model, row));
  }
  return notes.filter(Boolean).map((note) => element("p", "", note));
}

function factsOf(model, lanes, row) {
  const { failure, endedOn } = model.extras(row);
  const start = model.exactStarts[row];
  const ended = model.durations[row] >= 0;
  const median = ended && model.name(row).name === model.kind(row).name ? model.operation(row).spans?.p50 : 0;
  const own = ended && model.isSpan(row) ? ownTime(model, lanes, row) : model.durations[row];
  const caller = lanes.callers[row];
  const versus = median > 0 ? ` (${formatShort(model.durations[row] / median)} × median)` : "";
  return [
    ["Duration", model.durationText(row) + versus],
    ["Own time", own < model.durations[row] && `${model.insideBound(row) < 0 ? "" : "at most "}${formatExact(own)}`],
    ["Within", caller >= 0 && model.title(caller)],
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
  const explanation = model.explanations.find((explained) => explained.span === span);
  const actions = [
    button("Zoom", () => {
      view.select(row);
      view.fit(lanes);
    }),
    span && button("Inside", () => panels.find(`inside:${span}`)),
    span &&
      button("Call paths", () => {
        panels.open("paths");
        panels.flame.showSelected();
      }),
    explanation &&
      button("Why slow", () => {
        panels.open("why");
        panels.why.reveal(span);
      }),
    request && button("Same request", () => panels.find(request)),
    button("Same name", () => panels.find(nameQuery(kind.name))),
  ];
  const more = [
    ["Cause", explanation?.cause],
    ["Level", kind.level],
    ["Format", kind.format],
    ["Result format", kind.resultFormat],
    ["Thread id", model.thread(row).id],
    ["Span", span],
    ["Request", request],
    ["Stack", model.extras(row).stack],
  ];
  pane.replaceChildren(
    element("h2", "", swatch(model.color(row)), model.title(row)),
    element("div", "actions", ...actions.filter(Boolean)),
    ...[factsOf(model, lanes, row), model.fields(row), more].map(definitionList).filter((list) => list.hasChildNodes()),
    ...notesOn(model, row),
  );
}
