function messageItem({ level, file, line, id, text }) {
  const item = element("li", "", element("b", level === "info" ? "faint" : level === "error" ? "error" : "warning", level), " ");
  if (file) item.append(element("code", "", element("bdi", "", line ? `${file}:${line}` : file)), ": ");
  if (id) item.append(element("bdi", "", id), ": ");
  item.append(element("bdi", "", text));
  return item;
}

function showFailure(text) {
  byId("failure").hidden = !text;
  byId("failure").textContent = text;
}

function showMessages() {
  const all = app.state.messages ?? [];
  const found = all.filter(({ file, id, text }) => matchesSearch(file, id, text));
  const counts = [["error", "failure"], ["warning", "warning"], ["info", "note"]]
    .map(([level, noun]) => [all.filter((message) => message.level === level).length, noun])
    .filter(([n]) => n > 0)
    .map(([n, noun]) => count(n, noun));
  if (found.length < all.length) counts.push(`${found.length} found`);
  byId("messages").hidden = all.length === 0;
  byId("message-count").textContent = counts.join(" · ");
  const isError = ({ level }) => level === "error";
  fill(byId("message-list"), found.toSorted((a, b) => isError(b) - isError(a)).map(messageItem));
}

function showDefinitionsWithoutBillboard() {
  const drawn = new Set(app.sprites.filter(({ kind }) => kind === "billboard").map(({ id }) => id));
  const found = Object.entries(app.state.content?.decisions ?? {}).filter(([id]) => !drawn.has(id) && matchesSearch(id));
  byId("without").hidden = found.length === 0;
  byId("without-count").textContent = `${count(found.length, "definition")} without a billboard`;
  fill(byId("without-list"), found.map(([id, reason]) => element("li", "", element("b", "", id), `: ${reason}`)));
}

function applySearch() {
  app.found = app.sprites.filter((sprite) => matchesSearch(sprite.id, sprite.model, sprite.kind));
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
  if (!sprite || sprite.key === app.selectedKey) return;
  app.selectedKey = sprite.key;
  showDetail();
  layOutGrid();
  repaintPages();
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

  const level = byId("level"), chosen = Number(level.value);
  const levels = Math.max(1, ...app.pages.map(levelCount));
  fill(level, Array.from({ length: levels }, (_, index) => element("option", "", String(index))));
  level.value = Math.min(chosen, levels - 1);
  if (app.sunMoved) return;
  byId("sun-yaw").value = content.light.yaw - 360 * Math.round(content.light.yaw / 360);
  byId("sun-pitch").value = content.light.pitch;
}

/** Shows a new state, and keeps the search, the selection, the cameras and the scroll position. */
function show(state) {
  const previous = new Map(app.sprites.map((sprite) => [sprite.key, JSON.stringify(sprite.sources)]));
  const messages = Map.groupBy(state.messages ?? [], ({ id }) => id);
  const decisions = new Map(Object.entries(state.content?.decisions ?? {}));
  app.state = state;
  app.pages = state.content?.pages ?? [];
  app.sprites = (state.content?.sprites ?? []).map((sprite) => ({
    ...sprite, key: `${sprite.kind} ${sprite.id}`, messages: messages.get(sprite.id) ?? [], decision: decisions.get(sprite.id),
  }));
  // What the user has just saved is what they want to see.
  const changed = app.sprites.filter((sprite) => previous.get(sprite.key) !== JSON.stringify(sprite.sources));
  if (!changed.some(({ key }) => key === app.selectedKey)) app.selectedKey = changed[0]?.key ?? app.selectedKey;

  keepPictures(app.pages);
  cards.clear();
  byId("grid").replaceChildren();
  showHeader();
  showFailure(state.failure && `The last bake failed: ${state.failure}`);
  byId("sun").hidden = !app.sprites.some(({ shading }) => shading === "relit");
  byId("messages").open = (state.messages ?? []).some(({ level }) => level !== "info");
  showPages();
  showDetail();
  applySearch();
}

function applyChoices() {
  const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
  document.body.dataset.ground = chosen("ground");
  byId("scroller").hidden = chosen("tab") !== "sprites";
  byId("pages").hidden = chosen("tab") !== "pages";
}

function followBakes() {
  const events = new EventSource("events");
  events.onopen = () => (byId("connection").textContent = "● Live");
  events.onerror = () => (byId("connection").textContent = "○ bakeatlas has stopped");
  events.onmessage = (event) => show(JSON.parse(event.data));
}

function repaintAll() {
  layOutGrid();
  repaintSoon(...spritesOnScreen());
  repaintPages();
}

// A module runs once the document is parsed, so the pictures that follow it in the file are there.
applyChoices();
show(JSON.parse(byId("state").textContent));
if (app.state.live) followBakes();

for (const input of document.querySelectorAll("[type=radio]")) input.oninput = applyChoices;
for (const id of ["level", "pivot", "cutoff"]) byId(id).oninput = repaintAll;
byId("search").oninput = () => {
  byId("scroller").scrollTop = 0;
  applySearch();
};
byId("sun").oninput = () => {
  app.sunMoved = true;
  repaintSoon(...spritesOnScreen().filter(({ shading }) => shading === "relit"));
};
byId("scroller").onscroll = layOutGrid;
new ResizeObserver(layOutGrid).observe(byId("scroller"));
window.onresize = repaintAll;
