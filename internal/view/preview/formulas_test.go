//go:build integration

package preview

import (
	"fmt"
	"os"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

// scriptCopies read a case's numbers from v, and return their results. entry is that of sides.json.
var scriptCopies = map[formula.Copy]string{
	{File: "srgb", Tolerance: 1e-5}:                                         `return [toLinear[v[0]]];`,
	{File: "srgb", Columns: "byte"}:                                         `return [toSRGB[Math.round(v[1] * linearSteps)]];`,
	{File: "camera_axes", Columns: "back.x back.y back.z", Tolerance: 1e-5}: `return direction({ yaw: v[0], pitch: v[1] });`,
	// The curve is the addon's, which is exact only at the two ends.
	{File: "ball_highlight", Tolerance: 0.012}: `
		const level = (yaw) => direction({ yaw, pitch: 0 });
		return [ggx(level(0), 4 / 9, level(v[1]), level(0), level(v[1] / 2), v[0]) / Math.PI];`,
	{File: "mean_cosine", Tolerance: 0.05}: `return [meanCosine(v[0] * Math.cos(radians(v[1])), v[0] ** 2)];`,
	// The lobe is integrated with 1,024 samples.
	{File: "lobe_albedo", Tolerance: 0.01}: `return lobeAlbedo(v[0], v[1]);`,
	{File: "sunlight", Tolerance: 0.003}: `
		const surface = { color: [v[0], v[0], v[0]], normal: [0, 0, 1], material: [1, v[1], v[2], 1], glow: [0, 0, 0] };
		const light = { sun: [1, 1, 1], sky: [0, 0, 0], toSun: direction({ yaw: v[3], pitch: 0 }) };
		return [relight(surface, light, direction({ yaw: v[4], pitch: 0 }))[1]];`,
	{File: "between_rows", Tolerance: 0.001}: `
		const all = [0, 0, 0, 0, 0, 0, 30, 30, 30].map((pitch) => ({ yaw: 0, pitch }));
		const { frames, weights } = chooseFrames({ rows: [6, 3], frames: all }, { yaw: v[0], pitch: 30 * v[1] });
		return all.map((_, number) => weights[frames.indexOf(number)] ?? 0);`,
	{File: "sides", Columns: "sunny red green blue", Tolerance: 1e-4}: `
		const seen = sideOf(entry, { yaw: v[0], pitch: v[1] });
		const light = { yaw: v[2], pitch: v[3], sun: [v[4], v[4], v[4]], sky: [v[5], v[5], v[5]], shadows: v[6] !== 0 };
		return [responseOf(seen, light), ...gainOf(sideOf(entry, entry.frames[0]), manifest.light, seen, light)];`,
	// The page goes from the screen to the picture. Like the addon's, its card stays upright when seen from below.
	{File: "sides", Columns: "x y", Tolerance: 1e-3}: `
		const camera = { yaw: v[0], pitch: v[1] }, foot = dot(sideOf(entry, camera).foot, axesOf(camera)[1]);
		return reshape(entry, camera)(v[13], mix(foot, v[14], Math.cos(radians(Math.min(v[1], 0)))));`,
	{File: "octahedral", Columns: "frame"}: `
		const camera = { yaw: Math.atan2(v[3], v[5]) / radians(1), pitch: Math.asin(v[4]) / radians(1) };
		const { frames, weights } = chooseFrames({ views: v[0] ? "sphere" : "hemisphere", grid: v[1] }, camera);
		return [frames[weights.findIndex((weight) => weight > 0.999)]];`,
}

func TestThePagesFormulasGiveTheExpectedNumbers(t *testing.T) {
	source, err := join("web/[0-2]-*.js")
	if err != nil {
		t.Fatal(err)
	}
	manifest, err := os.ReadFile("../../../testdata/manifests/sides.json")
	if err != nil {
		t.Fatal(err)
	}
	source += fmt.Sprintf("const manifest = %s, [entry] = Object.values(manifest.billboards);", manifest)
	page := openURL(t, "about:blank")
	for c, body := range scriptCopies {
		c.Compare(t, valueOf[[][]float64](page, fmt.Sprintf("(() => { %s\nreturn %s.map((v) => { %s }); })()", source, c.JSON(t), body)))
	}
}
