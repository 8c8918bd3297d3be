// Drawing on a canvas in CSS pixels, sharp on any screen.

const FONT = '11px system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';

class Surface {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = this.canvas.getContext("2d");
    this.width = 0;
    this.height = 0;
  }

  clear(color = colors.page) {
    const ratio = window.devicePixelRatio;
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    const [width, height] = [Math.round(this.width * ratio), Math.round(this.height * ratio)];
    if (this.canvas.width !== width || this.canvas.height !== height) {
      this.canvas.width = width;
      this.canvas.height = height;
    }
    this.context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.context.font = FONT;
    this.context.textBaseline = "middle";
    this.context.clearRect(0, 0, this.width, this.height);
    this.box(0, 0, this.width, this.height, color);
  }

  box(x, y, width, height, color) {
    this.context.fillStyle = color;
    this.context.fillRect(x, y, width, height);
  }

  /** From one x to another, which may be far outside, and at least a pixel wide. */
  bar(left, right, y, height, color) {
    const x = Math.round(Math.max(left, -2));
    this.box(x, y, Math.max(1, Math.round(Math.min(right, this.width + 2)) - x), height, color);
  }

  faintly(opacity, draw) {
    this.context.globalAlpha = opacity;
    draw();
    this.context.globalAlpha = 1;
  }

  /** Keeps what is drawn right of the labels. */
  inPlot(view, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(GUTTER, 0, view.width, this.height);
    this.context.clip();
    draw();
    this.context.restore();
  }

  widthOf(text) {
    return this.context.measureText(text).width;
  }

  /** Cut with an ellipsis to fit the room. */
  text(text, x, y, color, room = Infinity) {
    let shown = shortened(text, Math.ceil(room / 3));
    if (this.widthOf(shown) > room) {
      const whole = shown;
      const fitting = firstWhere(whole.length, (length) => this.widthOf(`${whole.slice(0, length + 1)}…`) > room);
      shown = fitting > 0 ? `${whole.slice(0, fitting)}…` : "";
    }
    this.context.fillStyle = color;
    this.context.fillText(shown, x, y);
  }

  /** The end that fits the room, which for a method or a thread tells most. */
  tail(text, room) {
    if (this.widthOf(text) <= room) {
      return text;
    }
    const from = firstWhere(text.length, (cut) => this.widthOf(`…${text.slice(cut)}`) <= room);
    return from < text.length ? `…${text.slice(from)}` : "";
  }

  /** The longest form of a name that fits. One that is no method's is left to be cut at its end. */
  fittingName(name, room) {
    const forms = nameForms(name);
    return forms.find((form) => this.widthOf(form) <= room) ?? (forms[2] ? this.tail(forms[2], room) : name);
  }

  rightText(text, right, y, color) {
    this.text(text, right - this.widthOf(text), y, color);
  }

  /** Where the pointer is on it. */
  pointOf(event) {
    const bounds = this.canvas.getBoundingClientRect();
    return { x: event.clientX - bounds.left, y: event.clientY - bounds.top };
  }
}
