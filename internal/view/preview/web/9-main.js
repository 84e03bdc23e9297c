const isFound = (sprite) => matchesSearch(sprite.id, sprite.model, sprite.kind, ...sprite.messages.flatMap(({ file, text }) => [file, text]));

function findSprites() {
  const found = app.sprites.filter(isFound);
  return chosen("order") === "worst" ? found.sort((a, b) => (b.expectedError ?? -1) - (a.expectedError ?? -1)) : found;
}

function applySearch() {
  app.found = findSprites();
  let emptyText = app.sprites.length ? "Nothing matches the search." : "The cache has no billboards or icons.";
  if (!app.state.content) emptyText = app.state.failure ? "Nothing is baked yet." : "Waiting for the first bake…";
  byId("empty").textContent = emptyText;
  byId("empty").hidden = app.found.length > 0;
  showMessages();
  showDefinitionsWithoutBillboard();
  layOutGrid();
  repaintPages();
}

function select(sprite) {
  if (!sprite) return;
  // From the side that it was baked from, even the worst billboard matches its model.
  if (chosen("order") === "worst" && sprite.kind === "billboard" && !app.cameras.has(sprite.key)) turn(sprite, 140, 10);
  app.cursorKey = sprite.key;
  choose(sprite.key);
  if (isNarrow()) byId("detail").focus();
}

/** The picture takes the keyboard, so that F and the arrows work at once. */
function selectAndFocus(sprite) {
  select(sprite);
  revealSelection();
  byId("large").focus({ preventScroll: true });
}

function closeDetail() {
  const hadFocus = byId("detail").contains(document.activeElement);
  choose(null);
  if (hadFocus) (chosen("tab") === "pages" ? byId("pages") : revealCard(cursorIndex()))?.focus();
}

function choose(key) {
  app.selectedKey = key;
  app.isChosen = key !== null;
  app.savedKey = null;
  remember();
  showDetail();
  layOutGrid();
  repaintPages();
}

/** Enter in the search selects the only match or the exact one, and else the first, from which the arrows move on. */
function submitSearch() {
  const text = searchText();
  const isOnly = app.found.every(({ id }) => id === app.found[0].id);
  const match = isOnly ? app.found[0] : app.found.find(({ id }) => id.toLowerCase() === text || id.toLowerCase().endsWith(`.${text}`));
  if (match) return selectAndFocus(match);
  if (!isNarrow()) select(app.found[0]);
  revealCard(0)?.focus();
}

function revealSelection() {
  const index = app.found.indexOf(selectedSprite());
  if (index >= 0) revealCard(index);
  revealOnPage();
}

