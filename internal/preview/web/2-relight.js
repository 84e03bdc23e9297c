const toLinear = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

const linearSteps = 4095;
const toSRGB = Uint8ClampedArray.from({ length: linearSteps + 1 }, (_, step) => {
  const linear = step / linearSteps;
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});

/** What a surface that is not metal reflects when seen head on. */
const dielectricReflectance = 0.04;

/** Keeps a mirror's highlight wider than a texel. */
const leastLobeWidth = 0.01;

/**
 * Lights the albedo in color, in place, with Lambert's diffuse and a GGX highlight: close to what the
 * game does. The arguments are the maps' bytes, and the direction to the camera.
 */
function relight(color, normal, material, emission, toCamera) {
  const { sun, sky } = app.state.content.light;
  const toSun = direction({ yaw: Number(byId("sun-yaw").value), pitch: Number(byId("sun-pitch").value) });
  const halfway = toSun.map((value, axis) => value + toCamera[axis]);
  const halfwayLength = Math.hypot(...halfway) || 1;
  const mean = [0, 0, 0];
  for (let at = 0; at < color.length; at += 4) {
    if (color[at + 3] === 0) continue;
    for (let axis = 0; axis < 3; axis++) mean[axis] = normal[at + axis] / 127.5 - 1;
    // The mean of max(0, n·l) over the texel: exact where its normals agree, and where they point everywhere.
    const length = Math.sqrt(dot(mean, mean)) || 1e-3;
    const spread = Math.max(0, 1 - length * length);
    const facing = dot(mean, toSun);
    const sunlit = (facing + Math.sqrt(facing * facing + spread / 4)) / 2;

    const occlusion = material[at] / 255, metal = material[at + 2] / 255, lit = material[at + 3] / 255;
    const lobe = clamp((material[at + 1] / 255) ** 4 + spread, leastLobeWidth ** 2, 1);
    const cosHalf = Math.max(0, dot(mean, halfway) / (length * halfwayLength));
    const cosView = Math.abs(dot(mean, toCamera)) / length;
    const distribution = lobe / (cosHalf * cosHalf * (lobe - 1) + 1) ** 2;
    const grazing = 2 * sunlit * cosView;
    const visibility = 0.5 / Math.max(grazing + (sunlit + cosView - grazing) * Math.sqrt(lobe), 1e-3);
    // A rough lobe loses light between its facets, which the engine gives back.
    const scattered = 1.5 * lobe;

    for (let channel = 0; channel < 3; channel++) {
      const albedo = toLinear[color[at + channel]];
      const reflectance = dielectricReflectance + (albedo - dielectricReflectance) * metal;
      const highlight = reflectance * distribution * visibility * (1 + reflectance * scattered);
      const diffuse = albedo * (1 - metal);
      const light = (diffuse + highlight) * sunlit * sun[channel] + (diffuse + reflectance) * occlusion * sky[channel];
      const glow = emission ? toLinear[emission[at + channel]] : 0;
      color[at + channel] = toSRGB[Math.round(clamp(light * lit + glow, 0, 1) * linearSteps)];
    }
  }
}
