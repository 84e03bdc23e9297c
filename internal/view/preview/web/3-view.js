// Frames a billboard or its model as the camera sees them at the switch. Lengths are in metres along the camera's right
// and up, on the plane through the middle of the model's box.

/** The square that holds the model from every yaw at the camera's pitch: its left, top and side, and where the pivot is. */
function viewOf(sprite) {
  const camera = cameraOf(sprite), [right, up, back] = axesOf(camera), centre = centreOf(sprite), distance = eyeDistanceOf(sprite);
  const [x, y, z] = halfSizeOf(sprite), radius = Math.hypot(x, z), margin = 1.04, rimPoints = 24;
  const growth = (nearness) => distance / (distance - nearness);
  const reaches = Array.from({ length: 2 * rimPoints }, (_, i) => {
    const angle = (2 * Math.PI * i) / rimPoints, forth = radius * Math.cos(angle), height = i < rimPoints ? y : -y;
    return Math.max(radius * Math.sin(angle), Math.abs(height * up[1] - forth * back[1])) * growth(height * back[1] + forth * up[1]);
  });
  const half = margin * Math.max(...reaches, texelOf(sprite)), pivotGrowth = growth(Math.min(-dot(centre, back), distance / 2));
  const [across, above] = [dot(centre, right), dot(centre, up)];
  return { left: across - half, top: above + half, side: 2 * half, pivot: [across * (1 - pivotGrowth), above * (1 - pivotGrowth)] };
}

/** The square of pixels that covers a view. A pixel's corner lies at left and top, or else in the middle. */
function gridOver(view, { pixel, left = view.left + view.side / 2, top = view.top - view.side / 2 }) {
  const snap = (edge, origin, round) => origin + round((edge - origin) / pixel) * pixel;
  return { left: snap(view.left, left, Math.floor), top: snap(view.top, top, Math.ceil), pixel, count: Math.ceil(view.side / pixel) + 1 };
}

/** Shows a view on a square canvas, with pixels whose top left and size are given. */
function paintInView(canvas, side, view, pixels, { left, top, pixel }) {
  const scale = side / view.side, context = contextOf(canvas, side, side), place = (x, y) => [(x - view.left) * scale, (view.top - y) * scale];
  canvas.dataset.metres = view.side;
  drawPixels(context, pixels, ...place(left, top), pixel * scale);
  if (byId("pivot").checked) drawPivot(context, side, place(...view.pivot));
}
