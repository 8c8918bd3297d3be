// The search of the event table. Case and quotes do not count, so symbol=acme finds symbol="ACME".

const NS_PER_UNIT = { "ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9 };

function plain(text) {
  return text.replaceAll('"', "").toLowerCase();
}

function nameQuery(name) {
  return `name:"${name.replaceAll('"', "")}"`;
}

function operationQuery(name, label) {
  return `${nameQuery(name)} operation:"${label.replaceAll('"', "")}"`;
}

class Search {
  constructor(model) {
    this.model = model;
    /** Each row's text, once it has been needed. */
    this.texts = new Array(model.size).fill(null);
  }

  /** The rows that pass every term and overlap the time. */
  find(query, from, to) {
    const { starts, ends } = this.model;
    const tests = (query.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).map((term) => this.test(term));
    return this.model
      .allRows()
      .filter((row) => ends[row] >= from && starts[row] <= to && tests.every((test) => test(row)));
  }

  test(term) {
    if (term.length > 1 && term.startsWith("-")) {
      const test = this.test(term.slice(1));
      return (row) => !test(row);
    }
    const wanted = plain(term);
    const special = term.startsWith('"')
      ? null
      : (this.kindTest(wanted) ?? this.durationTest(wanted) ?? this.placeTest(wanted));
    return special ?? ((row) => this.text(row).includes(wanted));
  }

  kindTest(term) {
    const { model } = this;
    if (term.startsWith("name:")) {
      const named = (name) => plain(name) === term.slice("name:".length);
      const kinds = model.kinds.map((kind) => named(kind.name) || named(model.names[kind.counted].name));
      return (row) => kinds[model.rows.kind[row]];
    }
    if (term.startsWith("operation:")) {
      const operations = model.operations.map(({ label }) => plain(label) === term.slice("operation:".length));
      return (row) => operations[model.rows.operation[row]] ?? false;
    }
    return new Map([
      ["is:failed", (row) => model.isFailed(row)],
      ["is:open", (row) => model.isOpen(row)],
      ["is:span", (row) => model.isSpan(row)],
      ["is:instant", (row) => model.isInstant(row)],
    ]).get(term);
  }

  durationTest(term) {
    const parts = /^dur([<>])(=?)(\d*\.?\d+)(ns|us|µs|ms|s)$/.exec(term);
    if (!parts) {
      return null;
    }
    const bound = Math.round(Number(parts[3]) * NS_PER_UNIT[parts[4]]);
    const sign = parts[1] === ">" ? 1 : -1;
    const least = parts[2] ? 0 : 1;
    return (row) => this.model.durations[row] >= 0 && sign * (this.model.durations[row] - bound) >= least;
  }

  placeTest(term) {
    const { model } = this;
    const span = /^inside:./.test(term) ? model.rows.span.indexOf(term.slice("inside:".length)) : -1;
    if (span < 0) {
      return null;
    }
    const { id, process, lane } = model.thread(span);
    const isOwn = (thread) => thread.id === id && thread.process === process && thread.lane === lane;
    return (row) =>
      model.starts[row] >= model.starts[span] && model.starts[row] <= model.ends[span] && isOwn(model.thread(row));
  }

  text(row) {
    const { model } = this;
    if (this.texts[row] === null) {
      const place = `${model.process(row).label} ${model.thread(row).label}`;
      const ids = `${model.rows.span[row]} ${model.rows.request[row]}`;
      const { name, format, resultFormat } = model.kind(row);
      this.texts[row] = plain(
        `${place} ${name} ${model.summary(row)}\n${format}\n${resultFormat}\n${ids}\n${model.extras(row).stack ?? ""}`,
      );
    }
    return this.texts[row];
  }
}
