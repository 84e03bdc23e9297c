package glb_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// busyImport has every kind of value that the editor writes, and skips the node "it's".
const busyImport = `[remap]

importer="scene"
metadata={
"sizes": Array[Vector2i]([Vector2i(4, 4)])
}

[deps]

dest_files=["res://a]b.scn", "c"]

[params]

; nodes/root_scale=100
nodes/root_name="two
lines"
nodes/root_script=null
nodes/root_scale=2.0
import_script/path=""
materials/extract=0
_subresources={
"nodes": {
"PATH:it\'s": {
"import/skip_import": true,
"physics/physics_material_override": Resource("uid://a", "res://(.tres"),
&"primitive/size": Vector3(2, 2e-05, inf)
},
"PATH:tree": {
"import/skip_import": false,
"node/script": Object(GDScript,"resource_name":"","data":{
"a": [1]
})
}
}
}
gltf/embedded_image_handling=1
`

func withImport(text string) files {
	return files{"m.glb": gltftest.GLB(cardAt(0, "tree"), cardAt(0, "it's")), "m.glb.import": []byte(text)}
}

func TestAnImportFileIsReadHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{busyImport, "\xef\xbb\xbf" + strings.ReplaceAll(busyImport, "\n", "\r\n")} {
		model := load(t, withImport(text), "m.glb", true)
		wantWarning(t, model, "")
		if len(model.Roots) != 1 || model.Roots[0].Name != "tree" || model.Roots[0].Transform != mgl64.Scale3D(2, 2, 2) {
			t.Errorf("got %d roots, the first %+v", len(model.Roots), model.Roots[0])
		}
	}
}

func TestAFileThatTheEditorKeepsIsLoadedAsAtRunTime(t *testing.T) {
	kept := files{"m.glb": gltftest.GLB(cardAt(0, "a-noimp")), "m.glb.import": []byte("[remap]\nimporter=\"keep\"\n")}
	if roots := load(t, kept, "m.glb", true).Roots; len(roots) != 1 {
		t.Errorf("got %d roots", len(roots))
	}
}

func TestOnlyTheNodeThatIsImportedWithoutAShadowCastsNone(t *testing.T) {
	roots := load(t, withImport(`[params]
_subresources={"nodes": {"PATH:tree": {"mesh_instance/cast_shadow": 0}, "PATH:it's": {"mesh_instance/cast_shadow": 1}}}`), "m.glb", true).Roots
	if off, on := roots[0].Mesh[0].Material, roots[1].Mesh[0].Material; !off.NoShadow || on.NoShadow {
		t.Errorf("got %+v and %+v", off, on)
	}
}

func TestSettingsThatWeDoNotApplyGetAWarning(t *testing.T) {
	for params, says := range map[string]string{
		`import_script/path="res://fix.gd"`:                                      "res://fix.gd",
		`_subresources={"materials": {"bark": {"use_external/enabled": true}}}`:  `use_external/enabled of "bark"`,
		`_subresources={"materials": {"bark": {"use_external/enabled": false}}}`: "",
		`_subresources={"nodes": {"PATH:tree": {"generate/navmesh": 2}}}`:        `generate/navmesh of "tree"`,
		`_subresources={"nodes": {"PATH:gone": {"import/skip_import": true}}}`:   `"gone"`,
	} {
		wantWarning(t, load(t, withImport("[params]\n"+params), "m.glb", true), says)
	}
}

func TestADamagedImportFileIsNamedWithItsLine(t *testing.T) {
	for _, params := range []string{
		"<<<<<<< HEAD\na=1", "nodes/root_scale=nan", "nodes/root_scale=big", `a="`, "a={", "a=[", "a=" + strings.Repeat(`{"a":`, 100),
	} {
		wantError[glb.FormatError](t, withImport("[params]\n"+params), `"m.glb.import" is damaged: line 2`)
	}
}
