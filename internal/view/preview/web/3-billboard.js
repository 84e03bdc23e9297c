// Draws a billboard as the addon does, for a camera that is far away.

/** A caster is set back by this many texels, so that rounding does not make it shade itself. */
const shadowBiasTexels = 1.5;

const texelOf = ({ frames: [{ quad, rect }] }) => (quad[3] - quad[1]) / rect[3];
const centreOf = ({ bounds }) => [0, 1, 2].map((axis) => (bounds[axis] + bounds[axis + 3]) / 2);
const halfSizeOf = ({ bounds }) => [0, 1, 2].map((axis) => (bounds[axis + 3] - bounds[axis]) / 2);

/**
 * A frame's maps at a level, as linear numbers, with a texel's margin. left, top and side place the texels in metres.
 * A canvas forgets the colour of a clear texel, so the colour is multiplied by its alpha.
 */
function readFrame(sprite, maps, frame, level) {
  const [x, y, width, height] = frame.rect.map((pixels) => pixels / 2 ** level), side = texelOf(sprite) * 2 ** level;
  const area = [Math.floor(x) - 1, Math.floor(y) - 1, Math.ceil(width) + 3, Math.ceil(height) + 3];
  const read = (map, decode) => {
    const bytes = map && readTexels(map, area).data;
    return bytes && new Float32Array(bytes.length).map((_, at) => decode(bytes[at], at, bytes));
  };
  const material = sprite.material ?? [1, 1, 0, 1];
  return {
    left: frame.quad[0] - (x - area[0]) * side, top: frame.quad[3] + (y - area[1]) * side, side, width: area[2],
    color: read(maps.color, (byte, at, bytes) => ((at % 4 === 3 ? 1 : toLinear[byte]) * bytes[at | 3]) / 255),
    depth: read(maps.depth, (byte) => byte / 255),
    normal: read(maps.normal, (byte) => byte / 127.5 - 1),
    material: maps.material ? read(maps.material, (byte) => byte / 255) : read(maps.normal, (_, at) => material[at % 4]),
    emission: read(maps.emission, (byte) => toLinear[byte]),
    backlight: read(maps.backlight, (byte, at) => (at % 4 === 3 ? byte / 127.5 - 1 : toLinear[byte])),
  };
}

/** The frames that the last drawing read, since a drag needs the same ones again and again. */
let lastRead = { sprite: null, level: 0, frames: new Map() };

function frameTexels(sprite, maps, frame, level) {
  const mostFrames = 32;
  if (lastRead.sprite !== sprite || lastRead.level !== level || lastRead.frames.size > mostFrames) lastRead = { sprite, level, frames: new Map() };
  return lastRead.frames.get(frame) ?? lastRead.frames.set(frame, readFrame(sprite, maps, frame, level)).get(frame);
}

/** The point that a card turns about. One view turns about the origin, unless the model lies to one side of it. */
function anchorOf(sprite) {
  const [x, y, z] = centreOf(sprite), half = halfSizeOf(sprite);
  return sprite.views === "single" && Math.abs(x) < 0.98 * half[0] && Math.abs(z) < 0.98 * half[2] ? [0, y, 0] : [x, y, z];
}

/**
 * Aims a billboard at a camera. surfaceAt takes metres along the camera's right and up, and gives the surface there,
 * with its place, or null. toFrames turns a direction into the space of the frames' normals.
 */
