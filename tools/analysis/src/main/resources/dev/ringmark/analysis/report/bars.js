// The bars of the time line and the flame graphs: their colors and labels.

const LEVEL_HEIGHT = 17;
const BAR_TEXT = "#10151d";

/** For a name that has no counts of its own, and so no rank. */
function colorByText(name) {
  return PALETTE[[...name].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 65521, 0) % PALETTE.length];
}

/** Writes into a bar the longest form of the name that fits, and then what fits of the rest. */
function labelBar(surface, left, right, y, name, rest, color = BAR_TEXT) {
  const room = Math.min(right, surface.width) - left - 7;
  if (room > 22) {
    const fitting = surface.fittingName(name, room);
    const text = surface.widthOf(fitting) + 40 < room ? `${fitting}  ${rest()}` : fitting;
    surface.text(text, left + 4, y + LEVEL_HEIGHT / 2, color, room);
  }
}
