// Sums by call path: of all spans, as PathData writes them, of the rows inside one span, or of samples.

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
    this.byTitle = null;
    this.isOwn = false;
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

/** The callee of that title, which is added to all paths if it is new. */
function calleeOf(caller, name, label, all) {
  const title = operationTitle(name, label);
  caller.byTitle ??= new Map();
  if (!caller.byTitle.has(title)) {
    all.push(new CallPath(name, caller, label));
    caller.byTitle.set(title, all[all.length - 1]);
  }
  return caller.byTitle.get(title);
}

/** Adds up the outermost paths of one operation, with all below them. */
function pathsOfOperation(root, name, label) {
  const all = [new CallPath(name, null, label)];
  for (const work = [[root, null]]; work.length > 0; ) {
    const [path, caller] = work.pop();
    const isFirst = path.name === name && path.label === label;
    const sum = caller ? calleeOf(caller, path.name, path.label, all) : isFirst ? all[0] : null;
    if (sum) {
      sum.calls += path.calls;
      sum.total += path.total;
    }
    path.callees.forEach((callee) => work.push([callee, sum]));
  }
  return sortedPaths(all);
}

function pathsInside(model, calls, span) {
  const all = [new CallPath(model.kind(span).name, null, model.label(span))];
  const byRow = new Map();
  for (const row of calls.subtree(span)) {
    const caller = byRow.get(calls.caller(row));
    const path = row === span ? all[0] : calleeOf(caller, model.kind(row).name, model.label(row), all);
    path.calls++;
    path.total += model.ends[row] - model.starts[row];
    byRow.set(row, path);
  }
  return sortedPaths(all);
}

/**
 * Takes cells of a kind, a node, a count and a weight. A path's calls are its samples. Folding leaves out the
 * libraries' frames that led to the service's innermost one.
 */
function pathsOfSamples(samples, cells, folded) {
  const { frames, own } = samples.data;
  const all = [new CallPath("all", null)];
  for (const [kind, node, count, weight] of cells) {
    const stack = samples.framesOf(node);
    // An allocation's innermost level is its type, which may be the service's without being its code.
    const innermost = stack.findIndex((frame, i) => own[frame] && (kind === CPU || i > 0));
    const kept = folded && innermost >= 0 ? stack.filter((frame, i) => i < innermost || own[frame]) : stack;
    let path = all[0];
    for (let i = kept.length; i >= 0; i--) {
      path = i === kept.length ? path : calleeOf(path, frames[kept[i]], "", all);
      path.isOwn = own[kept[i]] === 1;
      path.calls += count;
      path.total += kind === CPU ? count : weight;
    }
  }
  return sortedPaths(all);
}
