// Paints billboards with one hidden WebGL canvas that serves the whole page, or else says why it cannot.

/** Why the page cannot draw billboards, and shows their stored pictures. It is empty while it can. */
let whyStored = "";
let renderer = null;

/** A picture that is wider than this gets one sample for each pixel, because four would make a drag slow. */
const mostSmoothedPixels = 640;
/** Where in a pixel its samples lie. Four make the billboard's edges as smooth as the model's. */
const oneSample = [[0.5, 0.5]], fourSamples = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

function showStoredInstead(why) {
  whyStored = why;
  byId("stored-only").textContent = `${why} So this page shows the stored pictures, without the game's light and perspective.`;
  byId("stored-only").hidden = false;
  byId("sun").hidden = true;
}

/** Whether the shaders can run. A context that the browser has taken away is replaced. */
function canDraw() {
  if (!whyStored && (!renderer || renderer.gl.isContextLost())) {
    const gl = element("canvas").getContext("webgl2", { antialias: false, depth: false });
    if (gl) renderer = new Renderer(gl);
    else showStoredInstead("This browser has no WebGL 2, which the addon's shaders need.");
  }
  return !whyStored;
}

/**
 * Draws count × count pixels, each pixel metres wide, from left and top on the plane through the middle of the model,
 * and passes them to show. If that fails, all is painted again, from the stored pictures or with a new context.
 */
function paintBillboard(canvas, sprite, grid, show) {
  const samples = byId("cutoff").checked || grid.count > mostSmoothedPixels ? oneSample : fourSamples;
  paintWith(canvas, pageOf(sprite).pictures, (maps) => {
    try {
      if (canDraw()) return show(renderer.draw(sprite, maps, cameraOf(sprite), chosenLight(), grid, samples));
    } catch (error) {
      if (!renderer.gl.isContextLost()) showStoredInstead(`This browser could not run the addon's shaders (${error.message.trim()}).`);
    }
    showDetail();
    repaintAll();
  });
}
