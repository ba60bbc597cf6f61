// Places on an azimuthal equidistant map, north up. Its centre moves to what is in focus, so no
// meridian or pole cuts that apart. It has the methods of SpaceView; a position is a unit vector.

const EARTH_KM = 6371.0088;
const DEGREE = Math.PI / 180;
// Opposite the centre, one place is the map's whole rim.
const FARTHEST = 172 * DEGREE;

const onGlobe = (latitude, longitude) => {
  const [north, east] = [latitude * DEGREE, longitude * DEGREE];
  return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
};
const arc = (a, b) => Math.atan2(length(cross(a, b)), dot(a, b));
const degreeStep = (most) => [90, 45, 30, 15].find((step) => step <= most) ?? roundStep(most);

function inDegrees(value, sides) {
  const wrapped = Number((value - 360 * Math.round(value / 360)).toFixed(8));
  return `${Math.abs(wrapped)}°${wrapped % 180 ? sides[Number(wrapped > 0)] : ""}`;
}

class MapView {
  constructor(axes, size) {
    Object.assign(this, { axes, size, turns: false });
  }

  position(point) {
    return onGlobe(this.axes[0].values[point], this.axes[1].values[point]);
  }

  positionsOf({ points }) {
    return new Map(points.map((point) => [point, this.position(point)]));
  }

  // An edge follows its great circle.
  outline([from, to, ...others]) {
    if (others.length) return [from, to, ...others].map((corner) => this.spot(corner));
    const steps = Math.ceil(arc(from, to) / (2 * DEGREE)) || 1;
    const along = (_, at) => normalised(plus(times(from, 1 - at / steps), to, at / steps));
    return this.#unbroken(Array.from({ length: steps + 1 }, along));
  }

  #unbroken(positions) {
    return positions.map((p) => (arc(p, this.centre) > FARTHEST ? [NaN, NaN, 0] : this.spot(p)));
  }

  focus(features, context) {
    const points = features.length ? features.flatMap((feature) => feature.points) : context;
    const positions = points.map((point) => this.position(point));
    let centre = mean(positions);
    // The mean of a loop round half the globe is near the globe's middle, and points anywhere.
    if (features.length === 1 && features[0].kind === "loop" && length(centre) < 0.5) {
      centre = times(areaVector(positions), dot(areaVector(positions), centre) < 0 ? -1 : 1);
    }
    this.#centreOn(length(centre) ? centre : positions[0]);
    const reach = greatest(positions.map((position) => arc(position, this.centre)));
    this.reach = Math.min(Math.PI, (features.length ? 1.25 : 1) * reach) || DEGREE;
    this.zoom = 1;
  }

  #centreOn(direction) {
    this.centre = normalised(direction);
    this.east = onGlobe(0, 90 + Math.atan2(this.centre[1], this.centre[0]) / DEGREE);
    this.north = cross(this.centre, this.east);
  }

  drag(dx, dy) {
    this.#centreOn(plus(plus(this.centre, this.east, -dx / this.scale), this.north, dy / this.scale));
  }

  fit() {
    this.frame = this.size();
    this.scale = (this.zoom * (Math.min(...this.frame) / 2 - 14)) / this.reach;
  }

  spot(position) {
    const [east, north] = [dot(position, this.east), dot(position, this.north)];
    const stretch = (this.scale * arc(position, this.centre)) / (Math.hypot(east, north) || 1);
    return [this.frame[0] / 2 + stretch * east, this.frame[1] / 2 - stretch * north, 0];
  }

  addGuides(shapes) {
    const [width, height] = this.frame;
    const latitude = Math.asin(clamp(this.centre[2], -1, 1)) / DEGREE;
    const longitude = Math.atan2(this.centre[1], this.centre[0]) / DEGREE;
    const reach = Math.hypot(width, height) / 2 / this.scale / DEGREE;
    const sideways = Math.abs(latitude) + reach >= 90
      ? 180
      : Math.asin(Math.sin(reach * DEGREE) / Math.cos(latitude * DEGREE)) / DEGREE;
    const [south, north] = [Math.max(latitude - reach, -90), Math.min(latitude + reach, 90)];
    const [west, east] = [longitude - sideways, longitude + sideways];
    const between = (low, high) => Array.from({ length: 121 }, (_, at) => low + ((high - low) * at) / 120);
    const isFree = ([x, y]) =>
      x > 24 && x < width - 24 && y > 9 && y < height - 9 && (y > 42 || x < width - 130) &&
      shapes.labels.every((other) => Math.abs(other.x - x) > 50 || Math.abs(other.y - y) > 16);
    const add = (positions, text, preference) => {
      const spots = this.#unbroken(positions);
      const [best] = spots.filter(isFree).sort((a, b) => preference(b) - preference(a));
      shapes.guides.push(line(spots, GRID));
      if (best) shapes.labels.push(label(best, text));
    };
    addScaleBar(shapes, [width - 12, 28], this.scale / EARTH_KM, " km");
    for (const parallel of multiples(degreeStep((north - south) / 4), south, north)) {
      const positions = between(west, east).map((along) => onGlobe(parallel, along));
      add(positions, inDegrees(parallel, "SN"), ([x]) => -x);
    }
    // On a map of the world the meridians meet at the poles, so they are named at the equator.
    for (const meridian of multiples(degreeStep(sideways / 3), west, east - 1e-9)) {
      const positions = between(south, north).map((along) => onGlobe(along, meridian));
      const [x0, y0] = this.spot(onGlobe(0, meridian));
      const preference = sideways < 180 ? ([, y]) => y : ([x, y]) => -Math.hypot(x - x0, y - y0);
      add(positions, inDegrees(meridian, "WE"), preference);
    }
  }
}
