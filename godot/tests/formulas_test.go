//go:build integration

package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/manifests"
)

// shaderCopies read a case's numbers from v, and write their results to r. They can call what the
// files in formulaShader define.
var shaderCopies = map[formula.Copy]string{
	// The addon's table has 12 steps and 128 samples.
	{File: "lobe_albedo", Columns: "whole", Tolerance: 0.02}: `r[0] = 1.0 / energy_compensation(vec3(1.0), v[1], v[0]).x;`,
	// The shader takes the cosines to be spread evenly.
	{File: "mean_cosine", Tolerance: 0.03}: `r[0] = mean_cosine(v[0] * level(0.0), level(v[1]));`,
	// One widened lobe stands for all the normals.
	{File: "ball_highlight", Tolerance: 0.012}: `r[0] = ggx(level(0.0) * 2.0 / 3.0, level(v[1]), level(0.0), level(v[1] / 2.0), v[0]);`,
	// The engine alone can call light(), so its terms are put together here. A sun of energy 1 is pi.
	{File: "sunlight", Tolerance: 0.005}: `
		vec3 n = level(0.0); vec3 sun = level(v[3]); vec3 view = level(v[4]); vec3 halfway = normalize(sun + view);
		float f0 = mix(0.04, v[0], v[2]);
		float fresnel = mix(f0, 1.0, schlick(dot(sun, halfway))) * energy_compensation(vec3(f0), view.z, v[1]).x;
		float diffuse = burley(mean_cosine(n, sun), mean_cosine(n, view), dot(sun, halfway), v[1]);
		r[0] = PI * (v[0] * (1.0 - v[2]) * diffuse + fresnel * ggx(n, sun, view, halfway, v[1]));`,
	{File: "between_rows", Tolerance: 0.001}: `
		Choice choice = choose_between_rows(Row(0, 6.0, 0.0, 0.0, false), Row(6, 3.0, 0.0, 1.0, false), v[0] / 360.0, v[1], 0.0);
		for (int i = 0; i < 9; i++) { r[i] = dot(vec3(equal(choice.frames, ivec3(i))), choice.weights); }`,
	{File: "camera_axes", Tolerance: 1e-4}: `
		mat3 axes = view_basis(v[0] / 360.0, radians(v[1]));
		for (int i = 0; i < 9; i++) { r[i] = axes[i / 3][i % 3]; }`,
	{File: "instance_buffer", Columns: "index"}: `r[0] = float(entry_place(vec4(v[27], v[28], v[29], v[30])));`,
}

// scriptCopies read a case's numbers from v, and return their results.
var scriptCopies = map[formula.Copy]string{
	{File: "tiers", Tolerance: 0.01}: `
	var sprite = read_cache("ring_with_top").sprite
	sprite.bounds = AABB(Vector3.ZERO, Vector3(v[0], v[1], v[0]))
	sprite.rows[0] = int(v[2])
	sprite.distance = v[3]
	sprite.scale = v[4]
	sprite.triangles = int(v[5])
	var tiers = load(DRAWING + "tiers.gd")
	return [tiers.switch_distance(sprite), tiers.card_distance(sprite)]`,
	// A point of the picture has the same place in the box of every side, so the addon goes from where it is drawn to the picture.
	{File: "sides", Columns: "red green blue x y", Tolerance: 1e-3}: `
	var cache = read_cache("sides")
	var sides = load(DRAWING + "sides.gd").new(cache.sprite)
	var baked = cache.sprite.frames[0]
	var seen = cache.sprite.Frame.new()
	seen.yaw = deg_to_rad(v[0])
	seen.pitch = deg_to_rad(v[1])
	seen.quad = Rect2(v[13], v[14], 0, 0)
	var light = cache.light.merged({
		&"baked_to_sun": Basis.from_euler(Vector3(-v[3], v[2], 0) * PI / 180).z,
		&"baked_sun": Vector3.ONE * v[4], &"baked_sky": Vector3.ONE * v[5], &"baked_shadows": v[6]}, true)
	var gain = sides.baked_color(seen, light) / sides.baked_color(baked, cache.light)
	var point = sides.place_in_box(seen)
	var box = sides.place_in_box(baked)
	return [
		gain.r, gain.g, gain.b,
		remap(point.r, box.r, box.b, baked.quad.position.x, baked.quad.end.x),
		remap(point.a, box.a, box.g, baked.quad.position.y, baked.quad.end.y)]`,
	{File: "camera_axes", Tolerance: 1e-5}: `
	var frame = load(DRAWING + "cache/sprite.gd").Frame.new()
	frame.yaw = deg_to_rad(v[0])
	frame.pitch = deg_to_rad(v[1])
	var axes = frame.basis()
	return range(9).map(func(i): return axes[i / 3][i % 3])`,
	{File: "instance_buffer"}: `
	var columns = [3, 6, 9, 12].map(func(i): return Vector3(v[i], v[i + 1], v[i + 2]))
	var transforms: Array[Transform3D] = [Transform3D(columns[0], columns[1], columns[2], columns[3])]
	return Array(load(DRAWING + "instance_buffer.gd").of_billboards(transforms, int(v[0]), v[1], v[2]))`,
}

