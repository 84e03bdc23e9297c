// Compiles the addon's shaders for WebGL 2. Godot's shading language is GLSL ES 3.0 but for its declarations.

const { files: shaderFiles, lobes: lobeTable } = JSON.parse(byId("shaders").textContent);

const withIncludes = (name) => shaderFiles[name].replace(/^#include "(?:.*\/)?(.*)"$/gm, (_, included) => withIncludes(included));
const addonCode = withIncludes("billboard.gdshaderinc");

const functionPattern = (name) => new RegExp(`^void ${name}\\(\\) \\{$[^]*?^\\}$`, "gm");
const isColorSampler = (name) => new RegExp(`sampler2D ${name} : source_color`).test(addonCode);

/** stage is "vertex" or "fragment". A uniform that the page does not set becomes a constant with its default value. */
function translate(stage, defines, uniforms) {
  const [fragment] = addonCode.match(functionPattern("fragment"));
  const code = addonCode
    .replace(functionPattern(stage === "vertex" ? "(?:fragment|light)" : "vertex"), "")
    .replace(/^render_mode .*;$/gm, "")
    .replace(/^uniform ((?:\w+ )+?)(\w+)(?: : [\w, ]+?)?( = .*)?;$/gm, (_, type, name, initial) =>
      initial && !(name in uniforms) ? `const ${type}${name}${initial};` : `uniform ${type}${name};`)
    // What fragment() writes to a varying goes on to light(), in the same stage.
    .replace(/^varying (flat )?(\w+) (\w+);$/gm, (_, flat = "", type, name) =>
      `${fragment.includes(`\t${name} = `) ? "" : `${flat}${stage === "vertex" ? "out" : "in"} `}${type} ${name};`)
    .replace(/^(const (\w+) \w+\[\d+\] = )\{(.*)\};$/gm, "$1$2[]($3);");
  const head = [...defines, `${stage.toUpperCase()}_STAGE`].map((name) => `#define ${name}\n`).join("");
  return `#version 300 es\n${head}${shaderFiles["engine.glsl"].replace(/^ADDON$/m, () => code)}`;
}

/** Returns a function that draws the billboard's quad with the given uniforms, by name. Textures are among them. */
function compile(gl, defines, firstUniforms) {
  const program = gl.createProgram(), logs = [];
  for (const [stage, type] of [["vertex", gl.VERTEX_SHADER], ["fragment", gl.FRAGMENT_SHADER]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, translate(stage, defines, firstUniforms));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    logs.push(gl.getShaderInfoLog(shader));
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${logs.join("")}${gl.getProgramInfoLog(program)}`);

  const active = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => gl.getActiveUniform(program, i))
    .map(({ name, type }) => ({ name, type, place: gl.getUniformLocation(program, name) }));
  return (uniforms) => {
    gl.useProgram(program);
    let unit = 0;
    for (const { name, type, place } of active) {
      const value = uniforms[name];
      if (value === undefined) throw new Error(`the page gives the uniform ${name} no value`);
      if (type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_SHADOW) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(place, unit++);
      } else if (type === gl.FLOAT_MAT4) {
        gl.uniformMatrix4fv(place, false, value.toFloat32Array());
      } else {
        gl[`uniform${[value].flat().length}fv`](place, [value].flat());
      }
    }
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
}
