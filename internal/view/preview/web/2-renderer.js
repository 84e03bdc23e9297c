// Does for one billboard what the engine does for the addon's shaders: it gives them textures, a camera and a shadow pass.

/** The shadow map's least texel, its bias and its blur, in metres. Finer ones would show speckles that the game does not. */
const shadowTexel = 0.04, shadowBias = 0.15, shadowBlur = 0.06, shadowMapSide = 512;

/** The camera's distance from the middle of the model at the switch, in the model's metres, but never inside it. */
const eyeDistanceOf = (sprite) => Math.max(sprite.distance / (sprite.scale || 1), 2 * Math.hypot(...halfSizeOf(sprite), texelOf(sprite)));

/** From a camera's space to the model's. */
function placeCamera(camera, target, distance) {
  const axes = axesOf(camera);
  return new DOMMatrix([...axes.flatMap((axis) => [...axis, 0]), ...target.map((value, i) => value + distance * axes[2][i]), 1]);
}

/**
 * The projection of a camera that sees a square at a distance, given by its left, top and side in metres.
 * As in Godot, y runs down and the nearest depth is the greatest.
 */
function perspectiveOf(left, top, side, distance) {
  const near = distance / 4, far = 2 * distance, scale = (2 * distance) / side;
  return new DOMMatrix([scale, 0, 0, 0, 0, -scale, 0, 0,
    1 + (2 * left) / side, 1 - (2 * top) / side, (far + near) / (far - near), -1, 0, 0, (2 * far * near) / (far - near), 0]);
}

class Renderer {
  programs = new Map();
  /** By the picture of a map's first level, so that a texture lives as long as its picture. */
  mapTextures = new WeakMap();

