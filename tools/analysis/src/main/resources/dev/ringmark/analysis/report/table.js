// A sortable table that has elements only for the rows in view.

const ROW_HEIGHT = 22;

/** A column has a title, a CSS width and text(item); it may have key(item) to sort by, a style and color(item). */
class Table {
  constructor(id, columns, nothing, pick) {
    this.root = byId(id);
    this.columns = columns;
    this.pick = pick;
    this.given = [];
    this.items = [];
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
    this.root.addEventListener("keydown", (event) => this.move(event));
    new ResizeObserver(() => this.render()).observe(this.root);
  }

  header(column) {
    const header = element("div", column.style ?? "", column.title);
    header.setAttribute("role", "columnheader");
    header.addEventListener("click", () => {
      this.descending = this.sortedBy === column ? !this.descending : column.style === "number";
      this.sortedBy = column;
      this.headers.forEach((each) => each.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
      this.show(this.given);
    });
    return header;
  }

  show(items) {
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
    this.root.scrollTop = 0;
    this.render();
  }

  /** Marks the item, and scrolls to it if it is in the table. */
  highlight(item) {
    this.picked = item;
    const top = this.items.indexOf(item) * ROW_HEIGHT;
    if (top >= 0) {
      this.root.scrollTop = clamp(this.root.scrollTop, top + 2 * ROW_HEIGHT - this.root.clientHeight, top);
    }
    this.render();
  }

  choose(item) {
    this.highlight(item);
    this.pick(item);
  }

  move(event) {
    const page = Math.max(1, Math.floor(this.root.clientHeight / ROW_HEIGHT) - 2);
    const steps = {
      "ArrowDown": 1,
      "ArrowUp": -1,
      "PageDown": page,
      "PageUp": -page,
      "End": Infinity,
      "Home": -Infinity,
      "Enter": 0,
    };
    if (event.key in steps && this.items.length > 0) {
      event.preventDefault();
      this.choose(this.items[clamp(this.items.indexOf(this.picked) + steps[event.key], 0, this.items.length - 1)]);
    }
  }

  render() {
    const first = Math.floor(this.root.scrollTop / ROW_HEIGHT);
    const visible = this.items.slice(first, first + Math.ceil(this.root.clientHeight / ROW_HEIGHT) + 1);
    this.body.replaceChildren(...visible.map((item, i) => this.row(item, first + i)));
  }

  row(item, index) {
    const row = element("div", "row", ...this.columns.map((column) => this.cell(column, item)));
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.setAttribute("role", "row");
    row.setAttribute("aria-rowindex", index + 2);
    row.setAttribute("aria-selected", item === this.picked);
    row.addEventListener("click", () => this.choose(item));
    return row;
  }

  cell(column, item) {
    const cell = element("div", column.style ?? "", shortened(column.text(item), 400));
    cell.setAttribute("role", "gridcell");
    cell.classList.toggle("bad", Boolean(column.isBad?.(item)));
    if (column.color) {
      cell.prepend(swatch(column.color(item)));
    }
    return cell;
  }
}
