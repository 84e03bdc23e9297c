package preview

import (
	"encoding/json"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

// drawn is the server's answer, with its picture decoded.
type drawn struct {
	modelPicture
	*image.NRGBA
}

func modelOf(t *testing.T, b baked, query string) (picture drawn) {
	t.Helper()
	live := NewLive("test")
	b.showOn(live)
	recorder := httptest.NewRecorder()
	live.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/model?"+query, nil))
	if err := json.Unmarshal(recorder.Body.Bytes(), &picture.modelPicture); err != nil {
		t.Fatal(err)
	}
	picture.NRGBA, _ = pixels.Decode(picture.PNG)
	return picture
}

const headOn = "&yaw=0&pitch=0&distance=25&sunYaw=0&sunPitch=0"

func TestAModelIsDrawnAsItsHookLeavesItAndAsLargeAsAtTheSwitch(t *testing.T) {
	b := bakeGame(t, "auto = { screenHeight = 1000, fov = 90 }", `
		def.object.tall = { model = "red.glb", billboard = { quality = "medium", distance = 25 },
			onBake = function(stage) stage:get_object("card").transform.scale.y = 2 end }`)
	// One metre at 25 m is 500 / 25 pixels.
	picture := modelOf(t, b, "id=object.tall"+headOn)
	if picture.Failure != "" {
		t.Fatal(picture.Failure)
	}
	if height := picture.Rect.Dy(); math.Abs(picture.Quad[3]-picture.Quad[1]-6) > 0.1 || math.Abs(float64(height)/120-1) > 0.05 {
		t.Errorf("the picture spans %v, and is %d pixels high", picture.Quad, height)
	}
}

func TestWhatIsNearerToTheCameraIsLarger(t *testing.T) {
	b := bakeGame(t, "", `def.object.cube = { model = "cube.glb", billboard = { size = 200 },
		onBake = function(stage) stage:get_object("cube").transform.scale.z = 2 end }`)
	// The front face is 2 m wide and high, and 2 m before the middle. From 6 m it looks 6 / 4 times as large.
	picture := modelOf(t, b, "id=object.cube&yaw=0&pitch=0&distance=6&sunYaw=0&sunPitch=0")
	for i, want := range [4]float64{-1.5, -0.5, 1.5, 2.5} {
		if math.Abs(picture.Quad[i]-want) > 0.02 {
			t.Fatalf("the picture spans %v, but edge %d should be %g %s", picture.Quad, i, want, picture.Failure)
		}
	}
}

func TestAModelHasTheAskedSunAndNotItsBillboardsBrightness(t *testing.T) {
	files := testModels()
	files["defs.json"] = []byte(`{"definitions": {"object.a": {"model": "grey.glb", "billboard": {"brightness": 2}}}}`)
	game := folderOf(t, files)
	b := bakeOptions(t, bake.Options{Game: game, Definitions: filepath.Join(game, "defs.json")})
	for sun, want := range map[string]float64{"0": 0.5 * 1.1, "180": 0.5 * 0.3} {
		picture := modelOf(t, b, "id=object.a&yaw=0&pitch=0&distance=25&sunPitch=0&sunYaw="+sun)
		if picture.Failure != "" {
			t.Fatal(picture.Failure)
		}
		if got := float64(picture.NRGBAAt(1, 1).R); math.Abs(got-255*formula.SRGB(want)) > 6 {
			t.Errorf("with the sun at %s the level is %g, want about %g", sun, got, 255*formula.SRGB(want))
		}
	}
}

func TestAModelThatCannotBeDrawnSaysWhy(t *testing.T) {
	b := bakeGame(t, "", `def.object.a = { model = "red.glb" }`)
	if err := os.Remove(filepath.Join(b.options.Game, "red.glb")); err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"id=object.a" + headOn: "not found",
		"id=object.b" + headOn: "no such billboard",
		"id=object.a":          "must be numbers",
		"id=object.a&yaw=inf&pitch=0&sunYaw=0&sunPitch=0":            "must be numbers",
		"id=object.a&yaw=0&pitch=0&sunYaw=0&sunPitch=0&distance=nan": "distance must be",
	} {
		if got := modelOf(t, b, query).Failure; !strings.Contains(got, want) {
			t.Errorf("%s gives %q", query, got)
		}
	}
}
