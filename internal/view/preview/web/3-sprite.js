const spriteMarginPixels = 10;
const degreesPerDraggedPixel = 1;
const degreesPerKeyPress = 15;
const pivotColor = "#e8306a";

/** The metres that a view of a frame must show: all frames of about its pitch, so that it stays put as it turns. */
function extentOf(sprite, { pitch }) {
  const nearDegrees = 15, quads = sprite.frames.filter((frame) => Math.abs(frame.pitch - pitch) < nearDegrees).map(({ quad }) => quad);
  const edge = (pick, side) => quads.map((quad) => quad[side]).reduce((a, b) => pick(a, b));
  return [edge(Math.min, 0), edge(Math.min, 1), edge(Math.max, 2), edge(Math.max, 3)];
}

/** Draws the sprite's current frame on a square canvas. guides is null, "pivot", or "outline" for both. */
function paintSprite(canvas, side, sprite, level, guides) {
  const page = pageOf(sprite);
  const frame = frameOf(sprite);
  const wanted = sprite.shading === "relit" ? ["color", "normal", "material", "emission", "backlight"] : ["color"];
  paintWith(canvas, page, wanted.filter((name) => page.pictures[name]), level, (maps) => {
    const context = contextOf(canvas, side, side);
    const [left, bottom, right, top] = extentOf(sprite, frame);
    const scale = (side - 2 * spriteMarginPixels) / Math.max(right - left, top - bottom);
    const place = (x, y) => [side / 2 + (x - (left + right) / 2) * scale, side / 2 - (y - (bottom + top) / 2) * scale];
    drawFrame(context, maps, sprite, frame, level, place);
    if (!guides || !byId("pivot").checked || sprite.kind === "icon") return;
    if (guides === "outline") drawOutline(context, (sprite.outline ?? []).map((corner) => place(...corner)));
    drawPivot(context, side, place(0, 0));
  });
}

function drawFrame(context, maps, sprite, frame, level, place) {
  const [x, y, width, height] = frame.rect.map((pixels) => pixels / 2 ** level);
  if (width <= 0 || height <= 0) return;
  const area = [Math.floor(x), Math.floor(y), Math.ceil(x + width) - Math.floor(x), Math.ceil(y + height) - Math.floor(y)];
  const texels = readTexels(maps.color, area);
  if (maps.normal) relightTexels(texels.data, sprite, maps, area, direction(frame));
  else if (app.sunMoved) regainTexels(texels.data, sideOf(sprite, frame));
  if (byId("cutoff").checked) {
    const bytes = texels.data;
    for (let at = 3; at < bytes.length; at += 4) bytes[at] = bytes[at] / 255 >= frame.cutoff ? 255 : 0;
  }
  scratch.putImageData(texels, 0, 0);

  const [left, top] = place(frame.quad[0], frame.quad[3]);
  const [right, bottom] = place(frame.quad[2], frame.quad[1]);
  const zoom = (right - left) / width;
  // Texels that are large on the screen are shown as what they are.
  context.imageSmoothingEnabled = zoom < 2;
  context.imageSmoothingQuality = "high";
  context.drawImage(scratch.canvas, left - (x - area[0]) * zoom, top - (y - area[1]) * zoom, area[2] * zoom, (area[3] * (bottom - top)) / height);
}

/** Gives a picture with baked light, in place, the mean colour that its side has under the chosen sun. */
function regainTexels(bytes, side) {
  const gain = gainOf(side, app.state.content.light, side, chosenLight());
  for (let at = 0; at < bytes.length; at++) if (at % 4 < 3) bytes[at] = srgbByte(toLinear[bytes[at]] * gain[at % 4]);
}

/** Lights the albedo in bytes, in place. */
function relightTexels(bytes, sprite, maps, area, toCamera) {
  const [normal, material, emission, backlight] = [maps.normal, maps.material, maps.emission, maps.backlight].map((map) => map && readTexels(map, area).data);
  const light = chosenLight(), linear = (map, at) => [toLinear[map[at]], toLinear[map[at + 1]], toLinear[map[at + 2]]];
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + 3] === 0) continue;
    const surface = {
      color: linear(bytes, at),
      normal: [0, 1, 2].map((axis) => normal[at + axis] / 127.5 - 1),
      material: material ? [0, 1, 2, 3].map((channel) => material[at + channel] / 255) : (sprite.material ?? [1, 1, 0, 1]),
      glow: emission ? linear(emission, at) : [0, 0, 0],
      backlight: backlight && [...linear(backlight, at), backlight[at + 3] / 127.5 - 1],
    };
    bytes.set(relight(surface, light, toCamera, roundingVarianceOf(pageOf(sprite))).map(srgbByte), at);
  }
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

function turn(sprite, yawDegrees, pitchDegrees) {
  const { yaw, pitch } = cameraOf(sprite);
  // Short of the poles, where yaw would choose nothing. Only a sphere is meant to be seen from well below.
  const lowest = sprite.views === "sphere" ? -89 : Math.min(-15, restingCamera(sprite).pitch);
  app.cameras.set(sprite.key, { yaw: (yaw + yawDegrees) % 360, pitch: clamp(pitch + pitchDegrees, lowest, 89) });
  noteMovement();
  repaintSoon(sprite);
}

/** Lets a drag, or the arrow keys, turn a sprite, or stops that. */
function makeTurnable(canvas, sprite, isTurnable) {
  canvas.classList.toggle("turnable", isTurnable);
  let last = null;
  canvas.onpointerdown = (event) => {
    if (!isTurnable) return;
    last = event;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  canvas.onpointermove = (event) => {
    if (!last) return;
    turn(sprite, (last.clientX - event.clientX) * degreesPerDraggedPixel, (event.clientY - last.clientY) * degreesPerDraggedPixel);
    last = event;
  };
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step || !isTurnable) return;
    event.preventDefault();
    turn(sprite, step[0] * degreesPerKeyPress, step[1] * degreesPerKeyPress);
  };
}

function viewsText(sprite) {
  if (sprite.grid) return `${sprite.views}, ${sprite.grid} × ${sprite.grid}`;
  if (sprite.rows) return `${count(sprite.frames.length, "view")} in rows of ${sprite.rows.join(", ")}`;
  return count(sprite.frames.length, "view");
}
