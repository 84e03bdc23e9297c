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

function loadPicture(key) {
  const image = new Image();
  image.src = app.state.live ? `picture/${key}` : `data:image/png;base64,${byId(`picture-${key}`).textContent}`;
  const loaded = new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("A page of the cache could not be loaded."));
  });
  const entry = { pixels: 0 };
  entry.bitmap = loaded.then(() => {
    entry.pixels = image.width * image.height;
    dropOldPictures();
    return createImageBitmap(image);
  });
  entry.bitmap.catch(() => pictures.delete(key));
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

/** Loads the named maps of a page at a level, and then calls draw with them, by name. It returns true for a draft. */
async function paintWith(canvas, page, mapNames, level, draw) {
  const painting = Symbol();
  newestPainting.set(canvas, painting);
  canvas.ariaBusy = "true";
  let maps;
  try {
    const loading = mapNames.map(async (name) => [name, await picture(page.pictures[name][level])]);
    maps = Object.fromEntries(await Promise.all(loading));
  } catch (error) {
    // A live page asks in vain for a picture that a newer bake has replaced, and is about to be told.
    if (!app.state.live) showFailure(error.message);
    return;
  }
  if (newestPainting.get(canvas) !== painting) return;
  canvas.ariaBusy = String(draw(maps) === true);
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
