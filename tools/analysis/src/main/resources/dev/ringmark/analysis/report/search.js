// The search of the event table. Case and quotes do not count, so symbol=acme finds symbol="ACME".

const NS_PER_UNIT = { "ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9 };

const NUMBER = /^\d+$/;

/** A pattern for 17 that finds neither 1177 nor 0.17. */
function wholeNumber(digits) {
  return `(?<!\\d\\.?)${digits}(?!\\.?\\d)`;
}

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
    /** For each word or field of the latest query, what finds it in text that has quotes. */
    this.patterns = [];
    this.anyPattern = null;
  }

  /** The rows that pass every term and overlap the time. */
  find(query, from, to) {
    const { starts, ends } = this.model;
    const terms = query.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
    const tests = terms.map((term) => this.test(term));
    const escape = (char) => char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    const sources = terms
      .filter((term) => !/^(-.|name:|operation:|is:|inside:|dur[<>])/i.test(term))
      .map((term) => (this.fieldTest(plain(term)) ? plain(term).replace(/\*$/, "") : plain(term)))
      .filter(Boolean)
      .map((word) => (NUMBER.test(word) ? wholeNumber(word) : [...word].map(escape).join('"*')));
    this.patterns = sources.map((source) => new RegExp(source, "i"));
    this.anyPattern = new RegExp(`(${sources.join("|")})`, "i");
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
      : (this.kindTest(wanted) ?? this.durationTest(wanted) ?? this.placeTest(wanted) ?? this.fieldTest(wanted));
    return special ?? this.wordTest(wanted);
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
    return (row) =>
      model.starts[row] >= model.starts[span] && model.starts[row] <= model.ends[span] && model.onSameThread(row, span);
  }

  /** A field's whole value, with or without its unit. The ids count as fields. */
  fieldTest(term) {
    const parts = /^([^\s=]+)=(.*?)(\*?)$/.exec(term);
    if (!parts) {
      return null;
    }
    const { model } = this;
    const [, field, wanted, more] = parts;
    const equals = (value) => (more ? plain(value).startsWith(wanted) : plain(value) === wanted);
    const places = model.kinds.map((kind) => kind.fields.findIndex((each) => each.toLowerCase() === field));
    const ids = field === "request" ? model.rows.request : field === "span" ? model.rows.span : null;
    if (!ids && places.every((place) => place < 0)) {
      // No event has such a field, so it is a part of some text, such as a query or a log line.
      return null;
    }
    return (row) => {
      const place = places[model.rows.kind[row]];
      const value = place < 0 ? ids?.[row] || undefined : model.rows.values[row]?.split("\t")[place];
      return value !== undefined && (equals(value) || equals(`${value} ${model.kind(row).units[place]}`));
    };
  }

  /** Ids are random digits that hold any short number, so only a whole one matches. Nor do stacks' lines. */
  wordTest(word) {
    const { model } = this;
    const { span, request } = model.rows;
    const number = NUMBER.test(word) ? new RegExp(wholeNumber(word)) : null;
    const isSeen = (row) => !number || number.test(`${model.place(row)} ${model.summary(row)}`);
    return (row) => (this.text(row).includes(word) && isSeen(row)) || span[row] === word || request[row] === word;
  }

  /** What a table does not show of a row. */
  hiddenText(row) {
    const { model } = this;
    const fields = model.kind(row).log ? model.fields(row).map((field) => field.join("=")) : [];
    return [model.kind(row).name, ...fields, model.extras(row).stack ?? ""].join("\n");
  }

  text(row) {
    const { model } = this;
    this.texts[row] ??= plain(`${model.place(row)}\n${model.summary(row)}\n${this.hiddenText(row)}`);
    return this.texts[row];
  }

  /** The text as nodes, with what the latest query matched in it marked. */
  marked(text) {
    const parts = this.patterns.length > 0 ? text.split(this.anyPattern) : [text];
    return parts.map((part, i) => (i % 2 === 1 ? element("mark", "", part) : part));
  }

  /** The row's values, after an excerpt of each match that would be out of sight. */
  valuesWithMatches(row, visibleChars) {
    const { model } = this;
    const summary = model.summary(row);
    const [place, name] = [model.place(row), briefName(model.kind(row).name)];
    const visible = `${place.slice(0, visibleChars / 3)}\n${name}\n${summary.slice(0, visibleChars)}`;
    const ids = `span=${model.rows.span[row]}\nrequest=${model.rows.request[row]}`;
    const rest = `${summary}\n${place}\n${this.hiddenText(row)}\n${ids}`;
    const excerpts = this.patterns
      .map((pattern) => (pattern.test(visible) ? null : pattern.exec(rest)))
      .filter(Boolean)
      .map(({ index, 0: match }) => {
        const before = rest.slice(Math.max(0, index - 20), index).split("\n").at(-1);
        return `…${before}${rest.slice(index, index + match.length + 12).split("\n")[0]}… `;
      });
    return this.marked(excerpts.join("") + shortened(summary, 400));
  }
}
