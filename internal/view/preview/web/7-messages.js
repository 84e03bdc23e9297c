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

const isError = ({ level }) => level === "error";

/** The bake's messages, and a note for each billboard that has just gone, or never came. */
function allMessages() {
  const notes = [...app.leftOut].map((id) => ({ level: "info", id, text: `no billboard: ${decisionOf(id)}` }));
  return [...notes, ...(app.state.messages ?? [])];
}

/** Notes which messages are new with this state. */
function ageMessages() {
  app.states++;
  const ages = allMessages().map((message) => JSON.stringify(message)).map((key) => [key, app.messageAges.get(key) ?? app.states]);
  // A bake that fails does not get as far as the warnings, which are still there afterwards.
  app.messageAges = new Map(app.state.failure ? [...app.messageAges, ...ages] : ages);
}

/** The list shows two lines until the user opens it. So errors come first, then the newest, and then what the search finds. None is hidden. */
function showMessages() {
  const all = allMessages(), foundIds = new Set(app.found.map(({ id }) => id));
  const age = (message) => app.messageAges.get(JSON.stringify(message));
  const isMatch = (message) => matchesSearch(message.file, message.id, message.text) || foundIds.has(message.id);
  const counts = [["error", "failure"], ["warning", "warning"], ["info", "note"]]
    .map(([level, noun]) => [all.filter((message) => message.level === level).length, noun])
    .filter(([n]) => n > 0)
    .map(([n, noun]) => count(n, noun));
  byId("messages").hidden = all.length === 0;
  byId("message-count").textContent = counts.join(" · ");
  const ranked = all.map((message) => ({ message, error: isError(message), age: age(message), match: isMatch(message) }));
  fill(byId("message-list"), ranked.sort((a, b) => b.error - a.error || b.age - a.age || b.match - a.match).map(({ message }) => messageItem(message)));
  byId("message-list").scrollTop = 0;
}

function toggleMessages() {
  byId("message-count").ariaExpanded = String(byId("messages").classList.toggle("open"));
}

function definitionsWithoutBillboard() {
  const drawn = new Set(app.sprites.filter(({ kind }) => kind === "billboard").map(({ id }) => id));
  return [...app.decisions.keys()].filter((id) => !drawn.has(id));
}

function showDefinitionsWithoutBillboard() {
  const found = definitionsWithoutBillboard().filter((id) => matchesSearch(id));
  if (app.found.length === 0) byId("without").open = true;
  byId("without").hidden = found.length === 0;
  byId("without-count").textContent = `${count(found.length, "definition")} without a billboard`;
  fill(byId("without-list"), found.map((id) => element("li", "", element("b", "", id), `: ${decisionOf(id)}`)));
}
