/** The map that the user chose for each page, by the page's number. */
const chosenMaps = new Map();

/** The function that paints each page's canvas, and the canvases that are on the screen. */
const pagePainters = new WeakMap();
const pagesInView = new Set();

const pageWatcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) {
      pagesInView.add(target);
      pagePainters.get(target)();
    } else if (pagesInView.delete(target)) {
      target.width = target.height = 1;
    }
  }
});

function showPages() {
  pageWatcher.disconnect();
  pagesInView.clear();
  keepingFocus(() => fill(byId("pages"), app.pages.map(pageFigure)));
}

/** Scrolls the selected sprite's current frame into the middle of the pages. */
function revealOnPage() {
  const sprite = selectedSprite(), pages = byId("pages");
  if (!sprite || pages.hidden) return;
  const { page, uv } = frameOf(sprite);
  const { top, height } = pages.querySelectorAll("canvas")[page].getBoundingClientRect();
  pages.scrollTop += top + (height * (uv[1] + uv[3])) / 2 - pages.getBoundingClientRect().top - pages.clientHeight / 2;
}

function pageFigure(page, number) {
  const canvas = element("canvas");
  canvas.style.aspectRatio = `${page.width} / ${page.height}`;
  canvas.style.maxWidth = `${2 * page.width}px`;
  const chooser = element("select", "", ...Object.keys(page.pictures).map((name) => element("option", "", name)));
  chooser.id = `map ${number}`;
  chooser.ariaLabel = "Map";
  chooser.value = page.pictures[chosenMaps.get(number)] ? chosenMaps.get(number) : "color";
  chooser.hidden = chooser.length < 2;

  const paint = () => paintPage(canvas, page, chooser.value);
  pagePainters.set(canvas, paint);
  pageWatcher.observe(canvas);
  chooser.onchange = () => {
    chosenMaps.set(number, chooser.value);
    paint();
  };
  const spriteAt = (event) => {
    const scale = page.width / canvas.clientWidth, x = event.offsetX * scale, y = event.offsetY * scale;
    const isHit = ({ rect: [left, top, width, height] }) => x >= left && x < left + width && y >= top && y < top + height;
    return app.sprites.find((sprite) => pageOf(sprite) === page && sprite.frames.some(isHit));
  };
  canvas.onpointermove = (event) => (canvas.title = spriteAt(event)?.id ?? "");
  canvas.onclick = (event) => select(spriteAt(event));

  const facts = [`${page.width} × ${page.height}`, page.encoding, count(levelCount(page), "level"),
    `${Math.round(100 * page.fill)}% filled`, `${bytesText(page.videoMemory)} of video memory`];
  return element("figure", "", element("figcaption", "", element("b", "", `Page ${number}`), facts.join(" · "), chooser), canvas);
}

function paintPage(canvas, page, mapName) {
  const level = Math.min(chosenLevel(page), page.pictures[mapName].length - 1);
  paintWith(canvas, { map: [page.pictures[mapName][level]] }, ({ map: [bitmap] }) => {
    const scale = canvas.clientWidth / page.width;
    const context = contextOf(canvas, page.width * scale, page.height * scale);
    context.imageSmoothingEnabled = scale * 2 ** level < 2;
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, page.width * scale, page.height * scale);
    const outline = (sprites, color, width) => {
      context.beginPath();
      for (const sprite of sprites) {
        if (pageOf(sprite) !== page) continue;
        for (const { rect } of sprite.frames) context.rect(...rect.map((pixels) => pixels * scale));
      }
      context.strokeStyle = color;
      context.lineWidth = width;
      context.stroke();
    };
    outline(app.found, "#2f8cf0", 1);
    outline(app.sprites.filter(({ key }) => key === app.selectedKey), pivotColor, 2);
  });
}
