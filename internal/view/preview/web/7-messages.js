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

/** A search hides neither errors nor those notes. */
function showMessages() {
  const all = allMessages();
  const found = all.filter((message) => isError(message) || app.leftOut.has(message.id) || matchesSearch(message.file, message.id, message.text));
  const counts = [["error", "failure"], ["warning", "warning"], ["info", "note"]]
    .map(([level, noun]) => [all.filter((message) => message.level === level).length, noun])
    .filter(([n]) => n > 0)
    .map(([n, noun]) => count(n, noun));
  if (found.length < all.length) counts.push(`${all.length - found.length} hidden by the search`);
  byId("messages").hidden = all.length === 0;
  byId("message-count").textContent = counts.join(" · ");
  fill(byId("message-list"), found.toSorted((a, b) => isError(b) - isError(a)).map(messageItem));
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
