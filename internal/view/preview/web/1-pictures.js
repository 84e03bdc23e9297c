/** The pictures that were asked for, by key, the most recently used last. */
const pictures = new Map();

/** Decoded pictures are dropped, oldest first, when they hold more pixels than this: 512 MiB. */
const pictureBudgetPixels = 2 ** 27;

function picture(key) {
  const entry = pictures.get(key) ?? loadPicture(key);
  pictures.delete(key);
  pictures.set(key, entry);
  return entry.bitmap;
}

/** A filter reads the colour of clear texels too, so it must not be multiplied by their alpha. */
async function decode(address) {
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("A picture could not be loaded."));
    image.src = address;
  });
  return createImageBitmap(image, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

function loadPicture(key) {
  const entry = { pixels: 0, bitmap: decode(app.state.live ? `picture/${key}` : `data:image/png;base64,${byId(`picture-${key}`).textContent}`) };
  entry.bitmap.then(({ width, height }) => {
    entry.pixels = width * height;
    dropOldPictures();
  }, () => pictures.delete(key));
  return entry;
}

function dropOldPictures() {
  let held = 0;
  for (const [key, { pixels }] of [...pictures].reverse()) {
    held += pixels;
    if (held > pictureBudgetPixels) pictures.delete(key);
  }
}

/** Forgets the pictures that a new bake has replaced. */
function keepPictures(pages) {
  const inUse = new Set(pages.flatMap((page) => Object.values(page.pictures).flat()));
  for (const key of pictures.keys()) if (!inUse.has(key)) pictures.delete(key);
}

/** Each canvas's newest painting, so that one that waited longer for its pictures cannot cover it. */
const newestPainting = new WeakMap();

/** Loads lists of pictures by their keys, and then calls draw with the lists under the same names. */
async function paintWith(canvas, keys, draw) {
  const painting = Symbol();
  newestPainting.set(canvas, painting);
  canvas.ariaBusy = "true";
  let maps;
  try {
    maps = Object.fromEntries(await Promise.all(Object.entries(keys).map(async ([name, list]) => [name, await Promise.all(list.map(picture))])));
  } catch (error) {
    // A live page asks in vain for a picture that a newer bake has replaced, and is about to be told.
    if (!app.state.live) showFailure(error.message);
    return;
  }
  // A card waits for a task of its own, so that the panel and the user's input never wait for all of them.
  if (canvas.closest(".card")) await new Promise((resolve) => setTimeout(resolve));
  if (newestPainting.get(canvas) !== painting || !canvas.isConnected) return;
  draw(maps);
  canvas.ariaBusy = "false";
}

/** Gives a canvas one pixel for each of the screen's, and returns its context, cleared, in CSS pixels. */
function contextOf(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

function readTexels(bitmap, [x, y, width, height]) {
  scratch.canvas.width = width;
  scratch.canvas.height = height;
  scratch.drawImage(bitmap, -x, -y);
  return scratch.getImageData(0, 0, width, height);
}

/** Draws pixels, each zoom wide, with their top left at x and y. Those that are large on the screen are shown as what they are. */
function drawPixels(context, pixels, x, y, zoom) {
  scratch.canvas.width = pixels.width;
  scratch.canvas.height = pixels.height;
  scratch.putImageData(pixels, 0, 0);
  context.imageSmoothingEnabled = zoom * devicePixelRatio < 2;
  context.imageSmoothingQuality = "high";
  context.drawImage(scratch.canvas, x, y, pixels.width * zoom, pixels.height * zoom);
}

function testAlpha(pixels, cutoff) {
  const bytes = pixels.data;
  if (byId("cutoff").checked) for (let at = 3; at < bytes.length; at += 4) bytes[at] = bytes[at] / 255 >= cutoff ? 255 : 0;
  return pixels;
}
