// Up to three axes, flat or turned in space. A view gives each point a position, and each position
// a spot: pixels across and down, and a depth that runs from -1 to 1 through what is in focus.

const RADIANS_PER_PIXEL = 0.01;

class SpaceView {
  constructor(axes, size) {
    Object.assign(this, { axes, size, turns: axes.length > 2 });
    this.periods = UNITS.map((_, at) => axes[at]?.period / axes[at]?.unit || 0);
    this.centre = [0, 0, 0];
  }

  #given(point) {
    return UNITS.map((_, at) => (this.axes[at] ? this.axes[at].values[point] / this.axes[at].unit : 0));
  }

  // In a periodic box, the copy of a position that is nearest to another.
  #near(position, other) {
    const turns = (at) => Math.round((position[at] - other[at]) / this.periods[at]);
    return position.map((x, at) => (this.periods[at] ? x - turns(at) * this.periods[at] : x));
  }

  position(point) {
    return this.#near(this.#given(point), this.centre);
  }

  // The positions of a hole's points, each beside its neighbours even across the box's walls.
  positionsOf({ points, simplices }) {
    const around = new Map(points.map((point) => [point, []]));
    for (const simplex of simplices) for (const corner of simplex) around.get(corner).push(...simplex);
    const placed = new Map();
    for (const start of points) {
      if (placed.has(start)) continue;
      const queue = [start];
      placed.set(start, this.position(start));
      for (const point of queue) {
        for (const next of around.get(point)) {
          if (placed.has(next)) continue;
          placed.set(next, this.#near(this.#given(next), placed.get(point)));
          queue.push(next);
        }
      }
    }
    return new Map(points.map((point) => [point, placed.get(point)]));
  }

  // The spots along an edge, or the corners of a triangle.
  outline(corners) {
    return corners.map((corner) => this.spot(this.#near(corner, corners[0])));
  }

  // Fits the features, or all of `context` if they take much of it anyway.
  focus(features, context) {
    const points = features.length ? features.flatMap((feature) => feature.points) : context;
    this.centre = this.periods.map((period, at) => {
      if (!period) return 0;
      const angles = points.map((point) => (2 * Math.PI * this.#given(point)[at]) / period);
      const [sine, cosine] = mean(angles.map((angle) => [Math.sin(angle), Math.cos(angle), 0]));
      return period * ((Math.atan2(sine, cosine) / (2 * Math.PI) + 1) % 1);
    });
    const own = features.flatMap((feature) => [...this.positionsOf(feature).values()]);
    const whole = this.#box([...own, ...context.map((point) => this.position(point))]);
    const part = own.length ? this.#box(own) : whole;
    const isSmall = part.radius > 0 && part.radius < 0.4 * whole.radius;
    const box = isSmall || (this.periods.some(Boolean) && part.radius) ? part : whole;
    Object.assign(this, box, { radius: box.radius || 1, shift: [0, 0], zoom: box === whole ? 1 : 0.75 });
    this.focal = { middle: part.middle, radius: part.radius || this.radius };
    if (this.periods.some(Boolean)) this.centre = part.middle;
    this.basis = UNITS;
    if (!this.turns) return;
    const isLoop = features.length === 1 && features[0].kind === "loop";
    const walk = own.map((position) => times(plus(position, part.middle, -1), 1 / this.focal.radius));
    if (isLoop && length(areaVector(walk)) > 0.1) this.#face(normalised(areaVector(walk)));
    this.#turn(-0.3, 0.3);
  }

  #box(positions) {
    const ends = (sign) => UNITS.map((_, at) => sign * greatest(positions.map((p) => sign * p[at])));
    const halves = plus(times(ends(1), 0.5), ends(-1), -0.5);
    const middle = plus(ends(-1), halves);
    return { middle, halves, radius: greatest(positions.map((p) => length(plus(p, middle, -1)))) };
  }

  #face(normal) {
    const nearest = normal.map(Math.abs).indexOf(greatest(normal.map(Math.abs)));
    const toward = times(normal, Math.sign(normal[nearest]) * (nearest === 1 ? -1 : 1));
    const right = normalised(cross(UNITS[nearest === 2 ? 1 : 2], toward));
    this.basis = [right, cross(toward, right), toward];
  }

  #turn(sideways, downward) {
    const rotated = (a, b, angle) =>
      [plus(times(a, Math.cos(angle)), b, Math.sin(angle)), plus(times(b, Math.cos(angle)), a, -Math.sin(angle))];
    let [right, up, toward] = this.basis;
    [right, toward] = rotated(right, toward, sideways);
    [up, toward] = rotated(up, toward, -downward);
    this.basis = [right, up, toward];
  }

  drag(dx, dy, shifted) {
    if (this.turns && !shifted) return this.#turn(dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL);
    this.shift = plus(this.shift, [dx, dy], 1 / this.scale);
  }

  // Call before drawing: fixes the pixels for each unit.
  fit() {
    const [width, height] = (this.frame = this.size());
    const [across, up] = this.turns ? [this.radius, this.radius] : this.halves;
    const margin = this.turns ? 14 : 38;
    const scale = Math.min((width / 2 - margin) / across, (height / 2 - margin) / up);
    this.scale = this.zoom * (scale < Infinity ? scale : width / 4);
  }

  spot(position) {
    const offset = plus(position, this.middle, -1);
    return [
      this.frame[0] / 2 + this.scale * (this.shift[0] + dot(offset, this.basis[0])),
      this.frame[1] / 2 + this.scale * (this.shift[1] - dot(offset, this.basis[1])),
      dot(plus(position, this.focal.middle, -1), this.basis[2]) / this.focal.radius,
    ];
  }

  addGuides(shapes) {
    const [width, height] = this.frame;
    if (this.turns) {
      if (data.hasUnit) addScaleBar(shapes, [width - 12, height - 12], this.scale);
      return this.#addArrows(shapes, [62, height - 52]);
    }
    const middle = this.spot(this.middle);
    this.axes.forEach(({ name, unit, period }, at) => {
      const pixels = ((at ? -1 : 1) * this.scale) / unit;
      const value = (pixel) => this.middle[at] * unit + (pixel - middle[at]) / pixels;
      const [low, high] = at ? [value(height - 26), value(30)] : [value(44), value(width - 20)];
      for (const tick of multiples(roundStep(130 / Math.abs(pixels)), low, high)) {
        const pixel = middle[at] + (tick - this.middle[at] * unit) * pixels;
        const inBox = period ? tick - period * Math.floor(tick / period) : tick;
        const text = String(Number(inBox.toPrecision(12)));
        shapes.guides.push(line(at ? [[0, pixel], [width, pixel]] : [[pixel, 0], [pixel, height]], GRID));
        shapes.labels.push(at ? label([4, pixel], text, "left") : label([pixel, height - 9], text));
      }
      const title = shortened(name);
      shapes.labels.push(at ? label([4, 11], `↑ ${title}`, "left") : label([width - 4, height - 26], `${title} →`, "right"));
    });
  }

  // Which way each axis runs.
  #addArrows(shapes, origin) {
    const taken = [];
    this.axes.forEach(({ name }, at) => {
      const direction = [this.basis[0][at], -this.basis[1][at]];
      const [x, y] = plus(origin, direction, 40);
      const free = [y, y + 14, y - 14, y + 28].find((row) => taken.every((other) => Math.abs(other - row) > 12));
      taken.push(free ?? y);
      shapes.lines.push(line([origin, plus(origin, direction, 34)], RULE, 1.5));
      shapes.labels.push(label([x, taken.at(-1)], shortened(name.replace(/ \(\d+%\)$/, "")), direction[0] < -0.3 ? "center" : "left"));
    });
  }
}
