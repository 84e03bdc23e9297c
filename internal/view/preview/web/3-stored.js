// Draws a sprite as it is stored, and the guides that go over any picture of it.

const spriteMarginPixels = 10;
const pivotColor = "#e8306a";

/** The metres that a view of a frame must show: all frames of about its pitch, so that it stays put as it turns. */
function extentOf(sprite, { pitch }) {
  const nearDegrees = 15, quads = sprite.frames.filter((frame) => Math.abs(frame.pitch - pitch) < nearDegrees).map(({ quad }) => quad);
  const edge = (pick, side) => quads.map((quad) => quad[side]).reduce((a, b) => pick(a, b));
  return [edge(Math.min, 0), edge(Math.min, 1), edge(Math.max, 2), edge(Math.max, 3)];
}

/** Draws the colour map of the sprite's current frame on a square canvas. guides is null, "pivot", or "outline" for both. */
function paintStored(canvas, side, sprite, level, guides) {
  const frame = frameOf(sprite);
  paintWith(canvas, { color: [pageOf(sprite).pictures.color[level]] }, ({ color: [bitmap] }) => {
    const context = contextOf(canvas, side, side);
    const [left, bottom, right, top] = extentOf(sprite, frame);
    const scale = (side - 2 * spriteMarginPixels) / Math.max(right - left, top - bottom);
    const place = (x, y) => [side / 2 + (x - (left + right) / 2) * scale, side / 2 - (y - (bottom + top) / 2) * scale];
    drawFrame(context, bitmap, frame, level, place);
    if (!guides || !byId("pivot").checked || sprite.kind === "icon") return;
    if (guides === "outline") drawOutline(context, (sprite.outline ?? []).map((corner) => place(...corner)));
    drawPivot(context, side, place(0, 0));
  });
}

function drawFrame(context, bitmap, frame, level, place) {
  const [x, y, width, height] = frame.rect.map((pixels) => pixels / 2 ** level);
  if (width <= 0 || height <= 0) return;
  const area = [Math.floor(x), Math.floor(y), Math.ceil(x + width) - Math.floor(x), Math.ceil(y + height) - Math.floor(y)];
  const [left, top] = place(frame.quad[0], frame.quad[3]), zoom = (place(frame.quad[2], 0)[0] - left) / width;
  drawPixels(context, testAlpha(readTexels(bitmap, area), frame.cutoff), left - (x - area[0]) * zoom, top - (y - area[1]) * zoom, zoom);
}

function drawOutline(context, corners) {
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  context.closePath();
  context.strokeStyle = "#7d8fa399";
  context.stroke();
}

/** A pivot that is far from the model is drawn hollow, at the edge that it lies beyond. */
function drawPivot(context, side, [x, y]) {
  const radius = 3.5;
  const shownX = clamp(x, radius, side - radius), shownY = clamp(y, radius, side - radius);
  context.fillStyle = `${pivotColor}55`;
  context.fillRect(0, y - 0.5, side, 1);
  context.beginPath();
  context.arc(shownX, shownY, radius, 0, 2 * Math.PI);
  context.fillStyle = context.strokeStyle = pivotColor;
  if (shownX === x && shownY === y) context.fill();
  else context.stroke();
}
