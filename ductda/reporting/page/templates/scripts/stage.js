// A surface that draws shapes in pixels, and turns the mouse, fingers and keys into moves.
// It knows nothing of holes or clusters.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 };
const KEY_STEP = 24;
const TIP_REACH = 14;

// A colour such as #0072b2 as the number that Bokeh reads fastest.
const ink = (hex, alpha = 1) => parseInt(hex.slice(1), 16) * 256 + Math.round(255 * alpha);

class Stage {
  // `actor` has shapes(), drag(dx, dy, shifted), zoom(factor), reset() and describe(point).
  constructor(chart, frame, actor) {
    Object.assign(this, { chart, frame, actor, shapes: {}, fingers: new Map() });
    this.tip = frame.querySelector(".tip");
    this.#listen();
    new ResizeObserver(() => this.redraw()).observe(frame);
  }

  get size() {
    return [this.frame.clientWidth, this.frame.clientHeight];
  }

  // At most once for each frame of the screen, however many events ask for it.
  redraw() {
    this.frame.ariaBusy = "true";
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.#draw();
      this.frame.ariaBusy = "false";
    });
  }

  #draw() {
    const [width, height] = this.size;
    this.chart.model.x_range.end = width;
    this.chart.model.y_range.start = height;
    this.shapes = this.actor.shapes();
    this.tip.hidden = true;
    for (const [name, shapes] of Object.entries(this.shapes)) {
      const layer = source(this.chart, name);
      const column = (key) => [key, shapes.map((shape) => shape[key])];
      layer.data = Object.fromEntries(Object.keys(layer.data).map(column));
    }
  }

  // Describes the drawn point with the least cost, if that is within reach. Marks win a tie.
  showTip(cost) {
    let [best, least] = [null, TIP_REACH];
    for (const [layer, bonus] of [["marks", 5], ["crosses", 0], ["dots", 0]]) {
      for (const shape of this.shapes[layer] ?? []) {
        if (cost(shape) - bonus < least) [best, least] = [shape, cost(shape) - bonus];
      }
    }
    this.tip.hidden = !best;
    if (!best) return;
    const [width, height] = this.size;
    this.tip.textContent = this.actor.describe(best.point);
    const [across, up] = [this.tip.offsetWidth, this.tip.offsetHeight];
    this.tip.style.left = `${clamp(best.x - across / 2, 0, width - across)}px`;
    this.tip.style.top = `${best.y > height / 2 ? best.y - up - 10 : best.y + 10}px`;
  }

  #listen() {
    const { frame, actor, fingers } = this;
    const act = (event, action) => {
      event.preventDefault();
      action();
      this.redraw();
    };
    const tipAt = (event) => {
      const { left, top } = frame.getBoundingClientRect();
      this.showTip(({ x, y }) => Math.hypot(left + x - event.clientX, top + y - event.clientY));
    };
    onTap(frame, tipAt);
    frame.onpointerdown = (event) => {
      frame.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, [event.clientX, event.clientY]);
    };
    frame.onpointerup = frame.onpointercancel = (event) => fingers.delete(event.pointerId);
    frame.onpointerleave = (event) => event.pointerType === "mouse" && (this.tip.hidden = true);
    frame.onpointermove = (event) => {
      const [from, to] = [fingers.get(event.pointerId), [event.clientX, event.clientY]];
      if (!from) return tipAt(event);
      const other = [...fingers.values()].find((finger) => finger !== from);
      const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      const [dx, dy] = [0, 1].map((at) => (to[at] - from[at]) / fingers.size);
      fingers.set(event.pointerId, to);
      act(event, () => {
        if (other) actor.zoom(gap(to) / gap(from));
        actor.drag(dx, dy, event.shiftKey || Boolean(other));
      });
    };
    // The wheel alone scrolls the page. A pinch on a touchpad arrives with Ctrl.
    frame.onwheel = (event) => {
      if (event.ctrlKey) act(event, () => actor.zoom(Math.exp(clamp(-event.deltaY / 100, -0.3, 0.3))));
    };
    frame.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = ARROWS[event.key]?.map((sign) => sign * KEY_STEP);
      if (step) act(event, () => actor.drag(...step, event.shiftKey));
      if (event.key in ZOOM_KEYS) act(event, () => actor.zoom(ZOOM_KEYS[event.key]));
      if (event.key === "0") act(event, () => actor.reset());
    };
  }
}
