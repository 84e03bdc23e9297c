/** Puts the sun's controls where the bake had it, unless the user has moved it, and gives their degrees. */
function showSun() {
  const { light } = app.state.content;
  if (!app.sunMoved) {
    byId("sun-yaw").value = light.yaw - 360 * Math.round(light.yaw / 360);
    byId("sun-pitch").value = light.pitch;
    byId("shadows").checked = light.shadows;
  }
  for (const id of ["sun-yaw", "sun-pitch"]) byId(`${id}-degrees`).textContent = `${byId(id).value}°`;
  byId("sun-reset").disabled = !app.sunMoved;
}

function moveSun(isMoved) {
  app.sunMoved = isMoved;
  showSun();
  repaintSoon(...spritesOnScreen());
}
