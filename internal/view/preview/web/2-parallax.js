// Follows a pixel's ray to the surfaces that the frames' depth maps show, as the addon's parallax.gdshaderinc
// does, which explains the constants. Lengths are in metres.

const searchStride = 2, mostSearchSteps = 8;
const fullRejectWeight = 0.3, fullHitWeight = 0.08, silhouetteInset = 0.4;
const cliffSlope = 4, floorSlope = 0.3, horizonSine = 0.05;

/** One frame at one level, with a ray through it that aim sets. */
class FrameRay {
  /** texels is what readFrame gave, along is the ray's direction in the model's space, and weight the frame's. */
  constructor(frame, texels, along, weight) {
    this.axes = axesOf(frame);
    Object.assign(this, { frame, texels, weight, along: this.axes.map((axis) => dot(axis, along)), start: [0, 0, 0] });
    this.sideways = Math.hypot(this.along[0], this.along[1]);
    this.climb = along[1];
    this.texel = (frame.quad[3] - frame.quad[1]) / frame.rect[3];
    this.depths = frame.depth ?? [0, 0];
  }

  aim(start) {
    for (let axis = 0; axis < 3; axis++) this.start[axis] = dot(this.axes[axis], start);
  }

  /** Goes to a point of the ray, for read. It returns whether that lies within the frame. */
  visit(rise) {
    return this.visitPlace(this.start[0] + rise * this.along[0], this.start[1] + rise * this.along[1], 0);
  }

  visitPlace(x, y, margin) {
    const { quad } = this.frame, { left, top, side, width } = this.texels;
    const insideX = clamp(x, quad[0] - margin, quad[2] + margin), insideY = clamp(y, quad[1] - margin, quad[3] + margin);
    const column = (insideX - left) / side - 0.5, row = (top - insideY) / side - 0.5;
    this.across = column - Math.floor(column);
    this.down = row - Math.floor(row);
    this.at = 4 * (Math.floor(row) * width + Math.floor(column));
    return insideX === x && insideY === y;
  }

  /** Filters a channel of a map between the four texels around the point. */
  read(map, channel) {
    const at = this.at + channel, below = at + 4 * this.texels.width;
    return mix(mix(map[at], map[at + 4], this.across), mix(map[below], map[below + 4], this.across), this.down);
  }

  alphaAt(rise) {
    return this.visit(rise) ? this.read(this.texels.color, 3) : 0;
  }

  /** How far a point of the ray lies behind the frame's surface. */
  depthBehind(rise) {
    if (!this.texels.depth) return 0;
    this.visit(rise);
    return mix(this.depths[0], this.depths[1], this.read(this.texels.depth, 0)) - this.start[2] - rise * this.along[2];
  }

  /**
   * A point of the model is within its silhouette in every frame. This is the most alpha that this one allows,
   * a little behind a point that was found from the finder's direction. A frame on the horizon has no say in a floor.
   */
  allowedAlpha(rise, finder, isFloor) {
    if (isFloor && Math.abs(this.axes[2][1]) < horizonSine) return 1;
    const behind = (axis) => this.start[axis] + rise * this.along[axis] - silhouetteInset * this.texel * dot(finder, this.axes[axis]);
    const alpha = this.visitPlace(behind(0), behind(1), this.texel / 2) ? this.read(this.texels.color, 3) : 0;
    return mix(1, alpha, Math.min(this.weight / fullRejectWeight, 1));
  }