/** The address holds the search, the order, the selection and the view, so that a reload or a link keeps them. */
function remember() {
  const kept = { search: byId("search").value, selected: app.isChosen && app.selectedKey, view: chosen("tab") === "pages" && "pages" };
  if (chosen("order") === "worst") kept.order = "worst";
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(kept).filter(([, value]) => value))}`);
}

function recall() {
  const kept = new URLSearchParams(location.hash.slice(1));
  byId("search").value = kept.get("search") ?? "";
  app.selectedKey = kept.get("selected");
  app.isChosen = kept.has("selected");
  document.querySelector(`[name=tab][value=${kept.get("view") === "pages" ? "pages" : "sprites"}]`).checked = true;
  document.querySelector(`[name=order][value=${kept.get("order") === "worst" ? "worst" : "name"}]`).checked = true;
  applyChoices();
}

function repaintPages() {
  for (const canvas of pagesInView) pagePainters.get(canvas)();
}

const spritesToRepaint = new Set();

/** Paints once for each frame of the screen, however many events come. */
function repaintSoon(...sprites) {
  if (spritesToRepaint.size === 0) {
    requestAnimationFrame(() => {
      for (const sprite of spritesToRepaint) cards.get(sprite)?.paint();
      if (spritesToRepaint.has(detail?.sprite)) detail.paint();
      spritesToRepaint.clear();
    });
  }
  for (const sprite of sprites) spritesToRepaint.add(sprite);
}

const spritesOnScreen = () => [...cards.keys(), ...(detail ? [detail.sprite] : [])];

function showHeader() {
  const { title, content } = app.state;
  document.title = `${title} · bakeatlas`;
  byId("title").textContent = title;
  if (!content) return;
  const kinds = ["billboard", "icon"].map((kind) => count(app.sprites.filter((sprite) => sprite.kind === kind).length, kind));
  byId("summary").textContent = [...kinds, count(app.pages.length, "page"), `${bytesText(content.videoMemory)} of video memory`].join(" · ");

  const level = byId("level"), wanted = Number(level.value);
  const levels = Math.max(1, ...app.pages.map(levelCount));
  fill(level, Array.from({ length: levels }, (_, index) => element("option", "", String(index))));
  level.value = Math.min(wanted, levels - 1);
  showSun();
  const worst = document.querySelector("[value=worst]");
  worst.disabled = !app.sprites.some(({ expectedError }) => expectedError);
  worst.parentElement.title = worst.disabled ? "This cache has no expected errors: bake it again" : "By how much of the silhouette is expected to differ from the model's";
}

/** Shows a new state, and keeps the search, the selection, the focus, the cameras and the scroll position. */
function show(state) {
  const hadContent = app.state?.content, hadNone = new Set(definitionsWithoutBillboard());
  const messages = Map.groupBy(state.messages ?? [], ({ id }) => id);
  app.state = state;
  app.pages = state.content?.pages ?? [];
  app.decisions = new Map(Object.entries(state.content?.decisions ?? {}));
  app.sprites = (state.content?.sprites ?? []).map((sprite) => ({ ...sprite, key: `${sprite.kind} ${sprite.id}`, messages: messages.get(sprite.id) ?? [] }));
  app.leftOut = new Set(definitionsWithoutBillboard().filter((id) => app.leftOut.has(id) || (hadContent && !hadNone.has(id))));

  ageMessages();

  // What the user has just saved is what they want to see, unless they have chosen otherwise or the panel would cover all else.
  const updated = new Set(state.updated), found = findSprites(), isUpdated = ({ id }) => updated.has(id);
  const changed = hadContent ? [...found.filter(isUpdated), ...app.sprites.filter(isUpdated)] : found;
  const saved = changed.some(({ key }) => key === app.selectedKey) ? null : changed[0];
  if (saved && !app.isChosen && !isNarrow()) app.selectedKey = saved.key;
  app.savedKey = hadContent ? saved?.key : null;

  keepPictures(app.pages);
  captionSprites();
  showHeader();
  showFailure(state.failure && `The last bake failed: ${state.failure}`);
  byId("sun").hidden = whyStored || !app.sprites.some(({ kind }) => kind === "billboard");
  showPages();
  showDetail();
  applySearch();
}

function applyChoices() {
  document.body.dataset.ground = chosen("ground");
  byId("scroller").hidden = chosen("tab") !== "sprites";
  byId("pages").hidden = chosen("tab") !== "pages";
}

function repaintAll() {
  layOutGrid();
  repaintSoon(...spritesOnScreen());
  repaintPages();
}

// A module runs once the document is parsed, so the pictures that follow it in the file are there.
recall();
show(JSON.parse(byId("state").textContent));
if (app.isChosen) revealSelection();
if (app.state.live) followBakes();

for (const input of document.getElementsByName("ground")) input.oninput = applyChoices;
for (const input of document.getElementsByName("tab")) {
  input.oninput = () => {
    if (isNarrow()) closeDetail();
    applyChoices();
    remember();
    revealSelection();
  };
}
for (const input of document.getElementsByName("order")) {
  input.oninput = () => {
    byId("scroller").scrollTop = 0;
    applySearch();
    // The worst billboard is what the user has asked for, so the panel shows it too.
    if (isNarrow()) closeDetail();
    else if (input.value === "worst") select(app.found[0]);
    remember();
  };
}
window.onhashchange = () => {
  recall();
  showDetail();
  applySearch();
  revealSelection();
};
for (const id of ["level", "pivot", "cutoff"]) byId(id).oninput = repaintAll;
byId("search").oninput = () => {
  byId("scroller").scrollTop = 0;
  if (isNarrow()) closeDetail();
  remember();
  applySearch();
};
byId("search").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  // Or the same press would go on to the card that gets the focus.
  event.preventDefault();
  submitSearch();
};
byId("grid").onkeydown = moveCursor;
byId("flip").onclick = flip;
byId("whole").onclick = toggleWhole;
byId("pair").addEventListener("scroll", scrollPairWith, true);
byId("message-count").onclick = toggleMessages;
byId("shut").onclick = closeDetail;
document.onkeydown = (event) => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") closeDetail();
  if (event.key.toLowerCase() === "f" && byId("flip").checkVisibility()) flip();
};
byId("sun").oninput = () => moveSun(true);
byId("sun-reset").onclick = () => moveSun(false);
byId("scroller").onscroll = layOutGrid;
new ResizeObserver(layOutGrid).observe(byId("scroller"));
window.onresize = repaintAll;
