const degreesPerDraggedPixel = 1;
const degreesPerKeyPress = 15;

function turn(sprite, yawDegrees, pitchDegrees) {
  const { yaw, pitch } = cameraOf(sprite);
  // Short of the poles, where yaw would choose nothing. Only a sphere is meant to be seen from well below.
  const lowest = sprite.views === "sphere" ? -89 : Math.min(-15, restingCamera(sprite).pitch);
  app.cameras.set(sprite.key, { yaw: (yaw + yawDegrees) % 360, pitch: clamp(pitch + pitchDegrees, lowest, 89) });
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
