// Chooses the frames that show a model from a direction, as the addon's views.gdshaderinc does.

/** Beyond its lowest and highest frames a model is still shown from where the camera is, up to this many degrees. */
const pitchReach = 40.1;

/** Returns up to three frames' numbers, their weights, and the nearest pitch that they can show. */
function chooseFrames(sprite, camera) {
  if (sprite.views === "single") return { frames: [0], weights: [1], pitch: sprite.frames[0].pitch };
  return sprite.grid ? chooseOnGrid(sprite, camera) : chooseInRows(sprite, camera);
}

function chooseInRows({ rows: sizes, frames, top }, { yaw, pitch }) {
  let next = 0;
  const rows = (sizes ?? (top ? [frames.length - 1, 1] : [frames.length])).map((size) => {
    const first = (next += size) - size;
    // In steps of the row: how far the camera is past its first frame.
    const along = ((yaw - frames[first].yaw) / 360) * size;
    return { size, along, pitch: frames[first].pitch, frame: (steps) => first + (((steps % size) + size) % size) };
  });
  const inRow = ({ along, frame }, pole, share, shown) => {
    const before = Math.floor(along), past = along - before;
    return { frames: [frame(before), frame(before + 1), pole], weights: [(1 - past) * (1 - share), past * (1 - share), share], pitch: shown };
  };
  const above = rows.findIndex((row) => row.pitch >= pitch), upper = rows.at(above), lower = rows[above - 1];
  if (!lower) return inRow(upper, 0, 0, clamp(pitch, upper.pitch - pitchReach, upper.pitch + pitchReach));
  const rise = (pitch - lower.pitch) / (upper.pitch - lower.pitch);
  return upper.size === 1 ? inRow(lower, upper.frame(0), rise, pitch) : { ...chooseBetweenRows([lower, upper], [1 - rise, rise]), pitch };
}

/**
 * The band between two rows is cut into triangles: each pair of neighbours, with the frame of the other row
 * that is nearest to their middle. This walks along the band to the one that holds the camera.
 */
function chooseBetweenRows(rows, shares) {
  const tieBreak = 1e-5;
  const edge = rows.map(({ along }) => Math.round(along));
  const turnsAhead = (row) => (edge[row] - rows[row].along) / rows[row].size + row * tieBreak;
  const edgeAhead = () => shares[0] * turnsAhead(0) + shares[1] * turnsAhead(1);
  const way = edgeAhead() > 0 ? -1 : 1;
  for (;;) {
    const middle = (row) => way * turnsAhead(row) + 0.5 / rows[row].size;
    const moving = middle(0) < middle(1) ? 0 : 1, weight = -way * edgeAhead() * rows[moving].size;
    if (!(weight > shares[moving])) {
      const frames = [rows[0].frame(edge[0]), rows[1].frame(edge[1]), rows[moving].frame(edge[moving] + way)];
      return { frames, weights: [...shares.map((share, row) => (row === moving ? share - weight : share)), weight] };
    }
    edge[moving] += way;
  }
}

/** The corners of the octahedral grid's triangle that the camera falls in. */
function chooseOnGrid({ views, grid }, camera) {
  const isHemisphere = views === "hemisphere", last = grid - 1;
  const pitch = isHemisphere ? Math.max(camera.pitch, -pitchReach) : camera.pitch;
  const [towardsX, y, towardsZ] = direction({ yaw: camera.yaw, pitch });
  const sum = Math.abs(towardsX) + Math.abs(towardsZ) + (isHemisphere ? Math.max(y, 0) : Math.abs(y));
  const x = towardsX / sum, z = towardsZ / sum, folded = (own, other) => (1 - Math.abs(other)) * (own < 0 ? -1 : 1);
  const point = isHemisphere ? [x - z, x + z] : y < 0 ? [folded(x, z), folded(z, x)] : [x, z];
  const place = point.map((value) => clamp(value / 2 + 0.5, 0, 1) * last);
  const [column, row] = place.map((value) => Math.min(Math.floor(value), last - 1));
  // Cells are cut along the edges of the octahedron, whose slant differs from quarter to quarter.
  const isMirrored = (column + 0.5 - last / 2) * (row + 0.5 - last / 2) > 0 !== isHemisphere;
  const across = isMirrored ? column + 1 - place[0] : place[0] - column, down = place[1] - row;
  const first = row * grid + column + isMirrored, stride = isMirrored ? -1 : 1;
  return {
    frames: [first, first + (across > down ? stride : grid), first + stride + grid],
    weights: [1 - Math.max(across, down), Math.abs(across - down), Math.min(across, down)],
    pitch,
  };
}
