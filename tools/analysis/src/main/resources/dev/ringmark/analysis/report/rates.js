// The track of event rates, stacked by name, and the losses below it.

const RATES_HEIGHT = 92;
const STACKED_NAMES = 5;

function describeGap(gap) {
  const amounts = [
    [BigInt(gap.events), "event"],
    [BigInt(gap.packets), "packet"],
  ].filter((each) => each[0] > 0);
  const amount = amounts.map((each) => counted(...each)).join(" and ") || "Events";
  return `${amount} ${gap.skipped ? "skipped" : "lost"} (${gap.cause})`;
}

class Rates {
  constructor(view) {
    this.view = view;
    this.surface = new Surface(byId("rates"));
    this.surface.canvas.classList.toggle("with-gaps", view.model.gaps.length > 0);
  }

  /** From the bottom up, each with its own counts and with those of it and all below it. */
  layers(columns) {
    const { model, rateName } = this.view;
    const listed = model.busiest.filter((name) => !name.unlisted);
    const names = rateName ? [rateName] : listed.slice(0, STACKED_NAMES);
    let below = new Float64Array(columns.length);
    const layer = (label, color, counts) => {
      below = below.map((sum, i) => sum + counts[i]);
      return { label, color, counts, tops: below };
    };
    const layers = names.map((name) => layer(name.name, name.color, name.events.counts(columns)));
    if (!rateName && listed.length > names.length) {
      const rest = model.events.counts(columns).map((all, i) => all - below[i]);
      layers.push(layer(counted(listed.length - names.length, "more name"), colors.density, rest));
    }
    return layers;
  }

  columns() {
    return columnsOf(this.view.model.nameGrid, this.view.from, this.view.to, this.view.width / 4);
  }

  draw() {
    const { surface, view } = this;
    const columns = this.columns();
    const layers = this.layers(columns).reverse();
    const most = largest(layers[0]?.tops ?? []);
    surface.clear();
    layers.forEach((layer, i) => {
      surface.box(10, 7 + 14 * i, 8, 8, layer.color);
      surface.text(surface.fittingName(layer.label, GUTTER - 30), 23, 11 + 14 * i, colors.text, GUTTER - 30);
    });
    surface.inPlot(view, () => {
      drawGridLines(surface, view);
      for (const layer of layers) {
        drawCounts(surface, view, columns, layer.tops, most, RATES_HEIGHT - 1, RATES_HEIGHT - 19, layer.color);
      }
      if (most > 0) {
        const scale = `Events: up to ${formatRate(most, columns.step)}, in steps of ${formatRounded(columns.step)}`;
        surface.text(scale, GUTTER + 6, 9, colors.muted);
      }
      for (const gap of view.model.gaps.filter((each) => each.end >= view.from && each.start <= view.to)) {
        const [y, height, color] = gap.skipped ? [12, 4, colors.muted] : [2, 10, colors.bad];
        surface.bar(view.x(gap.start), view.x(gap.end) + 2, RATES_HEIGHT + y, height, color);
      }
      drawMarks(surface, view);
    });
    surface.text("Lost and skipped", 10, RATES_HEIGHT + 9, colors.muted);
    surface.box(GUTTER - 1, 0, 1, surface.height, colors.line);
    [RATES_HEIGHT, surface.height].forEach((y) => surface.box(0, y - 1, surface.width, 1, colors.line));
  }

  tooltip(point) {
    const { view } = this;
    if (point.y > RATES_HEIGHT) {
      const near = view.model.gaps.filter((gap) => view.x(gap.start) <= point.x + 3 && view.x(gap.end) >= point.x - 3);
      return near.slice(0, 8).map(describeGap);
    }
    const columns = this.columns();
    const i = Math.floor((view.time(point.x) - columns.from) / columns.step);
    const layers = this.layers(columns).reverse();
    const total = layers[0]?.tops[i];
    if (!total) {
      return [];
    }
    const line = (layer) => [swatch(layer.color), `${layer.label}: ${formatRate(layer.counts[i], columns.step)}`];
    return [
      `${counted(total, "event")} in ${formatRounded(columns.step)}: ${formatRate(total, columns.step)}`,
      ...layers.filter((layer) => layer.counts[i] > 0).map(line),
    ];
  }
}
