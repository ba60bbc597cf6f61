// Draws a Mapper graph on the stage, and describes the node that is clicked.

const RAMP = ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"]; // Viridis
const NAME_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b3294", "#7f8f1a", "#7a3b10", "#1c2127"];
const [OTHER_COLOUR, MISSING_COLOUR, LINK_COLOUR] = ["#8a919b", "#d5dae0", "#a9b0b9"];
const [LEAST_SIZE, MOST_SIZE, MARGIN, CLICK_REACH] = [7, 42, 32, 8];

const made = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });
const brief = (value) => (value === null ? "–" : String(Number(value.toPrecision(Math.abs(value) < 1e4 ? 4 : 7))));
const percent = (share) => `${Math.round(100 * share)}%`;
const extent = (values) => [Math.min(...values), Math.max(...values)];

function onRamp(share) {
  const place = clamp(share, 0, 1) * (RAMP.length - 1);
  const at = Math.min(Math.floor(place), RAMP.length - 2);
  const channel = (start) => {
    const [from, to] = [RAMP[at], RAMP[at + 1]].map((hex) => parseInt(hex.slice(start, start + 2), 16));
    return Math.round(from + (to - from) * (place - at)).toString(16).padStart(2, "0");
  };
  return `#${[1, 3, 5].map(channel).join("")}`;
}

class GraphView {
  constructor(chart) {
    this.chosen = null;
    this.largest = Math.max(...data.nodes.map(({ size }) => size));
    this.bounds = [0, 1].map((axis) => extent(data.nodes.map(({ spot }) => spot[axis])));
    this.listing = new Listing(() => {});
    this.stage = new Stage(chart, element("picture"), this);
    this.reset();
    this.colourBy(data.colourings[0]);
  }

  reset() {
    Object.assign(this, { zoomed: 1, shift: [0, 0] });
  }

  drag(dx, dy) {
    this.shift = [this.shift[0] + dx, this.shift[1] + dy];
  }

  zoom(factor) {
    const zoomed = clamp(this.zoomed * factor, 0.5, 50);
    this.shift = this.shift.map((pixels) => (pixels * zoomed) / this.zoomed);
    this.zoomed = zoomed;
  }

  shapes() {
    const sides = this.stage.size;
    const fits = this.bounds.map(([low, high], axis) => (sides[axis] - 2 * MARGIN) / Math.max(high - low, 2));
    const scale = Math.min(...fits) * this.zoomed;
    const widest = clamp(0.8 * scale, 1.5 * LEAST_SIZE, MOST_SIZE);
    const marks = data.nodes.map(({ spot, size }, point) => {
      const [x, y] = this.bounds.map(
        ([low, high], axis) => (spot[axis] - (low + high) / 2) * scale + sides[axis] / 2 + this.shift[axis],
      );
      return { point, x, y, size: Math.max(widest * Math.sqrt(size / this.largest), LEAST_SIZE), colour: ink(this.colours[point]) };
    });
    const lines = data.links.map((ends) => {
      const isChosen = ends.includes(this.chosen);
      const [xs, ys] = ["x", "y"].map((axis) => ends.map((end) => marks[end][axis]));
      return { xs, ys, colour: ink(isChosen ? "#1c2127" : LINK_COLOUR), width: isChosen ? 2 : 1.2 };
    });
    const halo = (mark) => ({ ...mark, size: mark.size + 8, colour: ink("#1c2127") });
    return { lines, marks, dots: marks.filter(({ point }) => point === this.chosen).map(halo) };
  }

  describe(point) {
    const { node, size } = data.nodes[point];
    return `Node ${node}: ${counted(size, "row")}\n${this.#colourOf(this.colouring, point)}`;
  }

  #colourOf({ name, names, values, shares }, point) {
    if (values[point] === null) return `${name}: no value`;
    if (!names) return `${name}: ${brief(values[point])}`;
    const [here, elsewhere] = shares[point].map(percent);
    return `${name}: ${names[values[point]]} in ${here} of these rows, and ${elsewhere} of the rest`;
  }

  colourBy(colouring) {
    const { names, values } = (this.colouring = colouring);
    const [low, high] = extent(values.filter((value) => value !== null));
    const colour = (value) => (names ? (NAME_COLOURS[value] ?? OTHER_COLOUR) : onRamp((value - low) / (high - low || 1)));
    this.colours = values.map((value) => (value === null ? MISSING_COLOUR : colour(value)));
    const swatch = (text, hex) => Object.assign(made("span", text, "swatch"), { style: `--colour: ${hex}` });
    const keys = (names ?? []).slice(0, NAME_COLOURS.length).map((name, at) => swatch(name, colour(at)));
    if (names?.length > keys.length) keys.push(swatch("others", OTHER_COLOUR));
    if (!names && low <= high) {
      const ramp = Object.assign(made("span", "", "ramp"), { style: `background: linear-gradient(90deg, ${RAMP})` });
      keys.push(made("span", brief(low)), ramp, made("span", brief(high)));
    }
    if (values.includes(null)) keys.push(swatch("no value", MISSING_COLOUR));
    element("legend").replaceChildren(...keys);
    if (this.chosen !== null) this.choose(this.chosen);
    this.stage.redraw();
  }

  chooseAt(x, y) {
    const gap = (mark) => Math.hypot(mark.x - x, mark.y - y);
    const within = this.stage.shapes.marks.filter((mark) => gap(mark) < mark.size / 2 + CLICK_REACH);
    if (within.length) this.choose(within.sort((one, other) => gap(one) - gap(other))[0].point);
  }

  choose(point) {
    const { node, size, ranges, differences, rows } = data.nodes[(this.chosen = point)];
    element("node").value = point;
    element("name").textContent = `Node ${node}: ${counted(size, "row")}`;
    const facts = ranges.map(([low, high], at) => `${data.lenses[at]} from ${brief(low)} to ${brief(high)}`);
    if (!data.lenses.includes(this.colouring.name)) facts.push(this.#colourOf(this.colouring, point));
    element("facts").textContent = facts.join("\n");
    element("differences").hidden = !differences.length;
    element("differences").tBodies[0].replaceChildren(
      ...differences.map(([name, here, elsewhere, gap]) => {
        const row = made("tr", "");
        row.append(...[name, brief(here), brief(elsewhere), `${gap > 0 ? "+" : ""}${brief(gap)}`].map((text) => made("td", text)));
        return row;
      }),
    );
    this.listing.show(`node ${node}`, data.header, rows.map((cells) => ({ cells })));
    element("unlisted").hidden = rows.length === size;
    element("listed").textContent = `${rows.length.toLocaleString("en")} of these rows`;
    this.stage.redraw();
  }
}

const graph = new GraphView(await embed("stage"));
element("colouring").append(...data.colourings.map(({ name }, at) => new Option(name, at)));
element("colouring").onchange = ({ target }) => graph.colourBy(data.colourings[target.value]);
element("node").append(...data.nodes.map(({ node, size }, at) => new Option(`${node} (${counted(size, "row")})`, at)));
element("node").selectedIndex = -1;
element("node").onchange = ({ target }) => graph.choose(Number(target.value));
for (const [id, action] of [["closer", () => graph.zoom(1.3)], ["farther", () => graph.zoom(1 / 1.3)], ["fit", () => graph.reset()]]) {
  element(id).onclick = () => {
    action();
    graph.stage.redraw();
  };
}
onTap(element("picture"), ({ clientX, clientY }) => {
  const { left, top } = element("picture").getBoundingClientRect();
  graph.chooseAt(clientX - left, clientY - top);
});
document.body.dataset.ready = "";
