package preview

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// markup would add an element to a page that took it for HTML.
const markup = `</script><!--<img id=injected>`

// testModels has a grey card, a red one that is 2 by 3 metres with its pivot half a metre from the left,
// one that is too small for a billboard, and a cube that is red on +Z, green on +X and blue on top.
func testModels() map[string][]byte {
	glowing := func(r, g, b float64) gltftest.Material {
		return gltftest.Material{Color: gltftest.RGB(r, g, b), Unlit: true, DoubleSided: true}
	}
	return map[string][]byte{
		"grey.glb":  gltftest.GLB(gltftest.Part("card", gltftest.Quad(-1, 0, 1, 2, gltftest.Material{Color: gltftest.RGB(0.5, 0.5, 0.5)}))),
		"red.glb":   gltftest.GLB(gltftest.Part("card", gltftest.Quad(-0.5, 0, 1.5, 3, glowing(1, 0, 0)))),
		"small.glb": gltftest.GLB(gltftest.Part("card", gltftest.Quad(0, 0, 0.5, 0.5, glowing(1, 0, 0)))),
		"cube.glb": gltftest.GLB(gltftest.Part("cube",
			gltftest.Box([3]float32{-1, 0, 0.99}, [3]float32{1, 2, 1}, glowing(1, 0, 0)),
			gltftest.Box([3]float32{0.99, 0, -1}, [3]float32{1, 2, 1}, glowing(0, 1, 0)),
			gltftest.Box([3]float32{-1, 1.99, -1}, [3]float32{1, 2, 1}, glowing(0, 0, 1)))),
	}
}

// baked is a cache with the options of its bake.
type baked struct {
	*cache.Cache
	options bake.Options
	updated []string
}

func (b baked) showOn(live *Live, messages ...cache.Message) {
	live.Show(b.Cache, b.options, b.updated, messages)
}

// bakeGame bakes definitions and settings, both in Lua, with testModels.
func bakeGame(t *testing.T, settings, definitions string) baked {
	t.Helper()
	files := testModels()
	files["bakeatlas.lua"] = []byte(`return { defs = { "objects.lua" }, ` + settings + "}")
	files["objects.lua"] = []byte(definitions)
	return bakeOptions(t, bake.Options{Game: folderOf(t, files)})
}

func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func bakeOptions(t *testing.T, options bake.Options) baked {
	t.Helper()
	if options.Cache == "" {
		options.Cache = filepath.Join(t.TempDir(), "test.cache")
	}
	result, err := bake.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	c, err := cache.Open(options.Cache)
	if err != nil {
		t.Fatal(err)
	}
	return baked{c, options, result.Updated}
}

// save gives the game of bakeGame other definitions, and bakes its cache again.
func (b baked) save(t *testing.T, definitions string) baked {
	t.Helper()
	if err := os.WriteFile(filepath.Join(b.options.Game, "objects.lua"), []byte(definitions), 0o666); err != nil {
		t.Fatal(err)
	}
	return bakeOptions(t, b.options)
}

func htmlOf(t *testing.T, c baked, title string) []byte {
	t.Helper()
	var html bytes.Buffer
	if err := Write(&html, c.Cache, title); err != nil {
		t.Fatal(err)
	}
	return html.Bytes()
}

func TestTheFileHoldsEveryLevelOfEveryMapAsTheCacheDecodesIt(t *testing.T) {
	for _, compress := range []string{"none", "bc3"} {
		c := bakeGame(t, `compress = "`+compress+`"`, `def.object.cube = { model = "cube.glb", billboard = { size = 16, shading = "relit" } }`)
		html := htmlOf(t, c, "test")
		scriptText := func(id string) []byte {
			found := regexp.MustCompile(`id="` + id + `">([^<]*)</script>`).FindSubmatch(html)
			if found == nil {
				t.Fatalf("the file has no %s", id)
			}
			return found[1]
		}
		var s state
		if err := json.Unmarshal(scriptText("state"), &s); err != nil {
			t.Fatal(err)
		}
		for name := range c.Manifest.Pages[0].Maps {
			for level := range c.Manifest.Pages[0].Levels {
				file, _ := base64.StdEncoding.AppendDecode(nil, scriptText("picture-"+s.Content.Pages[0].Pictures[name][level]))
				got, err := pixels.Decode(file)
				want, wantErr := c.Image(0, name, level)
				if err != nil || wantErr != nil || !bytes.Equal(got.Pix, want.Pix) {
					t.Errorf("%s: level %d of %s differs from the cache's (%v, %v)", compress, level, name, err, wantErr)
				}
			}
		}
	}
}

func TestNamesAndMessagesCannotEndTheirElement(t *testing.T) {
	c := bakeGame(t, "", `def.object["`+markup+`"] = { model = "red.glb" }; def.object.lost = { model = "`+markup+`" }`)
	html := string(htmlOf(t, c, markup))
	if strings.Contains(html, "<img") || strings.Contains(html, "<!--") || strings.Count(html, "id=injected") < 3 {
		t.Error("the title, the id and the message are not all there as escaped text")
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAFailedWriteIsReported(t *testing.T) {
	if err := Write(brokenWriter{}, bakeGame(t, "", `def.object.a = { model = "red.glb" }`).Cache, ""); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestLiveSendsEachBakeAndKeepsTheSpritesThroughAFailure(t *testing.T) {
	live := NewLive("test")
	server := httptest.NewServer(live)
	defer server.Close()
	response, err := server.Client().Get(server.URL + "/events")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	next := func() (s state) {
		for lines.Scan() {
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && json.Unmarshal(data, &s) == nil {
				return s
			}
		}
		t.Fatal("the events ended: ", lines.Err())
		return s
	}

	if s := next(); s.Content != nil || s.Title != "test" {
		t.Errorf("before the first bake: %+v", s)
	}
	c := bakeGame(t, "", `def.object.a = { model = "red.glb" }`)
	c.showOn(live)
	key := next().Content.Pages[0].Pictures["color"][0]
	live.Fail(errors.New("line 1\n\nline 3"), []cache.Message{{Text: "why"}})
	if s := next(); s.Failure != "line 1\n\nline 3" || len(s.Messages) != 1 || s.Content.Sprites[0].ID != "object.a" {
		t.Errorf("after a failure: %+v", s)
	}
	c.showOn(live)
	if s := next(); s.Failure != "" || len(s.Messages) != 0 {
		t.Errorf("after the repair: %+v", s)
	}

	for request, want := range map[[2]string]int{
		{http.MethodGet, "/"}:                      http.StatusOK,
		{http.MethodGet, "/picture/" + key}:        http.StatusOK,
		{http.MethodGet, "/picture/manifest.json"}: http.StatusNotFound,
		{http.MethodGet, "/web/body.html"}:         http.StatusNotFound,
		{http.MethodPost, "/"}:                     http.StatusMethodNotAllowed,
	} {
		recorder := httptest.NewRecorder()
		live.ServeHTTP(recorder, httptest.NewRequest(request[0], request[1], nil))
		if recorder.Code != want {
			t.Errorf("%s gives %d, want %d", request, recorder.Code, want)
		}
	}
}
