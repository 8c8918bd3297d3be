// Keeps the view in the address, so that a link or a reload returns to it and Back works.

/** Browsers refuse a page that changes its history much more often. */
const ADDRESS_PAUSE_MS = 120;

/** A run of changes to one of these is one step for Back. */
const TYPED = ["search", "threads"];

class Address {
  /** Takes the values that each member of the place may have: a list, or the bound of an index. Others are text. */
  constructor(view, allowed) {
    this.view = view;
    this.allowed = allowed;
    this.defaults = { ...view.place };
    this.written = { ...view.place };
    this.typing = "";
    this.timer = 0;
    this.isDue = false;
    this.isReading = false;
    ["place", "window", "range"].forEach((change) => view.on(change, () => this.writeSoon()));
    window.addEventListener("popstate", () => this.read());
  }

  /** What is wrong in an address is ignored. */
  read() {
    const { view } = this;
    const given = new URLSearchParams(location.hash.slice(1));
    const place = { ...this.defaults };
    for (const key of Object.keys(place).filter((each) => given.has(each))) {
      const [text, allowed] = [given.get(key), this.allowed[key]];
      if (typeof allowed === "number") {
        place[key] = /^\d+$/.test(text) && Number(text) < allowed ? Number(text) : place[key];
      } else if (!allowed || allowed.includes(text)) {
        place[key] = text;
      }
    }
    const times = (key) => /^(-?\d{1,20})\.\.(-?\d{1,20})$/.exec(given.get(key) ?? "")?.slice(1).map(Number);
    const [shown, marked] = [times("time"), times("marked")];
    this.isReading = true;
    view.range = marked ? { from: Math.min(...marked), to: Math.max(...marked) } : null;
    view.go(place);
    if (shown) {
      view.show(...shown);
    } else {
      view.showAll();
    }
    view.changed("pin");
    this.isReading = false;
    this.isDue = false;
    this.written = place;
    this.typing = "";
  }

  /** Once all that one action changes is done, unless the last write was a moment ago. */
  writeSoon() {
    if (!this.isReading) {
      this.isDue = true;
      this.timer ||= setTimeout(() => this.write());
    }
  }

  write() {
    const { view } = this;
    this.timer = this.isDue ? setTimeout(() => this.write(), ADDRESS_PAUSE_MS) : 0;
    if (!this.isDue) {
      return;
    }
    this.isDue = false;
    const differing = (other) => Object.keys(other).filter((key) => view.place[key] !== other[key]);
    const parts = new URLSearchParams(differing(this.defaults).map((key) => [key, String(view.place[key])]));
    if (view.length < view.model.end + 1.99 * view.margin) {
      parts.set("time", `${BigInt(Math.round(view.from))}..${BigInt(Math.round(view.to))}`);
    }
    if (view.range) {
      parts.set("marked", `${BigInt(view.range.from)}..${BigInt(view.range.to)}`);
    }
    const changed = differing(this.written).join();
    if (changed && changed !== this.typing) {
      history.pushState(null, "", `#${parts}`);
      this.typing = TYPED.includes(changed) ? changed : "";
    } else {
      history.replaceState(null, "", `#${parts}`);
    }
    this.written = { ...view.place };
  }
}