  /** The rises between which the ray is within the frame's quad and depths: the nearer, then the farther. */
  span() {
    const { quad } = this.frame, margin = this.texels.side / 2;
    let near = Infinity, far = -Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const least = axis < 2 ? quad[axis] : this.depths[0] - margin, most = axis < 2 ? quad[axis + 2] : this.depths[1] + margin;
      const along = this.along[axis] || 1e-12, a = (least - this.start[axis]) / along, b = (most - this.start[axis]) / along;
      near = Math.min(near, Math.max(a, b));
      far = Math.max(far, Math.min(a, b));
    }
    return [near, far];
  }

  /**
   * Walks from the camera's side to the first place where the ray enters a surface that the others allow.
   * If there is none, it returns the nearest miss, or null.
   */
  search(others) {
    const [near, far] = this.span(), { sideways } = this;
    if (near <= far) return null;
    const steps = clamp(Math.ceil(((near - far) * sideways) / (searchStride * this.texels.side)), 1, mostSearchSteps);
    const pointAt = (rise) => ({ rise, behind: this.depthBehind(rise) });
    const crossing = (a, b) => mix(a.rise, b.rise, a.behind / (a.behind - b.behind));
    let best = null, last = pointAt(near);
    for (let i = 1; i <= steps && !(best?.alpha >= this.frame.cutoff); i++) {
      let before = last, after = (last = pointAt(mix(near, far, i / steps)));
      if (before.behind >= 0 || after.behind < 0) continue;
      const between = pointAt(crossing(before, after));
      if (between.behind < 0) before = between;
      else after = between;
      const rise = crossing(before, after);
      // From before to after, the surface goes this far along the ray, and along the frame's own direction.
      const run = before.rise - after.rise, back = before.behind - after.behind, cosine = this.along[2], finder = this.axes[2];
      const isFloor = Math.abs(run * this.climb + back * finder[1]) < floorSlope * finder[1] * Math.sqrt(run * run + back * back + 2 * run * back * cosine);
      let alpha = this.alphaAt(rise) * Math.min(this.weight / fullHitWeight, 1);
      for (const other of others) if (other !== this && alpha > 0) alpha = Math.min(alpha, other.allowedAlpha(rise, finder, isFloor));
      if (alpha <= (best?.alpha ?? 0)) continue;
      const slope = Math.abs(back + run * cosine) / (run * sideways + 0.01 * this.texel);
      best = { alpha, rise, trust: 1 / (1 + (slope / cliffSlope) ** 2) };
    }
    return best;
  }

  /** Takes the surface to be as deep where the ray meets it as where the ray meets the card. */
  readOnce() {
    const rise = this.depthBehind(0) / this.along[2], alpha = this.alphaAt(rise);
    return alpha > 0 ? { alpha, rise, trust: 1 } : null;
  }
}

/** What the maps hold for the ray through a point, or null if the pixel is not drawn. Any frame may find a surface. */
function findSurface(rays, start, searches, isSoft) {
  for (const ray of rays) ray.aim(start);
  const hits = rays.map((ray) => (searches ? ray.search(isSoft ? [] : rays) : ray.readOnce()));
  const density = hits.reduce((sum, hit, i) => sum + rays[i].weight * (hit?.alpha ?? 0), 0);
  const noise = () => Math.abs(4099 * Math.sin(dot(start, [127, 311, 743]))) % 1;
  if (isSoft ? density <= noise() : !hits.some((hit, i) => hit?.alpha >= rays[i].frame.cutoff)) return null;
  const weights = hits.map((hit, i) => (hit ? rays[i].weight * hit.alpha * hit.trust : 0)), total = weights.reduce((a, b) => a + b);
  const surface = { rise: 0, color: [0, 0, 0], normal: [0, 0, 0], material: [0, 0, 0, 0], glow: [0, 0, 0], exposure: 0 };
  if (rays[0].texels.backlight) surface.backlight = [0, 0, 0, 0];
  rays.forEach((ray, i) => {
    if (!hits[i]) return;
    const share = weights[i] / total, { color, normal, material, emission, backlight } = ray.texels;
    const add = (sums, map, factor = 1) => {
      for (let channel = 0; map && channel < sums.length; channel++) sums[channel] += share * factor * ray.read(map, channel);
    };
    add(surface.color, color, 1 / ray.alphaAt(hits[i].rise));
    add(surface.normal, normal);
    add(surface.material, material);
    add(surface.glow, emission);
    add(surface.backlight, backlight);
    if (normal) surface.exposure += share * ray.read(normal, 3);
    surface.rise += share * hits[i].rise;
  });
  return surface;
}
