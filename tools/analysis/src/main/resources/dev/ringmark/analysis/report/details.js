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

/** The time in which none of its callees ran. They come by their start, and may overlap or outlast it. */
function ownTime(model, calls, span) {
  let own = model.durations[span];
  let reach = model.starts[span];
  for (const row of calls.callees(span)) {
    const end = Math.min(model.ends[row], model.ends[span]);
    own -= Math.max(0, end - Math.max(reach, model.starts[row]));
    reach = Math.max(reach, end);
  }
  return own;
}

function notesOn(model, calls, row) {
  const notes = [model.kind(row).description];
  if (model.rows.values[row] === null) {
    notes.push("Its values are not known: its beginning is not in the trace, or too many spans were open.");
  } else if (model.kind(row).resultOnly) {
    notes.push("Only its result is known: its beginning is not in the trace, or too many spans were open.");
  }
  if (model.isSpan(row) && !model.complete) {
    const inside = model.extras(row).wholeInside ? "Everything that its thread did inside it is in this page. " : "";
    notes.push(calls.isWhole(row) ? "All of its request is in this page." : inside + partialNote(model, row));
  }
  return notes.filter(Boolean).map((note) => element("p", "", note));
}

function factsOf(model, lanes, calls, row) {
  const { failure, endedOn, queued } = model.extras(row);
  const start = model.exactStarts[row];
  const ended = model.durations[row] >= 0;
  const median = ended && model.name(row).name === model.kind(row).name ? model.operation(row).spans?.p50 : 0;
  const own = ended && model.isSpan(row) ? ownTime(model, calls, row) : model.durations[row];
  const caller = calls.caller(row);
  const stayed = !model.isInstant(row) && !endedOn && !model.thread(row).jvm;
  const samples = stayed ? lanes.samplesIn(row).filter((sample) => lanes.samples.data.kind[sample] === CPU) : [];
  const states = stayed && lanes.hasStates && lanes.of(row).states.describe(model.starts[row], model.ends[row]);
  const hasAll = lanes.samples.data.complete || (lanes.samples.data.completeInRequests && calls.isListedWhole(row));
  const versus = median > 0 ? ` (${formatShort(model.durations[row] / median)} × median)` : "";
  return [
    ["Duration", model.durationText(row) + versus],
    ["Own time", own < model.durations[row] && `${calls.isWhole(row) ? "" : "at most "}${formatExact(own)}`],
    ["Queued", queued > 0 && formatExact(queued)],
    ["Thread was", states && (model.statesJoined && !calls.isListedWhole(row) ? `about: ${states}` : states)],
    ["CPU samples", samples.length > 0 && `${hasAll ? "" : "at least "}${formatCount(samples.length)}`],
    ["Within", caller >= 0 && model.title(caller)],
    ["Failed", failure, "bad"],
    [model.isInstant(row) ? "Time" : "Start", formatTime(start)],
    ["End", ended && formatTime(start + BigInt(model.rows.duration[row]))],
    ["Thread", `${model.thread(row).label} in ${model.process(row).label}`],
    ["Ended on", endedOn],
  ];
}

function showDetails(view, lanes, calls) {
  const { model, row, place } = view;
  const kind = model.kind(row);
  const [span, request] = [model.rows.span[row], model.rows.request[row]];
  const outermost = calls.requestOf(row, lanes);
  const actions = [
    outermost >= 0 && button("Request", () => view.go({ view: "request", request: outermost })),
    button(place.view === "timeline" ? "Zoom" : "Time line", () => view.openTimeLine(row, lanes)),
    span && button("Inside", () => view.find(`inside:${span}`)),
    button("Same name", () => view.find(nameQuery(kind.name))),
  ];
  const more = [
    ["Cause", model.explanations.get(row)?.cause],
    ["Level", kind.level],
    ["Format", kind.format],
    ["Result format", kind.resultFormat],
    ["Thread id", model.thread(row).id],
    ["Span", span],
    ["Request", request],
    ["Stack", model.extras(row).stack],
  ];
  const close = button("Close", () => view.go({ row: -1 }));
  close.id = "close-details";
  const lists = [factsOf(model, lanes, calls, row), model.fields(row), more].map(definitionList);
  byId("details").replaceChildren(
    element("div", "title", element("h2", "", swatch(model.color(row)), model.title(row)), close),
    element("div", "actions", ...actions.filter(Boolean)),
    ...lists.filter((list) => list.hasChildNodes()),
    ...notesOn(model, calls, row),
  );
}
