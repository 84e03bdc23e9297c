/** The sprite in the side panel and the function that paints it, or null. */
let detail = null;

/** A selected sprite that is gone leaves its name in the panel, with the reason. */
function showDetail() {
  const sprite = selectedSprite(), id = app.selectedKey?.replace(/^\S+ /, "");
  const messages = (app.state.messages ?? []).filter((message) => id && message.id === id);
  detail = null;
  const isExplained = sprite || decisionOf(id) || messages.length > 0;
  byId("detail").hidden = !isExplained && !(app.isChosen && app.state.content);
  byId("name").textContent = id;
  byId("reason").textContent = !isExplained ? "The cache has nothing of this name." : !sprite && decisionOf(id) ? `No billboard: ${decisionOf(id)}` : "";
  const saved = app.sprites.find(({ key }) => key === app.savedKey && key !== app.selectedKey);
  byId("saved").hidden = !saved;
  byId("saved").textContent = `Show ${saved?.id}, which has just changed`;
  byId("saved").onclick = () => selectAndFocus(saved);
  fill(byId("own-messages"), messages.map(messageItem));
  for (const part of ["picture", "stored", "facts"]) byId(part).hidden = !sprite;
  if (!sprite) return;

  const page = pageOf(sprite), large = byId("large"), isBillboard = sprite.kind === "billboard";
  for (const canvas of [large, byId("model")]) makeTurnable(canvas, sprite, isBillboard);
  byId("original").hidden = byId("flip").hidden = !isBillboard || !app.state.live;
  byId("large-caption").textContent = !isBillboard ? "Icon" : canDraw() ? "Billboard" : "Stored picture";
  if (!isBillboard) {
    byId("whole").hidden = true;
    resizePair(null);
  }
  const levels = page.pictures.color.map(() => ({ canvas: element("canvas"), caption: element("figcaption") }));
  fill(byId("levels"), levels.map((level) => element("figure", "", level.canvas, level.caption)));

  const paint = () => {
    const frame = frameOf(sprite);
    const { yaw, pitch } = cameraOf(sprite);
    byId("view").textContent = isBillboard ? `Yaw ${Math.round(yaw)}°, pitch ${Math.round(pitch)}° · drag to turn` : "";
    const facts = factsOf(sprite, frame).filter(([, value]) => value);
    fill(byId("facts"), facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
    if (isBillboard) paintComparison(sprite);
    else paintStored(large, large.clientWidth, sprite, chosenLevel(page), null);
    levels.forEach((level, index) => {
      level.caption.textContent = `${index}: ${pixelsText(frame, index)}`;
      paintStored(level.canvas, level.canvas.clientWidth, sprite, index, index === 0 ? "outline" : null);
    });
  };
  detail = { sprite, paint };
  paint();
}

function factsOf(sprite, { quad, cutoff, page }) {
  const isBillboard = sprite.kind === "billboard";
  const box = [0, 1, 2].map((axis) => rounded(sprite.bounds[axis + 3] - sprite.bounds[axis]));
  // The baker looks for import settings beside every file, and most have none.
  const isOptional = (path, sum) => sum === "missing" && path.endsWith(".import");
  const others = Object.entries(sprite.sources ?? {}).filter(([path, sum]) => path !== sprite.model && !isOptional(path, sum));
  return [
    ["Expected error", sprite.expectedError && `${percentText(sprite.expectedError)} of the silhouette`],
    ["If it shows, try", sprite.expectedError && sprite.remedy],
    ["Model", sprite.model],
    ["Its box", `${box.join(" × ")} m`],
    ["Pivot", isBillboard && `${rounded(-quad[0])} m from the left, ${rounded(-quad[1])} m from the bottom`],
    ["Quality", sprite.quality],
    ["Kind", `${sprite.kind}, ${viewsText(sprite)}, ${sprite.shading}, ${app.pages[page].encoding}`],
    ["Switch at", isBillboard && `${rounded(sprite.distance)} m`],
    ["Size", isBillboard && decisionOf(sprite.id)],
    ["Material", sprite.material?.map((value, i) => `${["occlusion", "roughness", "metal", "lit"][i]} ${rounded(value)}`).join(", ")],
    ["Alpha test", rounded(cutoff)],
    ["Video memory", `${bytesText(sprite.videoMemory)} on page ${page}`],
    ...others.map(([path, sum]) => [sum === "missing" ? "Missing" : "Uses", path]),
  ];
}

function viewsText(sprite) {
  if (sprite.grid) return `${sprite.views}, ${sprite.grid} × ${sprite.grid}`;
  if (sprite.rows) return `${count(sprite.frames.length, "view")} in rows of ${sprite.rows.join(", ")}`;
  return count(sprite.frames.length, "view");
}
