// What every script uses. They are joined into one module.
// Users' text enters the page only as textContent, or as a text glyph on the stage.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const rounded = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Shows a Bokeh document in the element of its name, and returns the plot's view.
async function embed(name) {
  return (await Bokeh.embed.embed_item(data.charts[name], name)).roots[0];
}

const source = (chart, name) => chart.model.document.get_model_by_name(name);

// Calls back for a click or a tap, but not for the end of a drag.
function onTap(target, tapped) {
  let down = [0, 0];
  target.addEventListener("pointerdown", (event) => (down = [event.clientX, event.clientY]), true);
  target.addEventListener("click", (event) => {
    if (Math.hypot(event.clientX - down[0], event.clientY - down[1]) < 6) tapped(event);
  }, true);
}
