// The barcode and the diagram, in which a click chooses a bar by its name.

const SPOT_REACH = 14;
const SAME_SPOT = 5;

class BarCharts {
  constructor(barcode, diagram, choose) {
    Object.assign(this, { charts: [barcode, diagram], bars: source(barcode, "bars").data, names: [] });
    const { name, place, birth, death } = this.bars;
    const onPick = (chart, picked) =>
      onTap(chart.el, (event) => {
        const { left, top } = chart.canvas_view.el.getBoundingClientRect();
        const [x, y] = [event.clientX - left, event.clientY - top];
        const bar = chart.frame.bbox.contains(x, y) ? picked(chart.frame, x, y) : undefined;
        if (bar !== undefined) choose(name[bar]);
      });
    const nearestFirst = (gap) => [...name.keys()].sort((a, b) => gap(a) - gap(b));

    // Anywhere on its line, since a short bar is hard to hit.
    onPick(barcode, (frame, _, y) => nearestFirst((bar) => Math.abs(frame.y_scale.compute(place[bar]) - y))[0]);
    // Each click on a spot chooses the next of the bars that share it.
    onPick(diagram, ({ x_scale, y_scale }, x, y) => {
      const gap = (bar) => Math.hypot(x_scale.compute(birth[bar]) - x, y_scale.compute(death[bar]) - y);
      const reach = Math.min(gap(nearestFirst(gap)[0]) + SAME_SPOT, SPOT_REACH);
      const near = [...name.keys()].filter((bar) => gap(bar) <= reach);
      const holes = near.filter((bar) => !/^(Piece|Cluster)/.test(name[bar]));
      const here = holes.length ? holes : near;
      const current = this.names.length === 1 ? here.findIndex((bar) => name[bar] === this.names[0]) : -1;
      element("shared").textContent = holes[1] ? `${holes.length} bars are here: click again for the next.` : "";
      return here[(current + 1) % here.length];
    });
  }

  mark(names) {
    this.names = names;
    const chosen = ([key, values]) => [key, [...values].filter((_, bar) => names.includes(this.bars.name[bar]))];
    for (const chart of this.charts) {
      source(chart, "chosen").data = Object.fromEntries(Object.entries(this.bars).map(chosen));
    }
  }
}