const formulaShader = `shader_type canvas_item;
render_mode blend_disabled, unshaded;
#include "res://addons/bakeatlas/drawing/table.gdshaderinc"
#include "res://addons/bakeatlas/drawing/views.gdshaderinc"
#include "res://addons/bakeatlas/drawing/relight.gdshaderinc"
uniform highp sampler2D cases : filter_nearest;
vec3 level(float yaw) { return vec3(sin(radians(yaw)), 0.0, cos(radians(yaw))); }
void fragment() {
	float v[32];
	float r[32];
	for (int i = 0; i < textureSize(cases, 0).x; i++) { v[i] = texelFetch(cases, ivec2(i, int(FRAGCOORD.y)), 0).r; }
	%s
	COLOR = unpackUnorm4x8(floatBitsToUint(r[int(FRAGCOORD.x)]));
}`

const formulaScript = `const DRAWING = "res://addons/bakeatlas/drawing/"
static func read_cache(name):
	var file = load(DRAWING + "cache/cache_file.gd").new(%q.path_join(name + ".cache"))
	file.parse()
	return {"sprite": file.billboards.values()[0], "light": file.light}
static func compute(v):%s
`

func TestTheAddonsFormulasGiveTheExpectedNumbers(t *testing.T) {
	t.Parallel()
	type job struct {
		Code     string
		IsShader bool
		Rows     [][]float64
		Results  int
		copy     formula.Copy
	}
	var jobs []job
	for c, body := range shaderCopies {
		jobs = append(jobs, job{fmt.Sprintf(formulaShader, body), true, c.Rows(t), len(c.Want(t)[0]), c})
	}
	caches := filepath.Dir(manifests.Write(t).Paths[0])
	for c, body := range scriptCopies {
		jobs = append(jobs, job{Code: fmt.Sprintf(formulaScript, caches, body), Rows: c.Rows(t), copy: c})
	}
	text, err := json.Marshal(jobs)
	must(t, err)
	path := filepath.Join(t.TempDir(), "jobs.json")
	must(t, os.WriteFile(path, text, 0o644))
	output := newProject(t).Script(t, godottest.ForwardPlus, "formulas.gd", path)
	answers := strings.Split(output, "\nresults ")[1:]
	if len(answers) != len(jobs) {
		t.Fatalf("want results of %d formulas:\n%s", len(jobs), output)
	}
	for i, job := range jobs {
		t.Run(fmt.Sprintf("%s, shader=%v", job.copy.File, job.IsShader), func(t *testing.T) {
			var got [][]float64
			must(t, json.NewDecoder(strings.NewReader(answers[i])).Decode(&got))
			job.copy.Compare(t, got)
		})
	}
}
