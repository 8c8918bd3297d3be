// The keys, and the buttons that do the same.

const KEY_ZOOM = 1.5;
/** With the element that takes the focus when the one that had it is gone. */
const VIEW_FOCUS = {
  "overview": "operations-table",
  "request": "request-table",
  "timeline": "scroller",
  "flames": "flame-left-graph",
  "events": "tab-events",
};
const VIEWS = Object.keys(VIEW_FOCUS);

function stepInThread(view, lanes, direction) {
  const { model } = view;
  let row = firstWhere(model.size, (each) => model.starts[each] >= view.from);
  if (view.row >= 0) {
    const rows = lanes.of(view.row).rows;
    row = rows[firstWhere(rows.length, (i) => rows[i] >= view.row) + direction];
  }
  if (row < model.size) {
    const start = model.starts[row];
    view.select(row);
    if (start < view.from || start > view.to) {
      view.show(start - view.length / 2, start + view.length / 2);
    }
    view.changed("reveal");
  }
}

/** To the span around the selected one, or to its longest callee. */
function stepInStack(view, calls, up) {
  const { durations } = view.model;
  const longest = (rows) => rows.reduce((a, b) => (a < 0 || durations[b] > durations[a] ? b : a), -1);
  const row = view.row < 0 ? -1 : up ? calls.caller(view.row) : longest(calls.callees(view.row));
  if (row >= 0) {
    view.select(row);
    view.changed("reveal");
  }
}

/** Moves one edge of the selected time to that of the selected row, or else to the middle of the view. */
function markEdge(view, isStart) {
  const { starts, ends } = view.model;
  const time = view.row < 0 ? (view.from + view.to) / 2 : (isStart ? starts : ends)[view.row];
  view.mark(time, isStart ? (view.range?.to ?? view.to) : (view.range?.from ?? view.from));
}

/** Also shows the text, since a browser may keep a local file from the clipboard. */
function copyTimeOptions(view) {
  const { from, to } = view.range ?? view;
  const options = `--from ${formatTime(view.model.absolute(from))} --to ${formatTime(view.model.absolute(to))}`;
  showToast(options);
  navigator.clipboard?.writeText(options).then(
    () => showToast(`Copied ${options}`),
    () => {},
  );
}

function useKeys(view, tracks, calls) {
  const { lanes } = tracks;
  const inTime = [
    { keys: ["w", "+", "="], button: "zoom-in", action: () => view.zoom(1 / KEY_ZOOM) },
    { keys: ["s", "-"], button: "zoom-out", action: () => view.zoom(KEY_ZOOM) },
    { keys: ["a", "arrowleft"], action: () => view.pan(-view.width / 8) },
    { keys: ["d", "arrowright"], action: () => view.pan(view.width / 8) },
    { keys: ["0"], button: "zoom-all", action: () => view.showAll() },
    { keys: ["f"], button: "zoom-fit", action: () => view.fit(lanes) },
    { keys: [","], action: () => stepInThread(view, lanes, -1) },
    { keys: ["."], action: () => stepInThread(view, lanes, 1) },
    { keys: ["["], action: () => markEdge(view, true) },
    { keys: ["]"], action: () => markEdge(view, false) },
    { keys: ["x"], action: () => tracks.toggleFold(view.row < 0 ? lanes.all : [lanes.of(view.row)]) },
    { keys: ["c"], button: "copy-times", action: () => copyTimeOptions(view) },
  ];
  const bindings = [
    ...inTime,
    { keys: ["u"], action: () => stepInStack(view, calls, true) },
    { keys: ["i"], action: () => stepInStack(view, calls, false) },
    {
      keys: ["r"],
      action: () => {
        const request = view.row < 0 ? -1 : calls.requestOf(view.row, lanes);
        view.go(request < 0 ? {} : { view: "request", request });
      },
    },
    { keys: ["t"], button: "theme", action: toggleTheme },
    { keys: ["?"], button: "show-help", action: () => byId("help").showModal() },
    { keys: ["escape"], action: () => view.select(-1) },
    {
      keys: ["/"],
      action: () => {
        view.go({ view: "events", table: "events" });
        byId("search").focus();
        byId("search").select();
      },
    },
    ...VIEWS.map((name, i) => ({
      keys: [`${i + 1}`],
      button: `go-${name}`,
      action: () => {
        view.go({ view: name });
        view.changed(name === "timeline" ? "pin" : "paint");
      },
    })),
  ];
  bindings.filter((each) => each.button).forEach((each) => byId(each.button).addEventListener("click", each.action));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) {
      return;
    }
    if (event.target.matches("input[type=search], select")) {
      if (event.key === "Escape") {
        event.preventDefault();
        event.target.blur();
      }
      return;
    }
    const binding = bindings.find((each) => each.keys.includes(event.key.toLowerCase()));
    if (binding && !(inTime.includes(binding) && byId("time-screen").hidden)) {
      event.preventDefault();
      showTooltip(event, []);
      binding.action();
    }
  });
}
