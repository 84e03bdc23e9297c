const leastCardPixels = 168;
const captionPixels = 48, secondLinePixels = 17;
const cardGapPixels = 12;
const lettersInALine = 17;

/** Only the cards that can be seen exist, by their sprite, however many sprites there are. */
const cards = new Map();

/**
 * Gives each sprite a caption that fits two lines. A long id loses words from its start, but never one
 * at which it parts from another id, nor a number.
 */
function captionSprites() {
  const wordsOf = (id) => id.match(/.{0,7}?[._/ -]|.{1,8}/gsu) ?? [];
  const tree = new Map();
  for (const { id } of app.sprites) {
    let node = tree;
    for (const word of [...wordsOf(id), ""]) node = node.get(word) ?? node.set(word, new Map()).get(word);
  }
  for (const sprite of app.sprites) {
    let node = tree, excess = sprite.id.length - 2 * lettersInALine;
    sprite.caption = "";
    for (const word of wordsOf(sprite.id)) {
      const isKept = node.size > 1 || excess <= 0 || /^\d+\W?$/.test(word);
      const shown = isKept ? word : sprite.caption.endsWith("…") ? "" : "…";
      sprite.caption += shown;
      excess -= word.length - shown.length;
      node = node.get(word);
    }
  }
  byId("grid").classList.toggle("long-names", app.sprites.some(({ id }) => id.length > lettersInALine));
}

function gridShape() {
  const grid = byId("grid");
  const columns = Math.max(1, Math.floor(grid.clientWidth / (leastCardPixels + cardGapPixels)));
  const side = Math.floor(grid.clientWidth / columns) - cardGapPixels;
  return { columns, side, rowPixels: side + captionPixels + cardGapPixels + (grid.classList.contains("long-names") ? secondLinePixels : 0) };
}

const cursorIndex = () => Math.max(0, app.found.findIndex(({ key }) => key === app.cursorKey));

function layOutGrid() {
  const grid = byId("grid"), scroller = byId("scroller");
  if (scroller.hidden) return;
  const { columns, side, rowPixels } = gridShape();
  grid.style.height = `${Math.ceil(app.found.length / columns) * rowPixels}px`;

  // The cursor's card is always there, so that scrolling does not take the keyboard's focus away.
  const first = Math.max(0, Math.floor(scroller.scrollTop / rowPixels) - 1) * columns, cursor = cursorIndex();
  const end = (Math.ceil((scroller.scrollTop + scroller.clientHeight) / rowPixels) + 1) * columns;
  const seen = new Map(app.found.flatMap((sprite, index) => (index === cursor || (index >= first && index < end) ? [[sprite, index]] : [])));
  keepingFocus(() => {
    for (const [sprite, card] of cards) {
      if (seen.has(sprite) && card.side === side) continue;
      card.button.remove();
      cards.delete(sprite);
    }
    let previous = null;
    for (const [sprite, index] of seen) {
      if (!cards.has(sprite)) cards.set(sprite, newCard(sprite, side));
      const { button } = cards.get(sprite);
      button.style.left = `${(index % columns) * (side + cardGapPixels)}px`;
      button.style.top = `${Math.floor(index / columns) * rowPixels}px`;
      button.ariaPressed = String(sprite.key === app.selectedKey);
      button.tabIndex = index === cursor ? 0 : -1;
      if (!button.isConnected || button.previousSibling !== previous) grid.insertBefore(button, previous ? previous.nextSibling : grid.firstChild);
      previous = button;
    }
  });
}

/** Moves the cursor to the card at an index of the sprites that were found, and returns its button, in view. */
function revealCard(index) {
  const sprite = app.found[clamp(index, 0, app.found.length - 1)];
  app.cursorKey = sprite?.key;
  layOutGrid();
  const button = cards.get(sprite)?.button;
  button?.scrollIntoView({ block: "nearest" });
  return button;
}

function moveCursor(event) {
  const { columns } = gridShape();
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  revealCard(cursorIndex() + step)?.focus();
}

function newCard(sprite, side) {
  const canvas = element("canvas");
  canvas.width = canvas.height = side;
  makeTurnable(canvas, sprite, sprite.frames.length > 1);
  const badges = sprite.quality ? [sprite.quality] : [sprite.kind === "icon" && "icon", sprite.frames.length > 1 && count(sprite.frames.length, "view"), sprite.shading === "relit" && "relit"];
  const size = element("small", "faint");
  const button = element("button", "card", canvas,
    element("b", sprite.messages.length ? "warning" : "", sprite.caption), size, element("span", "badges", badges.filter(Boolean).join(" · ")));
  if (sprite.expectedError) button.append(element("span", "badges expected", `${percentText(sprite.expectedError)} off`));
  button.id = `card ${sprite.key}`;
  button.title = sprite.id;
  button.style.width = `${side}px`;
  button.onfocus = () => (app.cursorKey = sprite.key);
  button.onclick = () => select(sprite);
  const paint = () => {
    size.textContent = `${(sprite.kind === "icon" ? pixelsText : quadText)(frameOf(sprite))} · ${bytesText(sprite.videoMemory)}`;
    if (sprite.kind === "icon" || !canDraw()) return paintStored(canvas, side, sprite, chosenLevel(pageOf(sprite)), "pivot");
    const view = viewOf(sprite), grid = gridOver(view, { pixel: Math.max(texelOf(sprite), view.side / side) });
    paintBillboard(canvas, sprite, grid, (image) => paintInView(canvas, side, view, image, grid));
  };
  paint();
  return { button, side, paint };
}
