// A sortable table that has elements only for the rows in view.

const ROW_HEIGHT = 22;

/**
 * A column has a title, a CSS width and text(item). It may have key(item) to sort by, a style, color(item),
 * isBad(item), content(item) for nodes in place of the text, and paint(surface, item) for a picture.
 */
class Table {
  /** The second action is for Enter and a click, where those do more than choosing does. */
  constructor(id, columns, nothing, pick, open = (item) => item) {
    this.root = byId(id);
    this.columns = columns;
    this.pick = pick;
    this.open = open;
    this.given = [];
    this.items = [];
    /** By their index. They stay while in view, so that a button in one keeps the focus. */
    this.rendered = new Map();
    this.picked = null;
    this.sortedBy = null;
    this.descending = false;
    this.headers = columns.map((column) => this.header(column));
    this.body = element("div", "body");
    this.nothing = element("p", "nothing", nothing);
    const head = element("div", "row head", ...this.headers);
    head.setAttribute("role", "row");
    this.root.className = "table";
    this.root.tabIndex = 0;
    this.root.setAttribute("role", "grid");
    this.root.style.setProperty("--columns", columns.map((column) => column.width).join(" "));
    this.root.append(head, this.body, this.nothing);
    this.root.addEventListener("scroll", () => this.render());
    const page = () => Math.max(1, Math.floor(this.root.clientHeight / ROW_HEIGHT) - 2);
    onKeys(this.root, {
      "ArrowDown": () => this.move(1),
      "ArrowUp": () => this.move(-1),
      "PageDown": () => this.move(page()),
      "PageUp": () => this.move(-page()),
      "End": () => this.move(Infinity),
      "Home": () => this.move(-Infinity),
      "Enter": () => this.move(0) && this.open(this.picked),
    });
    // What a cell holds may depend on its width.
    this.width = 0;
    const resized = () => (this.width === this.root.clientWidth ? this.render() : this.refresh());
    new ResizeObserver(resized).observe(this.root);
    window.addEventListener("themechange", () => this.refresh());
  }

  header(column) {
    const sort = () => {
      this.descending = this.sortedBy === column ? !this.descending : column.style === "number";
      this.sortedBy = column;
      this.headers.forEach((each) => each.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
      this.show(this.given);
    };
    const header = element("div", column.style ?? "", column.fixed ? column.title : button(column.title, sort));
    header.setAttribute("role", "columnheader");
    return header;
  }

  show(items, scrollTop = 0) {
    this.given = items;
    this.items = items;
    if (this.sortedBy) {
      const keys = items.map(this.sortedBy.key ?? this.sortedBy.text);
      const sign = this.descending ? -1 : 1;
      const order = [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0));
      this.items = order.map((i) => items[i]);
    }
    this.nothing.hidden = items.length > 0;
    this.root.setAttribute("aria-rowcount", items.length + 1);
    this.body.style.height = `${items.length * ROW_HEIGHT}px`;
    this.root.scrollTop = scrollTop;
    this.refresh();
  }

  highlight(item) {
    this.picked = item;
    this.rendered.forEach((row, index) => row.setAttribute("aria-selected", this.items[index] === item));
  }

  choose(item) {
    this.highlight(item);
    this.pick(item);
  }

  /** Returns whether there is a row to move to. */
  move(steps) {
    const index = clamp(this.items.indexOf(this.picked) + steps, 0, this.items.length - 1);
    if (index < this.items.length) {
      const top = index * ROW_HEIGHT;
      this.root.scrollTop = Math.min(top, Math.max(this.root.scrollTop, top + 2 * ROW_HEIGHT - this.root.clientHeight));
      this.render();
      this.choose(this.items[index]);
    }
    return index < this.items.length;
  }

  refresh() {
    this.width = this.root.clientWidth;
    this.rendered.clear();
    this.body.replaceChildren();
    this.render();
  }

  render() {
    const first = Math.floor(this.root.scrollTop / ROW_HEIGHT);
    const end = Math.min(this.items.length, first + Math.ceil(this.root.clientHeight / ROW_HEIGHT) + 1);
    for (const [index, row] of this.rendered) {
      if (index < first || index >= end) {
        row.remove();
        this.rendered.delete(index);
      }
    }
    const added = [];
    for (let index = end - 1; index >= first; index--) {
      if (!this.rendered.has(index)) {
        this.rendered.set(index, this.row(this.items[index], index));
        this.body.insertBefore(this.rendered.get(index), this.rendered.get(index + 1) ?? null);
        added.push(index);
      }
    }
    const painted = this.columns.find((column) => column.paint);
    for (const index of painted ? added : []) {
      painted.paint(new Surface(this.rendered.get(index).querySelector("canvas")), this.items[index]);
    }
  }

  row(item, index) {
    const row = element("div", "row", ...this.columns.map((column) => this.cell(column, item)));
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.setAttribute("role", "row");
    row.setAttribute("aria-rowindex", index + 2);
    row.setAttribute("aria-selected", item === this.picked);
    row.addEventListener("click", (event) => {
      if (!event.target.closest("button")) {
        this.choose(item);
        this.open(item);
      }
    });
    return row;
  }

  cell(column, item) {
    const text = shortened(column.text(item), 400);
    const content = column.paint ? [element("canvas", "")] : (column.content?.(item) ?? [text]);
    const cell = element("div", column.paint ? "painted" : (column.style ?? ""), ...content);
    cell.title = text.length > 12 ? text : "";
    cell.setAttribute("role", "gridcell");
    cell.classList.toggle("bad", Boolean(column.isBad?.(item)));
    if (column.color) {
      cell.prepend(swatch(column.color(item)));
    }
    return cell;
  }
}

/** An item may have no value, which sorts first. */
function numberColumn(title, width, key, spell) {
  const text = (item) => (key(item) === undefined ? "" : spell(key(item)));
  return { title, width: `${width}px`, style: "number", text, key: (item) => key(item) ?? -1 };
}
