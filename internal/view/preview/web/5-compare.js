// The panel's pictures of a billboard: as the addon draws it, and beside it the model, which the server draws.

/** As in the server's pictures. */
const mostPixels = 256;

/** While the camera or the sun moves, the billboard has fewer pixels, until both have rested for a moment. */
const draftPixels = 72, restMilliseconds = 150;
let resting = null;

function noteMovement() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = null;
    if (detail) repaintSoon(detail.sprite);
  }, restMilliseconds);
}

/** The model's last picture, with the sprite and the query that it answers, and whether another is on its way. */
let model = null, isFetchingModel = false;

const modelQuery = (sprite, { yaw, pitch }, light) =>
  String(new URLSearchParams({ id: sprite.id, yaw, pitch, sunYaw: light.yaw, sunPitch: light.pitch, shadows: light.shadows }));

/** Asks for one picture at a time, so that a drag skips the sides that it has already passed. */
async function fetchModel(sprite, query) {
  if (isFetchingModel) return;
  isFetchingModel = true;
  const answer = await fetch(`model?${query}`).then((response) => response.json()).catch(() => ({ failure: "bakeatlas has stopped" }));
  model = { ...answer, sprite, query };
  if (!answer.failure) model.image = new ImageData(bytesOf(answer.pixels), answer.width);
  isFetchingModel = false;
  if (detail) repaintSoon(detail.sprite);
}

/** The square that holds the model's box from every yaw at the camera's pitch: its left, top and side in metres. */
function viewOf(sprite, camera) {
  const [right, up] = axesOf(camera), centre = centreOf(sprite), [x, y, z] = halfSizeOf(sprite), radius = Math.hypot(x, z);
  const margin = 1.06, reach = Math.min(y * up[1] + radius * Math.sqrt(1 - up[1] ** 2), Math.hypot(y, radius));
  const half = margin * Math.max(radius, reach, texelOf(sprite));
  return { left: dot(centre, right) - half, top: dot(centre, up) + half, side: 2 * half };
}

/** Shows an image, whose pixels are placed as in drawBillboard, as much enlarged as the view is. */
function paintInView(canvas, view, image, { left, top, pixel }) {
  const side = canvas.clientWidth, scale = side / view.side, context = contextOf(canvas, side, side);
  scratch.canvas.width = image.width;
  scratch.canvas.height = image.height;
  scratch.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = scale * pixel < 2;
  context.drawImage(scratch.canvas, (left - view.left) * scale, (view.top - top) * scale, image.width * pixel * scale, image.height * pixel * scale);
  if (byId("pivot").checked) drawPivot(context, side, [-view.left * scale, view.top * scale]);
}

function paintComparison(sprite) {
  const camera = cameraOf(sprite), light = chosenLight(), view = viewOf(sprite, camera), page = pageOf(sprite);
  const query = modelQuery(sprite, camera, light), known = model?.sprite === sprite ? model : null;
  const isCurrent = known?.query === query, canvas = byId("model");
  if (app.state.live && !isCurrent) fetchModel(sprite, query);
  canvas.ariaBusy = String(!isCurrent);
  byId("model-caption").textContent = known?.failure ? `No model: ${known.failure}` : "Model";

  // Both pictures have the model's pixels, so that a flip shows only what really differs.
  let pixels = { left: 0, top: 0, pixel: Math.max(texelOf(sprite), view.side / mostPixels) };
  if (known?.image) pixels = { left: known.quad[0], top: known.quad[3], pixel: (known.quad[2] - known.quad[0]) / known.width };
  if (known?.image) paintInView(canvas, view, known.image, pixels);
  else if (known || canvas.dataset.key !== sprite.key) contextOf(canvas, 1, 1);
  canvas.dataset.key = sprite.key;

  const isDraft = resting !== null && sprite.frames.length > 1;
  const pixel = Math.max(pixels.pixel, view.side / (isDraft ? draftPixels : 2 * mostPixels));
  const snap = (edge, origin, round) => origin + round((edge - origin) / pixel) * pixel;
  const grid = { left: snap(view.left, pixels.left, Math.floor), top: snap(view.top, pixels.top, Math.ceil), pixel, count: Math.ceil(view.side / pixel) + 1 };
  const level = clamp(Math.floor(Math.log2(pixels.pixel / texelOf(sprite))), chosenLevel(page), levelCount(page) - 1);
  paintWith(byId("large"), page, Object.keys(page.pictures), level, (maps) => {
    paintInView(byId("large"), view, drawBillboard(sprite, maps, level, camera, light, grid), grid);
    return isDraft;
  });
}

/** Swaps the two, so that an eye that rests on one place sees the switch. */
function flip() {
  byId("flip").ariaPressed = String(byId("pair").classList.toggle("flipped"));
}
