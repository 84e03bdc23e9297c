// Lays out one billboard as the addon's shaders read it. The addon's table.gd, rows.gd and sides.gd do the same for a
// whole page, and explain the numbers.

const recordTexels = 6, tableWidth = 256 * recordTexels;
const sideYaws = 8, sidePitches = 4, cellWidth = 36, cellHeight = sideYaws + 1;
const sideTexel = { open: 0, shadowed: 2, skyward: 4, color: 5, glow: 6, size: 7, origin: 8 };

const texelOf = ({ frames: [{ quad, rect }] }) => (quad[3] - quad[1]) / rect[3];
const centreOf = ({ bounds }) => [0, 1, 2].map((axis) => (bounds[axis] + bounds[axis + 3]) / 2);
const halfSizeOf = ({ bounds }) => [0, 1, 2].map((axis) => (bounds[axis + 3] - bounds[axis]) / 2);
const turnsOf = ({ yaw }) => yaw / 360 - Math.floor(yaw / 360);

function anchorOf(sprite) {
  const [x, y, z] = centreOf(sprite), half = halfSizeOf(sprite);
  return sprite.views === "single" && Math.abs(x) < 0.98 * half[0] && Math.abs(z) < 0.98 * half[2] ? [0, y, 0] : [x, y, z];
}

/** Rings of evenly spaced frames, from the lowest up. */
function rowsOf({ frames, rows, top, grid }) {
  const rest = [...frames];
  if (!grid) return (rows ?? (top ? [frames.length - 1, 1] : [frames.length])).map((size) => rest.splice(0, size));
  const onOctahedron = (frame) => direction(frame).map((part, _, all) => Math.round((1000 * part) / all.reduce((sum, value) => sum + Math.abs(value), 0)));
  const distinct = new Map(frames.map((frame) => [String(onOctahedron(frame)), frame]));
  const byHeight = [...Map.groupBy(distinct.values(), (frame) => onOctahedron(frame)[1])].sort(([a], [b]) => a - b);
  return byHeight.map(([, row]) => row.sort((a, b) => turnsOf(a) - turnsOf(b)));
}

/** The model's foot and size, and the texels of its sides from 0 to 1. A cache from before there were sides gets an ellipsoid's. */
function sidesOf(sprite) {
  if (sprite.sides) {
    const bytes = bytesOf(sprite.sides), texels = bytes.subarray(16, 16 + 4 * cellWidth * sideYaws);
    const cell = Float32Array.from([...texels, ...texels.subarray(0, 4 * cellWidth)], (byte) => byte / 255);
    return { foot: [...new Float32Array(bytes.buffer, 0, 4)], cell };
  }
  const [x, y, z] = halfSizeOf(sprite), size = Math.max(2 * x, 2 * y, 2 * z, texelOf(sprite));
  const cell = Array.from({ length: cellWidth * cellHeight }, (_, at) => {
    const pitch = radians(30 * (at % sidePitches)), upright = ((2 * y) / size) * Math.cos(pitch);
    const height = Math.max(Math.hypot(upright, ((x + z) / size) * Math.sin(pitch)), 0.01);
    const signed = { [sideTexel.size]: [1, 0, 0, height], [sideTexel.origin]: [0, (upright - height) / 2, 0, 0] };
    return (signed[Math.floor((at % cellWidth) / sidePitches)] ?? [0, 0, 0, 0]).map((value) => (Math.round(127 * value) + 128) / 255);
  });
  return { foot: [...anchorOf(sprite).with(1, sprite.bounds[1]), size], cell: Float32Array.from(cell.flat()) };
}

