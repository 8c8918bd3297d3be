// Time by call path: of all spans, as PathData writes it, or of the rows inside one span.

class CallPath {
  constructor(name, caller, label = "") {
    this.name = name;
    this.label = label;
    this.title = operationTitle(name, label);
    this.caller = caller;
    this.depth = caller ? caller.depth + 1 : 0;
    this.calls = 0;
    this.total = 0;
    this.callees = [];
    caller?.callees.push(this);
  }

  get calleesTotal() {
    return this.callees.reduce((sum, callee) => sum + callee.total, 0);
  }

  /** Spans that overlap may together take longer than the one around them. */
  get own() {
    return Math.max(0, this.total - this.calleesTotal);
  }
}

/** Takes the paths with the root first. Returns that, which knows how deep they go. */
function sortedPaths(all) {
  all.forEach((path) => path.callees.sort((a, b) => b.total - a.total));
  all[0].height = 1 + largest(all.map((path) => path.depth));
  return all[0];
}

function pathsOfAll(paths) {
  const all = [new CallPath("All spans", null)];
  const stack = [all[0]];
  paths.depth.forEach((depth, i) => {
    const path = new CallPath(paths.names[paths.name[i]], stack[depth], paths.operations[paths.name[i]]);
    path.calls = paths.calls[i];
    path.total = paths.total[i];
    stack[depth + 1] = path;
    all.push(path);
  });
  all[0].total = all[0].calleesTotal;
  return sortedPaths(all);
}

function pathsInside(model, lanes, span) {
  const all = [];
  const byRow = new Map();
  const count = (row, caller) => {
    const title = model.title(row);
    if (!caller?.byTitle.has(title)) {
      all.push(Object.assign(new CallPath(model.kind(row).name, caller, model.label(row)), { byTitle: new Map() }));
      caller?.byTitle.set(title, all[all.length - 1]);
    }
    const path = caller ? caller.byTitle.get(title) : all[0];
    path.calls++;
    path.total += model.ends[row] - model.starts[row];
    byRow.set(row, path);
  };
  count(span, null);
  for (const row of lanes.during(span)) {
    if (byRow.has(lanes.callers[row])) {
      count(row, byRow.get(lanes.callers[row]));
    }
  }
  return sortedPaths(all);
}
