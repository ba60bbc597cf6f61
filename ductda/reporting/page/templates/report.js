// Links the charts: choosing a bar draws its cycle among the points, and lists its rows.
// Users' text enters the page only as textContent.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const abouts = [...document.querySelectorAll(".about")];
const PLAIN = "#8a919b";
// No orange, which is the cycle's.
const PALETTE = ["#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#7b3294", "#7f8f1a", "#333333"];

const charts = {};
for (const [name, item] of Object.entries(data.charts)) {
  const views = await Bokeh.embed.embed_item(item, name);
  charts[name] = views.roots[0].model.document;
}
const part = (name) => charts.cloud.get_model_by_name(name);
const axes = data.coordinates.map(
  (text) => new Float64Array(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer),
);
const selections = [charts.barcode, charts.diagram].map(
  (chart) => chart.get_model_by_name("bars").selected,
);

const dot = (one, other) => one.reduce((sum, value, at) => sum + value * other[at], 0);
const unit = (axis) => axes.map((_, at) => Number(at === axis));
const position = (point) => axes.map((axis) => axis[point]);
const cornersOf = (bar) => [...new Set(bar.cycle.flat())];

// The two directions in which these points spread most, by Gram-Schmidt on the farthest ones.
function facing(points) {
  const mean = axes.map((axis) => points.reduce((sum, p) => sum + axis[p] / points.length, 0));
  let offsets = points.map((point) => position(point).map((x, at) => x - mean[at]));
  return [0, 1].map((fallback) => {
    const farthest = offsets.reduce((a, b) => (Math.hypot(...b) > Math.hypot(...a) ? b : a));
    const length = Math.hypot(...farthest);
    const direction = length ? farthest.map((x) => x / length) : unit(fallback);
    offsets = offsets.map((o) => o.map((x, at) => x - dot(o, direction) * direction[at]));
    return direction;
  });
}

function currentView(corners) {
  const chosen = element("view").value;
  if (chosen === "facing" && corners.length) {
    return { directions: facing(corners), caption: "Turned to face the cycle." };
  }
  const [across, up] = chosen === "facing" ? [0, 1] : chosen.split(",").map(Number);
  const caption = `Across: ${data.axes[across]}.` + (axes[up] ? ` Up: ${data.axes[up]}.` : "");
  return { directions: [unit(across), unit(up)], caption };
}

function fills() {
  const classes = data.classes[element("colouring").value];
  const colour = (n) => PALETTE[n] ?? `hsl(${70 + ((n * 101) % 260)}, 60%, 45%)`;
  return Array.from(axes[0], (_, point) => (classes ? colour(classes[point]) : PLAIN));
}

function sidesOf(bar) {
  const wraps = ([a, b]) =>
    axes.some((axis, at) => data.periods[at] && Math.abs(axis[a] - axis[b]) > data.periods[at] / 2);
  return bar.cycle
    .flatMap(([a, b, c]) => (c === undefined ? [[a, b]] : [[a, b], [b, c], [a, c]]))
    .filter((side) => !wraps(side));
}

function drawCloud() {
  const bar = data.bars[element("bar").selectedIndex];
  const [corners, sides] = [cornersOf(bar), sidesOf(bar)];
  const { directions, caption } = currentView(corners);
  const [x, y] = directions.map((to) => Array.from(axes[0], (_, p) => dot(position(p), to)));
  const at = (values, points) => points.map((point) => values[point]);
  const [from, to] = [0, 1].map((end) => sides.map((side) => side[end]));
  const id = corners.map((point) => data.rows[point]?.[0] ?? "not listed");
  part("points").data = { x, y, fill: fills() };
  part("sides").data = { x0: at(x, from), y0: at(y, from), x1: at(x, to), y1: at(y, to) };
  part("corners").data = { x: at(x, corners), y: at(y, corners), id };
  element("axes").textContent = caption;
}

// A zoom on the last view could leave the new cycle out of sight.
function drawAfresh() {
  charts.cloud.roots()[0].reset.emit();
  drawCloud();
}

function listRows(bar) {
  const rows = cornersOf(bar).map((point) => data.rows[point]).filter(Boolean);
  element("rows").replaceChildren();
  for (const cells of rows) {
    const row = element("rows").insertRow();
    for (const text of cells) row.insertCell().textContent = text;
  }
  element("listing").hidden = !rows.length;
  element("unlisted").hidden = rows.length === bar.size;
}

function choose(index) {
  element("bar").selectedIndex = index;
  abouts.forEach((about, at) => (about.hidden = at !== index));
  for (const selection of selections) {
    if (String(selection.indices) !== String(index)) selection.indices = [index];
  }
  listRows(data.bars[index]);
  drawAfresh();
}

if (axes.length > 2) element("view").add(new Option("facing the cycle", "facing"));
for (const [across, up] of axes.length > 2 ? [[0, 1], [0, 2], [1, 2]] : [[0, 1]]) {
  element("view").add(new Option(`${data.axes[across]} and ${data.axes[up]}`, `${across},${up}`));
}
element("view").onchange = drawAfresh;
element("colouring").onchange = drawCloud;
element("bar").onchange = () => choose(element("bar").selectedIndex);
for (const selection of selections) {
  // A click beside the bars keeps the last choice.
  const chosen = () => choose(selection.indices[0] ?? element("bar").selectedIndex);
  selection.properties.indices.change.connect(chosen);
}
choose(Math.max(0, abouts.findIndex((about) => "standsOut" in about.dataset)));
document.body.dataset.ready = "yes";
