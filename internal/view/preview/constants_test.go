package preview

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestThePageHasTheConstantsOfTheAddonsShaders(t *testing.T) {
	script, err := join("web/*.js")
	if err != nil {
		t.Fatal(err)
	}
	number := func(text, pattern string) float64 {
		found := regexp.MustCompile(pattern + ` :?= ([\d.]+)[,;\n]`).FindStringSubmatch(text)
		if found == nil {
			t.Fatalf("nothing matches %s", pattern)
		}
		value, _ := strconv.ParseFloat(found[1], 64)
		return value
	}
	for file, names := range map[string]string{
		"parallax.gdshaderinc":  "SEARCH_STRIDE MOST_SEARCH_STEPS FULL_REJECT_WEIGHT FULL_HIT_WEIGHT SILHOUETTE_INSET CLIFF_SLOPE FLOOR_SLOPE HORIZON_SINE",
		"sides.gdshaderinc":     "SIDE_YAWS SIDE_PITCHES LEAST_SIDE_WIDTH DIM",
		"billboard.gdshaderinc": "SHADOW_BIAS_TEXELS",
		"page.gd":               "COARSE_ROUNDING_VARIANCE",
	} {
		source, err := os.ReadFile("../../../godot/addons/bakeatlas/drawing/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(names) {
			if got, want := number(script, `(?i)\b`+strings.ReplaceAll(name, "_", "")), number(string(source), "const (?:float )?"+name); got != want {
				t.Errorf("%s is %g in %s, and %g in the page's script", name, want, file, got)
			}
		}
	}
}
