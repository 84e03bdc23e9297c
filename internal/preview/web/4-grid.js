const leastCardPixels = 168;
const captionPixels = 48;
const cardGapPixels = 12;

/** Only the cards that can be seen exist, by their sprite, however many sprites there are. */
const cards = new Map();

function layOutGrid() {
  const grid = byId("grid"), scroller = byId("scroller");
  if (scroller.hidden) return;
  const columns = Math.max(1, Math.floor(grid.clientWidth / (leastCardPixels + cardGapPixels)));
  const side = Math.floor(grid.clientWidth / columns) - cardGapPixels;
  const rowPixels = side + captionPixels + cardGapPixels;
  grid.style.height = `${Math.ceil(app.found.length / columns) * rowPixels}px`;

  // One more row each way lets the Tab key reach every card.
  const first = Math.max(0, Math.floor(scroller.scrollTop / rowPixels) - 1) * columns;
  const end = (Math.ceil((scroller.scrollTop + scroller.clientHeight) / rowPixels) + 1) * columns;
  const seen = app.found.slice(first, end);
  for (const [sprite, card] of cards) {
    if (seen.includes(sprite) && card.side === side) continue;
    card.button.remove();
    cards.delete(sprite);
  }
  let previous = null;
  seen.forEach((sprite, offset) => {
    if (!cards.has(sprite)) cards.set(sprite, newCard(sprite, side));
    const { button } = cards.get(sprite), index = first + offset;
    button.style.left = `${(index % columns) * (side + cardGapPixels)}px`;
    button.style.top = `${Math.floor(index / columns) * rowPixels}px`;
    button.ariaPressed = String(sprite.key === app.selectedKey);
    if (!button.isConnected) grid.insertBefore(button, previous ? previous.nextSibling : grid.firstChild);
    previous = button;
  });
}

function newCard(sprite, side) {
  const canvas = element("canvas");
  canvas.width = canvas.height = side;
  makeTurnable(canvas, sprite);
  const badges = [sprite.kind === "icon" && "icon", sprite.frames.length > 1 && count(sprite.frames.length, "view"), sprite.shading === "relit" && "relit"];
  const size = element("small", "faint");
  const button = element("button", "card", canvas,
    element("b", sprite.messages.length ? "warning" : "", sprite.id), size, element("span", "badges", badges.filter(Boolean).join(" · ")));
  button.title = sprite.id;
  button.style.width = `${side}px`;
  button.onclick = () => select(sprite);
  const paint = () => {
    size.textContent = sprite.kind === "icon" ? pixelsText(frameOf(sprite)) : quadText(frameOf(sprite));
    paintSprite(canvas, side, sprite, chosenLevel(pageOf(sprite)), "pivot");
  };
  paint();
  return { button, side, paint };
}
