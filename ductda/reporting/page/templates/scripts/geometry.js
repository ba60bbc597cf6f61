// Vectors of three numbers, and the guides that both kinds of view draw.

const UNITS = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const times = (a, factor) => a.map((x) => x * factor);
const plus = (a, b, factor = 1) => a.map((x, at) => x + factor * b[at]);
const length = (a) => Math.hypot(...a);
const normalised = (a) => times(a, 1 / (length(a) || 1));
const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
const mean = (all) => all.reduce((sum, a) => plus(sum, a, 1 / all.length), [0, 0, 0]);
const greatest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);

// The direction from which a closed walk encloses the most area, and that long.
const areaVector = (walk) =>
  walk.reduce((sum, a, at) => plus(sum, cross(walk.at(at - 1), a), 0.5), [0, 0, 0]);

// The greatest of 1, 2, 5, 10, 20, ... that is at most this.
function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  const count = clamp(Math.floor(high / step) - first + 1, 0, 50) || 0;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(14)));
}

const [GRID, RULE] = [ink("#e3e6ea"), ink("#5b636e")];
const line = (spots, colour, width = 1) =>
  ({ xs: spots.map(([x]) => x), ys: spots.map(([, y]) => y), colour, width });
const label = ([x, y], text, align = "center") => ({ x, y, text, align });
const shortened = (text) => (text.length > 22 ? `${text.slice(0, 21)}…` : text);

function addScaleBar(shapes, [right, y], pixelsPerUnit, unit = "") {
  const step = roundStep(90 / pixelsPerUnit);
  const left = right - step * pixelsPerUnit;
  shapes.lines.push(line([[left, y - 4], [left, y], [right, y], [right, y - 4]], RULE));
  const text = step.toLocaleString("en", { maximumSignificantDigits: 1 });
  shapes.labels.push(label([right, y - 13], (text.length > 9 ? rounded(step) : text) + unit, "right"));
}
