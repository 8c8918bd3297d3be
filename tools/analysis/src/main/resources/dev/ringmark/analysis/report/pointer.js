// What the mouse does on the time line.

const DRAG_PIXELS = 4;

/** Tells drags from clicks. The start gets the first event and returns what to do with each later one. */
function onDrag(target, start, click) {
  target.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) {
      return;
    }
    const drag = start(down);
    let dragged = false;
    const move = (event) => {
      dragged = dragged || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= DRAG_PIXELS;
      if (dragged) {
        drag(event);
      }
    };
    const finish = (event) => {
      target.removeEventListener("pointermove", move);
      target.removeEventListener("pointerup", finish);
      target.removeEventListener("pointercancel", finish);
      if (!dragged && click && event.type === "pointerup") {
        click(event);
      }
    };
    target.setPointerCapture(down.pointerId);
    target.addEventListener("pointermove", move);
    target.addEventListener("pointerup", finish);
    target.addEventListener("pointercancel", finish);
  });
}

function followPointer(surface, view, tooltip) {
  const track = (event) => {
    const point = surface.pointOf(event);
    const inPlot = point.x >= GUTTER && event.type !== "pointerleave";
    view.pointerX = inPlot ? point.x : null;
    showTooltip(event, event.buttons || event.type === "pointerleave" ? [] : tooltip(point));
    view.changed("paint");
  };
  ["pointermove", "pointerleave"].forEach((type) => surface.canvas.addEventListener(type, track));
}

/** Over the lanes the plain wheel scrolls. A pinch arrives as the wheel with Ctrl. */
function useWheel(surface, view, plainZooms) {
  const turn = (event) => {
    const scale = event.deltaMode === 0 ? 1 : 30;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      view.pan((event.deltaX || event.deltaY) * scale);
    } else if (plainZooms || event.ctrlKey || event.metaKey) {
      view.zoom(Math.exp(clamp(event.deltaY * scale, -40, 40) / 100));
    } else {
      return;
    }
    event.preventDefault();
    showTooltip(event, []);
  };
  surface.canvas.addEventListener("wheel", turn, { passive: false });
}

function marking(surface, view, down) {
  const timeOf = (event) => view.time(Math.max(GUTTER, surface.pointOf(event).x));
  const first = timeOf(down);
  return (event) => view.mark(first, timeOf(event));
}

function panning(view, scroller, down) {
  const { from, length } = view;
  const top = scroller.scrollTop;
  return (event) => {
    const start = from - ((event.clientX - down.clientX) / view.width) * length;
    scroller.scrollTop = top - (event.clientY - down.clientY);
    view.show(start, start + length);
  };
}

/** Dragging the window moves it, dragging elsewhere draws a new one, and a click centers it. */
function useOverview(surface, view) {
  const whole = () => wholeView(view);
  const timeOf = (event) => whole().time(Math.max(GUTTER, surface.pointOf(event).x));
  const start = (down) => {
    const { from, to } = view;
    const first = timeOf(down);
    const slack = (DRAG_PIXELS * whole().length) / view.width;
    if (first > from - slack && first < to + slack && view.length < 0.95 * whole().length) {
      return (event) => view.show(from + timeOf(event) - first, to + timeOf(event) - first);
    }
    return (event) => view.show(Math.min(first, timeOf(event)), Math.max(first, timeOf(event)));
  };
  onDrag(surface.canvas, start, (event) => view.show(timeOf(event) - view.length / 2, timeOf(event) + view.length / 2));
  useWheel(surface, view, true);
}

function usePointer(view, ruler, rates, tracks) {
  followPointer(ruler, view, () => []);
  followPointer(rates.surface, view, (point) => (point.x < GUTTER ? [] : rates.tooltip(point)));
  followPointer(tracks.surface, view, (point) => tracks.tooltip(point));
  for (const surface of [ruler, rates.surface]) {
    onDrag(
      surface.canvas,
      (down) => marking(surface, view, down),
      (event) => view.isMarked(view.time(surface.pointOf(event).x)) || view.select(view.row),
    );
    surface.canvas.addEventListener("dblclick", () => view.range && view.fit(tracks.lanes));
    useWheel(surface, view, true);
  }
  onDrag(
    tracks.surface.canvas,
    (down) => (down.shiftKey ? marking(tracks.surface, view, down) : panning(view, tracks.scroller, down)),
    (event) => tracks.click(tracks.surface.pointOf(event)),
  );
  tracks.surface.canvas.addEventListener("dblclick", () => tracks.doubleClick());
  useWheel(tracks.surface, view, false);
}
