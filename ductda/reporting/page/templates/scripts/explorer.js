// Links the parts: choosing a feature marks its bar, draws it among the points and lists its rows.

const bytes = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
const decoded = (text) => new Float64Array(bytes(text).buffer);
const angles = new Map(Object.entries(data.angles).map(([name, text]) => [name, bytes(text)]));
const axes = data.axes.map((axis) => ({ ...axis, values: decoded(axis.values) }));
const columns = axes.filter((axis) => axis.isColumn);
const features = new Map(data.features.map((feature) => [feature.name, feature]));
const buttons = [...document.querySelectorAll("button[data-choice]")];

function describe(point) {
  const coordinates = columns.slice(0, 3).map(({ name, values }) => `${shortened(name)} ${rounded(values[point])}`);
  const [id, name] = data.names[point] ?? ["(no room for its id)"];
  const angle = picture.angles && `angle ${((picture.angles[point] * Math.PI) / 128).toFixed(1)}`;
  return [name, `${shortened(data.header[0])} ${id}`, coordinates.join(", "), angle].filter(Boolean).join("\n");
}

// A choice is a feature's name, a kind for all of that kind that stand out, or "all".
function featuresOf(choice) {
  if (features.has(choice)) return [features.get(choice)];
  const isWanted = ({ kind }) => (choice === "all" ? kind !== "strays" : kind === choice);
  return data.features.filter((feature) => feature.standsOut && isWanted(feature));
}

function listRows(choice, chosen) {
  const several = chosen.length > 1;
  const rows = chosen.flatMap(({ name, points }) =>
    points.filter((point) => data.names[point]).map((point) => ({
      point,
      cells: [...data.names[point], ...(several ? [name] : []), ...columns.map(({ values }) => values[point])],
    })),
  );
  listing.show(choice, [...data.header, ...(several ? ["part of"] : []), ...columns.map(({ name }) => name)], rows);
  const total = chosen.reduce((sum, { size }) => sum + size, 0);
  element("unlisted").hidden = rows.length >= total;
  element("listed").textContent = `${rows.length.toLocaleString("en")} of ${counted(total, "row")}`;
}

function choose(wanted) {
  const chosen = featuresOf(wanted);
  const choice = chosen.length === 1 ? chosen[0].name : wanted;
  for (const about of document.querySelectorAll(".about")) about.hidden = about.dataset.about !== choice;
  for (const button of buttons) button.ariaPressed = [wanted, choice].includes(button.dataset.choice);
  element("others").value = choice;
  if (element("others").selectedIndex < 0) element("others").value = "";
  barCharts.mark(chosen.map(({ name }) => name));
  listRows(choice, chosen);
  picture?.show(chosen, choice === "all" ? [] : chosen, angles.get(choice));
}

// On a narrow screen the choice may have been made far from the picture.
function chooseAndReveal(choice) {
  choose(choice);
  const [top, bottom] = [element("picture") ?? element("chosen"), element("chosen")].map((part) => part.getBoundingClientRect());
  if (top.top < 0 || bottom.bottom > innerHeight) {
    scrollBy(0, element("explorer").getBoundingClientRect().top - 4);
  }
}

const picture = axes.length ? new Picture(await embed("stage"), axes, describe) : null;
const listing = new Listing((point) => picture?.stage.showTip((shape) => (shape.point === point ? 0 : Infinity)));
const first = data.features.find((feature) => feature.standsOut && feature.kind !== "strays");
const start = picture ? (first?.simplices.length ? first.name : "all") : (data.features[0]?.name ?? "piece");
picture?.show([], []);
// A piece is no set of rows, since it grows with the distance; the clusters are its lasting form.
const barCharts = new BarCharts(await embed("barcode"), await embed("diagram"), (name) =>
  chooseAndReveal(features.has(name) ? name : featuresOf("cluster").length ? "cluster" : "piece"),
);
for (const button of buttons) {
  button.onclick = () => chooseAndReveal(button.dataset.choice);
  const colour = features.get(button.dataset.choice)?.colour;
  if (colour) button.style.setProperty("--colour", colour);
}
element("others").onchange = ({ target }) => target.value && chooseAndReveal(target.value);
element("curves")?.closest("details").addEventListener("toggle", () => embed("curves"), { once: true });
choose(start);
document.body.dataset.ready = "yes";