function aimBillboard(sprite, maps, level, camera) {
  const { frames, weights, pitch } = chooseFrames(sprite, camera), isSingle = sprite.views === "single";
  const anchor = anchorOf(sprite), [right, up] = axesOf(camera), card = axesOf({ yaw: camera.yaw, pitch });
  // One view shows the model turned towards the camera.
  const shown = isSingle ? axesOf(sprite.frames[0]) : card;
  const rays = frames.flatMap((number, i) => {
    const frame = sprite.frames[number];
    return weights[i] > 1e-4 ? [new FrameRay(frame, frameTexels(sprite, maps, frame, level), shown[2], weights[i])] : [];
  });
  const anchorX = dot(anchor, right), anchorY = dot(anchor, up), foreshortening = dot(card[1], up);
  const inFrame = isSingle && sideOf(sprite, camera) && reshape(sprite, camera);
  return {
    toFrames: (vector) => combine(shown, card.map((axis) => dot(axis, vector))),
    surfaceAt(x, y) {
      if (inFrame) return findSurface(rays, combine(shown, [...inFrame(x, y), 0]), false, sprite.soft);
      const onCard = [x - anchorX, (y - anchorY) / foreshortening, 0];
      const surface = findSurface(rays, combine(shown, onCard, anchor), !isSingle, sprite.soft);
      if (surface) surface.place = combine(card, onCard.with(2, surface.rise), anchor);
      return surface;
    },
  };
}

/** Returns a function that says how much of the sun reaches a place, past the billboard as the sun sees it. */
function castShadow(sprite, maps, level, light, pixel) {
  const caster = aimBillboard(sprite, maps, level, light), [right, up, toSun] = axesOf(light), heights = new Map();
  return (place) => {
    const column = Math.round(dot(place, right) / pixel), row = Math.round(dot(place, up) / pixel), key = column * 2 ** 16 + row;
    if (!heights.has(key)) {
      const surface = caster.surfaceAt(column * pixel, row * pixel);
      heights.set(key, surface ? dot(surface.place, toSun) : -Infinity);
    }
    return Number(heights.get(key) <= dot(place, toSun) + shadowBiasTexels * Math.max(texelOf(sprite), pixel));
  };
}

/** Returns a function that gives the linear colour at metres along the camera's right and up, or null. */
function shadeBillboard(sprite, maps, level, camera, light, pixel) {
  const { surfaceAt, toFrames } = aimBillboard(sprite, maps, level, camera);
  if (sprite.shading !== "relit") {
    const pictured = sideOf(sprite, sprite.views === "single" ? sprite.frames[0] : camera);
    const gain = gainOf(pictured, app.state.content.light, sideOf(sprite, camera), light);
    return (x, y) => surfaceAt(x, y)?.color.map((value, channel) => value * gain[channel]);
  }
  const turned = { ...light, toSun: toFrames(light.toSun) }, toCamera = toFrames(direction(camera));
  const rounding = roundingVarianceOf(pageOf(sprite));
  const meanShade = ownShade(sideOf(sprite, camera), light);
  const sunShare = light.shadows && sprite.views !== "single" ? castShadow(sprite, maps, level, light, pixel) : null;
  return (x, y) => {
    const surface = surfaceAt(x, y);
    return surface && relight(surface, turned, toCamera, rounding, sunShare ? sunShare(surface.place) * surface.exposure : meanShade);
  };
}

/**
 * Returns count × count pixels of a side of pixel metres, whose top left is at left and top. A pixel at the
 * silhouette's edge has four samples, as the model's edges are smooth too.
 */
function drawBillboard(sprite, maps, level, camera, light, { left, top, pixel, count }) {
  const colorAt = shadeBillboard(sprite, maps, level, camera, light, pixel), image = new ImageData(count, count);
  const sample = (at, x, y) => colorAt(left + ((at % count) + x) * pixel, top - (Math.floor(at / count) + y) * pixel);
  const middles = Array.from({ length: count * count }, (_, at) => sample(at, 0.5, 0.5));
  const edgeSamples = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
  middles.forEach((middle, at) => {
    const isEdge = !middle !== !middles[at - 1] || !middle !== !middles[at + 1] || !middle !== !middles[at - count] || !middle !== !middles[at + count];
    if (!isEdge && !middle) return;
    const colors = isEdge ? edgeSamples.map(([x, y]) => sample(at, x, y)).filter(Boolean) : [middle];
    for (let channel = 0; channel < 3; channel++) image.data[4 * at + channel] = srgbByte(colors.reduce((sum, color) => sum + color[channel] / colors.length, 0));
    image.data[4 * at + 3] = isEdge ? (255 * colors.length) / edgeSamples.length : 255;
  });
  return image;
}
