// The bars of both flame charts: their colors and labels.

const LEVEL_HEIGHT = 17;
const BAR_TEXT = "#10151d";

/** From com.shop.Cart::checkout, Cart::checkout and then checkout. Any other name has one form. */
function shortNames(name) {
  const method = /^(?:[^\s:.]+\.)*([^\s:.]+::(.+))$/.exec(name);
  return method ? method.slice(1) : [name];
}

/** For a name that has no counts of its own, and so no rank. */
function colorByText(name) {
  return PALETTE[[...name].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 65521, 0) % PALETTE.length];
}

/** Writes into a bar the longest form of the name that fits, and then what fits of the rest. */
function labelBar(surface, left, right, y, name, rest, color = BAR_TEXT) {
  const room = Math.min(right, surface.width) - left - 7;
  if (room > 22) {
    const forms = shortNames(name);
    const fitting = forms.find((form) => surface.widthOf(form) <= room) ?? forms[forms.length - 1];
    const text = surface.widthOf(fitting) + 40 < room ? `${fitting}  ${rest()}` : fitting;
    surface.text(text, left + 4, y + LEVEL_HEIGHT / 2, color, room);
  }
}
