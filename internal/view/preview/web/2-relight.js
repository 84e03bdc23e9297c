// Lights a relit billboard: the sun as the addon's relight.gdshaderinc does, and the sky as the engine does.

const toLinear = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

const linearSteps = 4095;
const toSRGB = Uint8ClampedArray.from({ length: linearSteps + 1 }, (_, step) => {
  const linear = step / linearSteps;
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});
const srgbByte = (linear) => toSRGB[Math.round(clamp(linear, 0, 1) * linearSteps)];

/** What a page without a backlight map has: no colour comes through, and the specular strength is the usual one. */
const noBacklight = [0, 0, 0, 0.5];

/** What rounding can take off a unit normal's squared length: to the five bits of a block, or to eight. */
const coarseRoundingVariance = 0.08;
const roundingVarianceOf = (page) => (page.coarseNormals ? coarseRoundingVariance : (2 * Math.sqrt(3)) / 255);

/** The engine fades reflections out where this is below 1. */
const shineOf = (sky) => 8 * dot(sky, [0.3, 0.59, 0.11]);

function schlick(cosine) {
  const rest = clamp(1 - cosine, 0, 1), squared = rest * rest;
  return squared * squared * rest;
}

/** The mean of max(0, n·l) over normals whose mean m has this m·l and this squared length. */
function meanCosine(facing, squared) {
  const halfRange = Math.sqrt(Math.max((3 * (1 - squared) * (1 - facing * facing)) / (3 - squared), 1e-8));
  return facing >= halfRange ? facing : Math.max(facing + halfRange, 0) ** 2 / (4 * halfRange);
}

const lobeSteps = 50;
const knownLobes = [];

/** How much of a uniform sky a GGX lobe reflects: the part that Schlick's term weighs, and the whole. */
function lobeAlbedo(roughness, facing) {
  const row = Math.round(roughness * lobeSteps), column = Math.max(Math.round(facing * lobeSteps), 1);
  return (knownLobes[row * (lobeSteps + 1) + column] ??= integrateLobe((row / lobeSteps) ** 2, column / lobeSteps));
}

/** Draws half vectors as the lobe spreads them, so that only the shadowing is left to average. */
function integrateLobe(alpha, cosView) {
  const samples = 1024, goldenAngle = Math.PI * (3 - Math.sqrt(5));
  let fresnel = 0, whole = 0;
  for (let i = 0; i < samples; i++) {
    const share = (i + 0.5) / samples;
    const cosHalf = Math.sqrt((1 - share) / (1 + (alpha * alpha - 1) * share));
    const viewHalf = Math.sqrt((1 - cosView ** 2) * (1 - cosHalf ** 2)) * Math.cos(i * goldenAngle) + cosView * cosHalf;
    const cosLight = 2 * viewHalf * cosHalf - cosView;
    if (cosLight <= 0) continue;
    const part = (cosLight * viewHalf) / (cosHalf * mix(cosLight, 1, alpha / 2) * mix(cosView, 1, alpha / 2) * samples);
    fresnel += part * schlick(viewHalf);
    whole += part;
  }
  return [fresnel, whole];
}

/** The highlight, times pi. The spread of the normals widens it, and those that glint lie nearer to halfway. */
function ggx(normal, squared, toSun, toCamera, halfway, roughness) {
  const alpha = Math.max(roughness * roughness, 3e-3);
  const spread = (2 * (1 - squared)) / (Math.sqrt(squared) * (3 - squared));
  const widened = Math.min(alpha * alpha + spread, 1);
  const falloff = 1 + (widened - 1) * Math.max(dot(normal, halfway), 0) ** 2;
  const glinting = unit(normal.map((value, axis) => alpha * alpha * value + spread * halfway[axis]));
  const cosLight = Math.max(dot(glinting, toSun), 0), cosView = Math.max(dot(glinting, toCamera), 1e-4);
  const seen = Math.min(cosView / Math.max(dot(normal, toCamera), 1e-4), 1);
  return ((widened / (falloff * falloff)) * 0.5 * cosLight * seen) / mix(2 * cosLight * cosView, cosLight + cosView, alpha);
}

/**
 * Returns the linear light that a surface sends to the camera. The surface has what the maps hold, as linear
 * numbers: color, normal, material, glow and backlight. rounding is its page's variance, and sunShare is 0 in a shadow.
 */
function relight({ color, normal: mean, material: [occlusion, roughness, metal, lit], glow, backlight = noBacklight }, { sun, sky, toSun }, toCamera, rounding = 0, sunShare = 1) {
  const squared = Math.min(dot(mean, mean) + rounding, 1), length = Math.sqrt(squared);
  const normal = unit(mean), halfway = unit(toSun.map((value, axis) => value + toCamera[axis]));
  const cosLight = meanCosine(length * dot(normal, toSun), squared);
  const cosView = Math.max(meanCosine(length * dot(normal, toCamera), squared), 1e-4);
  const lightHalf = clamp(dot(toSun, halfway), 0, 1);
  const grazing = 2 * lightHalf * lightHalf * roughness - 0.5;
  const burley = (1 + grazing * schlick(cosView)) * (1 + grazing * schlick(cosLight)) * cosLight;
  const lobe = ggx(normal, squared, toSun, toCamera, halfway, roughness), sunWhole = lobeAlbedo(roughness, cosView)[1];
  const headOn = color.map((albedo) => mix(0.16 * backlight[3] ** 2 * lit, albedo, metal));
  const sunEdge = clamp(16.5 * (headOn[0] + headOn[1] + headOn[2]), metal, 1), skyEdge = clamp(50 * headOn[1], metal, 1);

  // The engine dims reflections that point into the surface, and those of a dark sky.
  const facing = dot(normal, toCamera), [skyFresnel, skyWhole] = lobeAlbedo(roughness, clamp(facing, 0, 1));
  const shine = clamp(shineOf(sky) * occlusion, 0, 1);
  const skyShare = clamp(1 + mix(facing, 1, roughness ** 2), 0, 1) ** 2 * clamp(10 * (1 - roughness) * metal * shine, shine, 1);
  return headOn.map((f0, channel) => {
    const diffuse = color[channel] * (1 - metal);
    const highlight = mix(f0, sunEdge, schlick(lightHalf)) * (1 + f0 * (1 / sunWhole - 1)) * lobe;
    const mirrored = ((skyEdge - f0) * skyFresnel + f0 * skyWhole) * (1 + f0 * (1 / skyWhole - 1)) * skyShare;
    return (diffuse * burley + backlight[channel] * (1 - burley) + highlight) * sunShare * sun[channel] + (diffuse * occlusion + mirrored) * sky[channel] + glow[channel];
  });
}
