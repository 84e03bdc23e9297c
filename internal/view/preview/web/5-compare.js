// The panel's pictures of a billboard: as the addon draws it, and beside it the model, which the server draws.

/** The most pixels across the billboard's picture. model.go has the same bound for the model's. */
const mostPixels = 2048;

/** The model's last picture, with the sprite and the query that it answers, and whether another is on its way. */
let model = null, isFetchingModel = false;

function modelQuery(sprite) {
  const { yaw, pitch } = cameraOf(sprite), light = chosenLight();
  return String(new URLSearchParams({ id: sprite.id, yaw, pitch, distance: eyeDistanceOf(sprite), sunYaw: light.yaw, sunPitch: light.pitch, shadows: light.shadows }));
}

/** Asks for one picture at a time, so that a drag skips the sides that it has already passed. */
async function fetchModel(sprite, query) {
  if (isFetchingModel) return;
  isFetchingModel = true;
  const answer = await fetch(`model?${query}`).then((response) => response.json()).catch(() => ({ failure: "bakeatlas has stopped" }));
  model = { ...answer, bitmap: answer.png && (await decode(`data:image/png;base64,${answer.png}`)), sprite, query };
  isFetchingModel = false;
  if (detail) repaintSoon(detail.sprite);
}

function paintComparison(sprite) {
  const query = modelQuery(sprite), known = model?.sprite === sprite ? model : null, isCurrent = known?.query === query, canvas = byId("model");
  if (app.state.live && !isCurrent) fetchModel(sprite, query);
  canvas.ariaBusy = String(!isCurrent);
  byId("model-caption").textContent = known?.failure ? `No model: ${known.failure}` : "Model";

  // Both pictures have the model's pixels, so that a flip shows only what really differs.
  const { quad, bitmap } = known ?? {}, room = byId("large").parentElement.offsetWidth;
  const pixels = bitmap ? { left: quad[0], top: quad[3], pixel: (quad[2] - quad[0]) / bitmap.width } : { pixel: texelOf(sprite) };
  let view = viewOf(sprite);
  const grid = gridOver(view, { ...pixels, pixel: Math.max(pixels.pixel, view.side / mostPixels) });

  // Shrinking would hide a billboard's blur, so pictures with more pixels than the panel has room for scroll instead.
  const isLarge = grid.count > room, scrolls = isLarge && byId("whole").ariaPressed !== "true";
  if (scrolls) view = { ...view, left: grid.left, top: grid.top, side: grid.count * grid.pixel };
  byId("whole").hidden = !isLarge;
  const side = scrolls ? grid.count : room;
  resizePair(scrolls ? side : null);

  if (bitmap) paintInView(canvas, side, view, testAlpha(readTexels(bitmap, [0, 0, bitmap.width, bitmap.height]), 0.5), pixels);
  else if (known || canvas.dataset.key !== sprite.key) contextOf(canvas, 1, 1);
  canvas.dataset.key = sprite.key;
  if (canDraw()) paintBillboard(byId("large"), sprite, grid, (image) => paintInView(byId("large"), side, view, image, grid));
  else paintStored(byId("large"), side, sprite, chosenLevel(pageOf(sprite)), "pivot");
}

/** Gives both pictures a side in pixels, or with null that of their frames. What was in the middle of a frame stays there. */
function resizePair(side) {
  for (const canvas of [byId("large"), byId("model")]) {
    const frame = canvas.parentElement, before = canvas.offsetWidth;
    const [x, y] = [frame.scrollLeft, frame.scrollTop].map((offset) => (offset + frame.clientWidth / 2) / before);
    canvas.style.width = side ? `${side}px` : "";
    if (canvas.offsetWidth !== before) frame.scrollTo(x * canvas.offsetWidth - frame.clientWidth / 2, y * canvas.offsetWidth - frame.clientWidth / 2);
  }
}

function scrollPairWith({ target }) {
  for (const frame of byId("pair").querySelectorAll(".frame")) frame.scrollTo(target.scrollLeft, target.scrollTop);
}

/** Swaps the two, so that an eye that rests on one place sees the switch. */
function flip() {
  byId("flip").ariaPressed = String(byId("pair").classList.toggle("flipped"));
}

function toggleWhole() {
  byId("whole").ariaPressed = String(byId("whole").ariaPressed !== "true");
  repaintSoon(detail.sprite);
}
