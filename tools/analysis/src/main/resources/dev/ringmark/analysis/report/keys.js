// The keys, and the buttons that do the same.

const KEY_ZOOM = 1.5;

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
function stepInStack(view, lanes, up) {
  const { durations } = view.model;
  const longest = (rows) => rows.reduce((a, b) => (a < 0 || durations[b] > durations[a] ? b : a), -1);
  const row = view.row < 0 ? -1 : up ? lanes.callers[view.row] : longest(lanes.callees(view.row));
  if (row >= 0) {
    view.select(row);
    view.changed("reveal");
  }
}

/** From the usual size to most of the window, to the tabs alone, and back. */
function cycleTableSize() {
  const { style } = byId("bottom");
  style.height = { "80%": "0px", "0px": "" }[style.height] ?? "80%";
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

function useKeys(view, tracks, panels) {
  const { lanes } = tracks;
  const focusTab = (tab) => {
    panels.open(tab);
    byId(tab).querySelector("[tabindex]").focus();
  };
  const bindings = [
    { keys: ["w", "+", "="], button: "zoom-in", action: () => view.zoom(1 / KEY_ZOOM) },
    { keys: ["s", "-"], button: "zoom-out", action: () => view.zoom(KEY_ZOOM) },
    { keys: ["a", "arrowleft"], action: () => view.pan(-view.width / 8) },
    { keys: ["d", "arrowright"], action: () => view.pan(view.width / 8) },
    { keys: ["0"], button: "zoom-all", action: () => view.showAll() },
    { keys: ["f"], button: "zoom-fit", action: () => view.fit(lanes) },
    { keys: [","], action: () => stepInThread(view, lanes, -1) },
    { keys: ["."], action: () => stepInThread(view, lanes, 1) },
    { keys: ["u"], action: () => stepInStack(view, lanes, true) },
    { keys: ["i"], action: () => stepInStack(view, lanes, false) },
    { keys: ["x"], action: () => tracks.toggleFold(view.row < 0 ? lanes.all : [lanes.of(view.row)]) },
    { keys: ["m"], action: cycleTableSize },
    { keys: ["c"], action: () => copyTimeOptions(view) },
    { keys: ["t"], button: "theme", action: toggleTheme },
    { keys: ["?"], button: "show-help", action: () => byId("help").showModal() },
    { keys: ["escape"], action: () => view.select(-1) },
    {
      keys: ["/"],
      action: () => {
        panels.open("events");
        byId("search").focus();
        byId("search").select();
      },
    },
    ...TABS.map((tab, i) => ({ keys: [`${i + 1}`], action: () => focusTab(tab) })),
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
    if (binding) {
      event.preventDefault();
      showTooltip(event, []);
      binding.action();
    }
  });
}