  constructor(gl) {
    this.gl = gl;
    const side = Math.sqrt(lobeTable.length / 2);
    this.lobes = this.newTexture(gl.LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG16F, side, side, 0, gl.RG, gl.FLOAT, Float32Array.from(lobeTable));
    this.table = this.newTexture(gl.NEAREST);
    this.cell = this.newTexture(gl.LINEAR);
    // WebGL refuses to draw into a texture that is bound, so the shadow pass gets a second one.
    [this.shadowMap, this.noShadowMap] = [shadowMapSide, 1].map((size) => {
      const texture = this.newTexture(gl.LINEAR, { TEXTURE_COMPARE_MODE: gl.COMPARE_REF_TO_TEXTURE, TEXTURE_COMPARE_FUNC: gl.GEQUAL });
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, size, size);
      return texture;
    });
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadowMap, 0);
    // One quad hides nothing, but WebGL writes the shadow map's depths only while this test is on.
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.ALWAYS);
    gl.clearDepth(0);
  }

  newTexture(filter, others = {}) {
    const { gl } = this, texture = gl.createTexture();
    const usual = { TEXTURE_MIN_FILTER: filter, TEXTURE_MAG_FILTER: filter, TEXTURE_WRAP_S: gl.CLAMP_TO_EDGE, TEXTURE_WRAP_T: gl.CLAMP_TO_EDGE };
    gl.bindTexture(gl.TEXTURE_2D, texture);
    for (const [name, value] of Object.entries({ ...usual, ...others })) gl.texParameteri(gl.TEXTURE_2D, gl[name], value);
    return texture;
  }

  /** levels has a map's pictures from the largest down. Those before firstLevel are not read. */
  mapTexture(name, levels, firstLevel) {
    const { gl } = this, [first] = levels, known = this.mapTextures.get(first) ?? this.mapTextures.set(first, {}).get(first);
    if (!known[name]) {
      known[name] = this.newTexture(gl.LINEAR, { TEXTURE_MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR });
      gl.texStorage2D(gl.TEXTURE_2D, levels.length, isColorSampler(name) ? gl.SRGB8_ALPHA8 : gl.RGBA8, first.width, first.height);
      levels.forEach((bitmap, level) => gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, bitmap));
    }
    gl.bindTexture(gl.TEXTURE_2D, known[name]);
    gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MIN_LOD, firstLevel);
    return known[name];
  }

  /** What the addon's page.gd and scene_facts.gd would set, and the scene's light. */
  uniformsOf(sprite, maps, light) {
    const { gl } = this, page = pageOf(sprite), baked = app.state.content.light, { table, cell } = tableOf(sprite, page, baked);
    gl.bindTexture(gl.TEXTURE_2D, this.table);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, tableWidth, table.length / 4 / tableWidth, 0, gl.RGBA, gl.FLOAT, table);
    gl.bindTexture(gl.TEXTURE_2D, this.cell);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, cellWidth, cellHeight, 0, gl.RGBA, gl.FLOAT, cell);
    const textures = Object.entries(maps).map(([name, levels]) => [`${name}_map`, this.mapTexture(`${name}_map`, levels, chosenLevel(page))]);
    return {
      // The shaders do not read a map that the page lacks, but WebGL wants some texture in its place.
      material_map: this.lobes, emission_map: this.lobes, ...Object.fromEntries(textures),
      has_material_map: "material" in maps, has_emission_map: "emission" in maps, has_impostors: sprite.views !== "single" && "depth" in maps,
      table: this.table, side_cells: this.cell, side_texel_size: [1 / cellWidth, 1 / cellHeight], lobe_albedo: this.lobes,
      page_size: [page.width, page.height], last_level: levelCount(page) - 1, level_bias: 0, msaa_margin: 0,
      rounding_variance: page.coarseNormals ? 0.08 : (2 * Math.sqrt(3)) / 255,
      baked_to_sun: direction(baked), baked_sun: baked.sun, baked_sky: baked.sky, baked_shadows: baked.shadows,
      to_sun: light.shadows ? direction(light) : [0, 0, 0], sun_shadows: [Number(light.shadows), 1e9, 2e9],
      scene_to_sun: direction(light), scene_sun: light.sun, scene_sky: light.sky,
      IN_SHADOW_PASS: false, has_shadow_map: false, shadow_map: this.noShadowMap, to_shadow_map: new DOMMatrix(), shadow_bias_and_blur: [shadowBias, shadowBlur],
    };
  }

  programFor(sprite, maps, uniforms) {
    const lighting = maps.normal ? ["RELIT", maps.backlight && "BACKLIT"] : [sprite.sides && "FOLLOWS_LIGHT"];
    const defines = [uniforms.has_impostors && "IMPOSTOR", ...lighting].filter(Boolean), key = String(defines);
    return this.programs.get(key) ?? this.programs.set(key, compile(this.gl, defines, uniforms)).get(key);
  }

  /** Draws the billboard as the sun sees it, and returns the uniforms with which to look its shadow up. */
  castShadow(sprite, light, program, uniforms) {
    const { gl } = this, reach = Math.max(1.1 * Math.hypot(...halfSizeOf(sprite), texelOf(sprite)), (shadowTexel * shadowMapSide) / 2);
    const view = placeCamera(light, centreOf(sprite), 0).inverse(), projection = new DOMMatrix().scale3d(1 / reach);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, shadowMapSide, shadowMapSide);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    program({ ...uniforms, IN_SHADOW_PASS: true, VIEW_MATRIX: view, PROJECTION_MATRIX: projection, VIEWPORT_SIZE: [shadowMapSide, shadowMapSide] });
    const toMap = new DOMMatrix().translate(0.5, 0.5, 0.5).scale3d(0.5).multiply(projection).multiply(view);
    return { has_shadow_map: true, shadow_map: this.shadowMap, to_shadow_map: toMap.multiply(uniforms.MAIN_CAM_INV_VIEW_MATRIX) };
  }

  draw(sprite, maps, camera, light, { left, top, pixel, count }, samples) {
    const { gl } = this, centre = centreOf(sprite), distance = eyeDistanceOf(sprite), eye = placeCamera(camera, centre, distance);
    const uniforms = { ...this.uniformsOf(sprite, maps, light), MAIN_CAM_INV_VIEW_MATRIX: eye, VIEW_MATRIX: eye.inverse(), VIEWPORT_SIZE: [count, count] };
    const program = this.programFor(sprite, maps, uniforms);
    // Only a relit impostor reads its own shadow from a shadow map. The other kinds take its average from their sides.
    if (light.shadows && uniforms.has_impostors && maps.normal) Object.assign(uniforms, this.castShadow(sprite, light, program, uniforms));

    // Each sample has a tile of its own, so that one read fetches them all.
    const across = Math.sqrt(samples.length), side = across * count, [right, up] = axesOf(camera);
    if (gl.canvas.height < side) gl.canvas.width = gl.canvas.height = side;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const starts = samples.map(([x, y], i) => {
      const tileX = (i % across) * count, tileY = Math.floor(i / across) * count;
      const projection = perspectiveOf(left + (x - 0.5) * pixel - dot(centre, right), top - (y - 0.5) * pixel - dot(centre, up), count * pixel, distance);
      gl.viewport(tileX, tileY, count, count);
      program({ ...uniforms, PROJECTION_MATRIX: projection });
      return 4 * (tileY * side + tileX);
    });
    const tiles = new ImageData(side, side);
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, tiles.data);
    return across === 1 ? tiles : meanOfTiles(tiles, starts, count);
  }
}

/** starts has the place of each tile's first byte. A sample that the billboard does not cover is all zeros. */
function meanOfTiles({ data: bytes, width }, starts, count) {
  const image = new ImageData(count, count);
  for (let at = 0; at < image.data.length; at++) {
    const inTile = at + Math.floor(at / (4 * count)) * 4 * (width - count);
    let sum = 0, alpha = 0;
    for (const start of starts) {
      sum += bytes[start + inTile];
      alpha += bytes[(start + inTile) | 3];
    }
    image.data[at] = at % 4 === 3 ? alpha / starts.length : (255 * sum) / alpha;
  }
  return image;
}
