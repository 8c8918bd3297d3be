// The names of lanes, their headings, and what a lane says where it has no row.

function drawLabel({ surface, view, lanes, model }, lane, top) {
  if (view.row >= 0 && lanes.of(view.row) === lane) {
    surface.box(0, top, GUTTER, lane.height, colors.picked);
  }
  const total = lane.events.total > 0 ? formatShort(lane.events.total) : "";
  // The label stays in view while its lane does.
  const y = Math.max(top, Math.min(0, top + lane.height - 40)) + 12;
  surface.text(surface.tail(lane.thread.label, GUTTER - 36 - surface.widthOf(total)), 22, y, colors.text);
  surface.rightText(total, GUTTER - 8, y, colors.muted);
  if (lane.canFold) {
    surface.text(lane.unfolded ? "▾" : "▸", 9, y, colors.muted);
    const shown = lane.unfolded ? "" : `${FOLDED_LEVELS} of `;
    surface.text(`${shown}${lane.levels.length} levels`, 22, y + 16, colors.muted);
  } else if (model.processes.length > 1 && lane.height > 36 && lanes.pinned.members.includes(lane)) {
    surface.text(model.processes[lane.thread.process]?.label ?? "", 22, y + 16, colors.muted, GUTTER - 30);
  }
  surface.box(GUTTER - 1, top, 1, lane.height, colors.line);
  surface.box(0, top + lane.height - 1, surface.width, 1, colors.line);
}

function drawHeading(tracks, heading, top) {
  const { surface, view, lanes } = tracks;
  const { label, note, isPool, closed, shownClosed, members } = heading;
  surface.box(0, top, surface.width, HEADING_HEIGHT, isPool ? colors.grid : colors.bar);
  surface.box(0, top + HEADING_HEIGHT - 1, surface.width, 1, colors.line);
  surface.text(closed ? "▸" : "▾", 9, top + 11, colors.muted);
  const shown = surface.tail(label, isPool ? GUTTER - 30 : surface.width / 2);
  if (isPool && closed) {
    // What the folded threads did still shows, as the count of their events.
    const columns = tracks.columns();
    const key = `${columns.from} ${columns.step} ${columns.length}`;
    if (heading.counted?.key !== key) {
      const counts = new Float64Array(columns.length);
      members.forEach((lane) => lane.events.addCounts(columns, counts));
      heading.counted = { key, counts };
    }
    const { counts } = heading.counted;
    surface.inPlot(view, () =>
      drawCounts(surface, view, columns, counts, largest(counts), top + HEADING_HEIGHT - 1, 16, colors.density),
    );
  }
  const left = members.filter((lane) => !lanes.pinned.members.includes(lane)).length;
  const more = isPool && closed && shownClosed > 0 && left > shownClosed ? `, the ${shownClosed} busiest below` : "";
  surface.text(shown, 22, top + 11, colors.text);
  surface.text(note + more, isPool ? GUTTER + 6 : 32 + surface.widthOf(shown), top + 11, colors.muted);
}

/** Lines for a tooltip: the sample or the state under the pointer, or else the count of events. */
function describeLaneAt(tracks, lane, point) {
  const { view, lanes } = tracks;
  const y = point.y + tracks.scroller.scrollTop - lane.top;
  const [sample] = y < 8 ? lanes.samples.between(lane.index, view.time(point.x - 3), view.time(point.x + 3)) : [];
  if (sample !== undefined) {
    return lanes.samples.describe(sample);
  } else if (y >= lane.statesTop && lane.states.size > 0) {
    const states = lane.states.describe(view.time(point.x), view.time(point.x + 1));
    return [`Within this pixel${view.model.statesJoined ? ", about" : ""}: ${states}`];
  }
  const { from, step } = tracks.columns();
  const start = from + Math.floor((view.time(point.x) - from) / step) * step;
  const count = lane.events.before(start + step) - lane.events.before(start);
  return count > 0 ? [`${counted(count, "event")} in ${formatRounded(step)}: ${formatRate(count, step)}`] : [];
}
