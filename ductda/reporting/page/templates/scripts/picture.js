// The picture of the points, with the chosen features drawn among them, and its controls.

const [PLAIN, STRAY] = ["#8a919b", "#5b636e"];
const MOST_MARKS = 400;
// For each 256th of a turn. The hues are equally light, so that no angle looks special.
const WHEEL = Array.from({ length: 256 }, (_, step) => {
  const [across, up] = [Math.cos, Math.sin].map((of) => of((step * Math.PI) / 128));
  const channels = [128 + 100 * across + 45 * up, 138 - 45 * across - 3 * up, 146 + 12 * across - 105 * up];
  return `#${channels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
});

class Picture {
  constructor(chart, axes, describe) {
    Object.assign(this, { axes, describe, chosen: [] });
    const points = [...data.names.keys()];
    this.everything = points;
    this.sample = points.filter((point) => data.is_sampled[point] === "1");
    const bulk = this.sample.filter((point) => data.is_stray[point] === "0");
    this.bulk = bulk.length ? bulk : points;
    this.stage = new Stage(chart, element("picture"), this);
    this.menus = [...element("axes").querySelectorAll("select")];
    this.#connectControls();
  }

  #connectControls() {
    const on = (id, action) => (element(id).onclick = () => (action(), this.stage.redraw()));
    on("closer", () => this.zoom(1.5));
    on("farther", () => this.zoom(1 / 1.5));
    on("fit", () => this.reset());
    on("whole", () => this.view.focus([], this.everything));
    element("slice").oninput = element("by-angle").onchange = () => this.stage.redraw();
    element("wheel").style.background = `linear-gradient(to right, ${WHEEL.filter((_, step) => step % 15 === 0)})`;
    element("axes").hidden = this.axes.length < 3;
    this.menus.forEach((menu, at) => {
      this.axes.forEach((axis, number) => menu.add(new Option(axis.name, number)));
      if (at === 2) menu.add(new Option("none (flat)", ""));
      menu.value = at;
      menu.onchange = () => {
        // Choosing an axis that another menu shows swaps the two.
        const twin = this.menus.find((other) => other !== menu && other.value === menu.value);
        const spare = [...this.axes.keys()].find((axis) => this.menus.every((m) => m.value !== `${axis}`));
        if (twin) twin.value = this.shown[at] || spare;
        this.hasOwnAxes = true;
        this.reset();
        this.stage.redraw();
      };
    });
  }

  // `framed` are those of the features that the view should fit. `angles` are those round a chosen loop.
  show(features, framed, angles) {
    element("angles").hidden = !angles;
    Object.assign(this, { chosen: features, angles, framed: framed.filter(({ points }) => points.length) });
    if (!this.hasOwnAxes && this.axes.length > 3) this.#pickAxes();
    this.reset();
    this.stage.redraw();
  }

  // The three along which the chosen points spread most, of the same sort as the first axis.
  #pickAxes() {
    const points = this.framed.length ? this.framed.flatMap((feature) => feature.points) : this.bulk;
    const spread = ({ values, unit, isColumn }) => {
      if (isColumn !== this.axes[0].isColumn) return -1;
      const middle = points.reduce((sum, point) => sum + values[point] / points.length, 0);
      return points.reduce((sum, point) => sum + Math.abs(values[point] - middle) / unit, 0);
    };
    const spreads = this.axes.map(spread);
    const widest = [...spreads.keys()].sort((a, b) => spreads[b] - spreads[a]).slice(0, 3);
    widest.sort((a, b) => a - b).forEach((axis, at) => (this.menus[at].value = axis));
  }

  reset() {
    this.shown = this.menus.map((menu) => menu.value);
    const axes = this.shown.filter(Boolean).map((axis) => this.axes[axis]);
    this.view = new (data.isMap ? MapView : SpaceView)(axes, () => this.stage.size);
    // Strays make sense only beside the rows that they stray from.
    const strays = this.framed.filter(({ kind }) => kind === "strays").flatMap(({ points }) => points);
    this.view.focus(strays.length ? [] : this.framed, [...this.bulk, ...strays]);
    this.view.fit();
    element("slice").value = 0;
    element("slice").parentNode.hidden = !this.view.turns;
    element("hint").textContent = `Drag, or use the arrow keys, to ${this.view.turns ? "turn" : "move"} it.`;
  }

  drag(...move) {
    this.view.drag(...move);
  }

  zoom(factor) {
    this.view.zoom = clamp(this.view.zoom * factor, 1e-6, 1e9);
  }

  shapes() {
    const shapes = { guides: [], dots: [], crosses: [], faces: [], lines: [], marks: [], labels: [] };
    const slice = Number(element("slice").value);
    this.thickness = slice ? 1 - slice / 110 : Infinity;
    this.view.fit();
    this.#addPoints(shapes);
    for (const hole of this.chosen.filter(({ simplices }) => simplices.length)) this.#addHole(shapes, hole);
    shapes.faces.sort((a, b) => a.depth - b.depth);
    this.view.addGuides(shapes);
    return shapes;
  }

  #isSeen([x, y, depth]) {
    const [width, height] = this.view.frame;
    return x >= 0 && x <= width && y >= 0 && y <= height && Math.abs(depth) <= this.thickness;
  }

  #addPoints(shapes) {
    const angles = element("by-angle").checked && this.angles;
    const colours = new Map(this.sample.map((point) => [point, angles ? WHEEL[angles[point]] : null]));
    for (const { points, simplices, colour } of this.chosen) {
      if (!simplices.length) for (const point of points) colours.set(point, colour);
    }
    const size = clamp(130 / Math.sqrt(this.sample.length), 3, 7);
    // Pale clusters let the holes on top of them be seen.
    const hasHoles = !angles && this.chosen.some(({ simplices }) => simplices.length);
    for (const [point, colour] of colours) {
      const spot = this.view.spot(this.view.position(point));
      if (!this.#isSeen(spot)) continue;
      const [x, y, depth] = spot;
      // Nearer points are darker.
      const alpha = (colour ? (hasHoles ? 0.3 : 0.75) : 0.5) + 0.22 * clamp(depth, -1, 1);
      const [isStray, isChosen] = [data.is_stray[point] === "1", colour && !angles];
      const shape = { x, y, point, size: (isStray ? Math.max(size + 2, isChosen ? 9 : 6) : size) + (isChosen ? 1.5 : 0) };
      shapes[isStray ? "crosses" : "dots"].push({ ...shape, colour: isStray ? ink(colour ?? STRAY) : ink(colour ?? PLAIN, alpha) });
    }
  }

  #addHole(shapes, hole) {
    const positions = this.view.positionsOf(hole);
    for (const simplex of hole.simplices) {
      const spots = this.view.outline(simplex.map((corner) => positions.get(corner)));
      const depth = mean(spots)[2];
      if (Math.abs(depth) > this.thickness) continue;
      if (simplex.length === 2) shapes.lines.push(line(spots, ink(hole.colour), 2.5));
      // Clear enough to show the far wall, and the empty space before it.
      else shapes.faces.push({ ...line(spots, ink(hole.colour, 0.2 + 0.16 * clamp(depth, -1, 1))), depth });
    }
    const isCrowded = hole.kind !== "loop" || positions.size > MOST_MARKS;
    for (const [point, position] of positions) {
      const spot = this.view.spot(position);
      const mark = { x: spot[0], y: spot[1], point, size: isCrowded ? 3 : 7, colour: ink(hole.colour) };
      if (this.#isSeen(spot)) shapes[isCrowded ? "dots" : "marks"].push(mark);
    }
  }
}