/** A frame's quad in the box of its side's silhouette, and that side's mean colour under the baked light. */
function describeSide({ foot, cell }, frame, light) {
  const across = clamp(frame.pitch / 30, 0, sidePitches - 1), column = Math.min(Math.floor(across), sidePitches - 2);
  const down = turnsOf(frame) * sideYaws, row = Math.min(Math.floor(down), sideYaws - 1);
  const read = (texel, along = down - row) => [0, 1, 2, 3].map((channel) => {
    const at = (x, y) => cell[4 * ((row + y) * cellWidth + texel * sidePitches + column + x) + channel];
    return mix(mix(at(0, 0), at(1, 0), across - column), mix(at(0, 1), at(1, 1), across - column), along);
  });
  const signed = (texel, along) => read(texel, along).map((value) => (255 * value - 128) / 127);

  const [right, up] = axesOf(frame), [narrow, , , tall] = signed(sideTexel.size), shift = signed(sideTexel.origin);
  const width = Math.max(narrow * (1 + 4 * (down - row) * (1 - down + row) * signed(sideTexel.glow, 0)[3]), 0.01);
  const boxX = (metres) => (metres - dot(foot, right) - shift[0] * foot[3]) / width;
  const boxY = (metres) => (metres - dot(foot, up) - shift[1] * foot[3]) / Math.max(tall, 0.005);

  const [x, y, z] = direction({ yaw: light.yaw - frame.yaw, pitch: light.pitch }), first = light.shadows ? sideTexel.shadowed : sideTexel.open;
  const weights = [...signed(first), ...signed(first + 1), signed(sideTexel.skyward)[Number(light.shadows)]];
  const answer = [1, x, y, z, x * y, y * z, z * x, x * x - z * z, y * y].reduce((sum, term, i) => sum + term * weights[i], 0);
  const color = read(sideTexel.color), glow = read(sideTexel.glow), shine = mix(1, Math.min(8 * dot(light.sky, [0.3, 0.59, 0.11]), 1), color[3]);
  return {
    box: [boxX(frame.quad[0]), boxY(frame.quad[3]), boxX(frame.quad[2]), boxY(frame.quad[1])],
    color: [0, 1, 2].map((i) => color[i] * (light.sky[i] * shine + light.sun[i] * Math.max(answer, 0)) + glow[i] + 1e-6),
  };
}

/** The texels of the shaders' table, whose only entry is the sprite's, and those of its sides. */
function tableOf(sprite, page, light) {
  const sides = sidesOf(sprite), anchor = anchorOf(sprite), texel = texelOf(sprite), rows = rowsOf(sprite), records = [null];
  const firstFrames = rows.map((row) => records.push(...row.map((frame) => {
    const { rect: [x, y, width, height], quad, depth: [far, near] = [0, 0] } = frame;
    const [along, above, before] = axesOf(frame).map((axis) => dot(axis, anchor)), { box, color } = describeSide(sides, frame, light);
    return [
      [x / page.width, y / page.height, (x + width) / page.width, (y + height) / page.height],
      box,
      [frame.yaw / 360, radians(frame.pitch), frame.cutoff, sprite.views === "single" ? 0 : 0.75],
      [(x + (along - quad[0]) / texel) / page.width, (y + (quad[3] - above) / texel) / page.height, far - before, Math.max(near - far, texel / 100)],
      color,
    ];
  })) - row.length);

  const firstRow = records.length, pitches = rows.map((row) => radians(row.reduce((sum, { pitch }) => sum + pitch / row.length, 0)));
  rows.forEach((row, i) => {
    const isPole = rows.length > 1 && row.length === 1 && Math.abs(pitches[i]) > 0.49 * Math.PI;
    records.push([[firstFrames[i], isPole ? 0 : row.length, row[0].yaw / 360, (pitches[i] + (pitches[i + 1] ?? 1e9)) / 2], [pitches[i]]]);
  });
  // The page shows the switch, where a billboard of several views is still an impostor, so its card's distance is never reached.
  const cardPixel = 1e30, half = halfSizeOf(sprite).map((size, axis) => size + Math.abs(centreOf(sprite)[axis] - anchor[axis]));
  records[0] = [
    [firstRow, 0, Math.min(pitches[0], 0), cardPixel],
    [...anchor, Math.hypot(...half) + 2 * texel],
    sides.foot,
    [...half.map((size) => size + texel), Math.hypot(half[0] + Math.abs(anchor[0]), half[2] + Math.abs(anchor[2])) + texel],
    sprite.material ?? [1, 1, 0, 1],
    [texel, records.length - 1, sprite.soft ? 1 : 0, sprite.shadow || 1],
  ];
  const table = new Float32Array(4 * tableWidth * Math.ceil((records.length * recordTexels) / tableWidth));
  records.forEach((record, place) => record.forEach((values, i) => table.set(values, 4 * (place * recordTexels + i))));
  return { table, cell: sides.cell };
}
