/** The sprite in the side panel and the function that paints it, or null. */
let detail = null;

function showDetail() {
  const panel = byId("detail");
  const sprite = app.sprites.find(({ key }) => key === app.selectedKey);
  detail = null;
  panel.hidden = !sprite;
  if (!sprite) return;

  const page = pageOf(sprite);
  const large = element("canvas"), caption = element("figcaption");
  large.id = "large";
  large.tabIndex = 0;
  large.width = large.height;
  makeTurnable(large, sprite);
  const levels = page.pictures.color.map(() => ({ canvas: element("canvas"), caption: element("figcaption") }));
  const levelRow = element("div", "", ...levels.map((level) => element("figure", "", level.canvas, level.caption)));
  levelRow.id = "levels";
  const facts = factsOf(sprite).filter(([, value]) => value);
  panel.replaceChildren(
    element("h2", "", sprite.id),
    element("figure", "", large, caption),
    element("ul", "", ...sprite.messages.map(messageItem)),
    levelRow,
    element("dl", "", ...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)])));

  const paint = () => {
    const frame = frameOf(sprite);
    const view = `${quadText(frame)} · yaw ${Math.round(frame.yaw)}°, pitch ${Math.round(frame.pitch)}°`;
    caption.textContent = sprite.frames.length > 1 ? `${view} · drag to turn` : view;
    paintSprite(large, large.clientWidth, sprite, chosenLevel(page), "outline");
    levels.forEach((level, index) => {
      level.caption.textContent = `${index}: ${pixelsText(frame, index)}`;
      paintSprite(level.canvas, level.canvas.clientWidth, sprite, index, null);
    });
  };
  detail = { sprite, paint };
  paint();
}

function factsOf(sprite) {
  const isBillboard = sprite.kind === "billboard";
  const box = [0, 1, 2].map((axis) => rounded(sprite.bounds[axis + 3] - sprite.bounds[axis]));
  const { quad, cutoff, page } = sprite.frames[0];
  const others = Object.entries(sprite.sources ?? {}).filter(([path]) => path !== sprite.model);
  return [
    ["Model", sprite.model],
    ["Its box", `${box.join(" × ")} m`],
    ["Pivot", isBillboard && `${rounded(-quad[0])} m from the left, ${rounded(-quad[1])} m from the bottom`],
    ["Kind", `${sprite.kind}, ${viewsText(sprite)}, ${sprite.shading}`],
    ["Switch at", isBillboard && `${rounded(sprite.distance)} m`],
    ["Size", isBillboard && sprite.decision],
    ["Alpha test", rounded(cutoff)],
    ["Video memory", `${bytesText(sprite.videoMemory)} on page ${page}`],
    ...others.map(([path, sum]) => [sum === "missing" ? "Missing" : "Uses", path]),
  ];
}
