// Reads how a model looks from a side, by the formulas of docs/cache-format.md, as the addon's
// sides.gd and sides.gdshaderinc do.

const sideYaws = 8, sidePitches = 4, sidePitchStep = 30, texelsPerSide = 9, sidesHeaderBytes = 16;
const leastSideWidth = 0.01;

/** Blends the four stored sides around a camera. It returns null for an entry that has none. */
function sideOf({ sides }, { yaw, pitch }) {
  const bytes = bytesOf(sides ?? "");
  if (bytes.length < sidesHeaderBytes + 4 * sideYaws * sidePitches * texelsPerSide) return null;
  const [x, y, z, size] = [0, 4, 8, 12].map((at) => new DataView(bytes.buffer).getFloat32(at, true));
  const steps = ((((yaw % 360) + 360) % 360) / 360) * sideYaws, column = Math.floor(steps), along = steps - column;
  const height = clamp(pitch / sidePitchStep, 0, sidePitches - 1), row = Math.min(Math.floor(height), sidePitches - 2);
  const inColumn = (column, field) => {
    const at = sidesHeaderBytes + 4 * (((column % sideYaws) * texelsPerSide + (field >> 2)) * sidePitches + row) + (field % 4);
    return mix(bytes[at], bytes[at + 4], height - row);
  };
  const read = (zero, steps, ...fields) => fields.map((field) => (mix(inColumn(column, field), inColumn(column + 1, field), along) - zero) / steps);
  const bulge = (inColumn(column, 27) - 128) / 127, box = read(128, 127, 28, 31);
  box[0] = Math.max(box[0] * (1 + 4 * along * (1 - along) * bulge), leastSideWidth);
  return {
    yaw, foot: [x, y, z], box, origin: read(128, 127 / size, 32, 33),
    open: read(128, 127, 0, 1, 2, 3, 4, 5, 6, 7, 16), shadowed: read(128, 127, 8, 9, 10, 11, 12, 13, 14, 15, 17),
    color: read(0, 255, 20, 21, 22), mirror: read(0, 255, 23)[0], glow: read(0, 255, 24, 25, 26),
  };
}

/** How many times its colour a side gives under a sun of energy 1. */
function responseOf(side, { yaw, pitch, shadows }) {
  const [x, y, z] = direction({ yaw: yaw - side.yaw, pitch }), factors = shadows ? side.shadowed : side.open;
  const answer = [1, x, y, z, x * y, y * z, z * x, x * x - z * z, y * y].reduce((sum, term, i) => sum + term * factors[i], 0);
  return Math.max(answer, 0);
}

/** The share of the sun that a side's own shadow leaves. */
function ownShade(side, light) {
  const dim = 0.01;
  return side ? Math.min((responseOf(side, light) + dim) / (responseOf(side, { ...light, shadows: false }) + dim), 1) : 1;
}

/** The factors on the colour of a picture of one side under the baked light, to show another side under another. */
function gainOf(pictured, baked, seen, light) {
  const meanColor = (side, under, channel) => {
    const sky = under.sky[channel] * (1 - side.mirror * (1 - Math.min(shineOf(under.sky), 1)));
    return side.color[channel] * (sky + responseOf(side, under) * under.sun[channel]) + side.glow[channel];
  };
  return [0, 1, 2].map((channel) => (pictured ? meanColor(seen, light, channel) / (meanColor(pictured, baked, channel) + 1e-6) : 1));
}

/**
 * Returns a function from metres along the camera's right and up to the point of a one-view billboard's frame that
 * shows there. A point has the same place in the box of every side.
 */
function reshape(sprite, camera) {
  const [frame] = sprite.frames, [right, up] = axesOf(camera), [frameRight, frameUp] = axesOf(frame);
  // Seen from below, the card stays as upright as it was baked.
  const pitch = Math.max(camera.pitch, Math.min(frame.pitch, 0)), foreshortening = Math.cos(radians(pitch - camera.pitch));
  const pictured = sideOf(sprite, frame), seen = sideOf(sprite, { yaw: camera.yaw, pitch });
  const pictureFoot = [dot(pictured.foot, frameRight), dot(pictured.foot, frameUp)];
  return (x, y) => [x - dot(seen.foot, right), (y - dot(seen.foot, up)) / foreshortening].map((fromFoot, axis) =>
    pictureFoot[axis] + pictured.origin[axis] + ((fromFoot - seen.origin[axis]) / seen.box[axis]) * pictured.box[axis]);
}
