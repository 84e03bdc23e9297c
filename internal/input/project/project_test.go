package project

import (
	"encoding/binary"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"
)

func projectOf(files map[string]string) *Project {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return New(fsys)
}

func importFile(id string) string {
	return "[remap]\n\nimporter=\"scene\"\nuid=\"uid://" + id + "\"\n\n[params]\n"
}

// uidCache lists the files under the uids "b", "c" and so on.
func uidCache(files ...string) string {
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(files)))
	for i, file := range files {
		data = binary.LittleEndian.AppendUint64(data, uint64(i+1))
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(file))), file...)
	}
	return string(data)
}

func TestTheLongestUIDIsTheGreatestNumber(t *testing.T) {
	if id, ok := parseUID("d4n4ub6itg400"); !ok || id != math.MaxInt64 {
		t.Errorf("got %x", id)
	}
}

func TestAUIDFindsItsFile(t *testing.T) {
	type files = map[string]string
	const list = ".godot/uid_cache.bin"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a model":           {files{"a/m.glb": "", "a/m.glb.import": importFile("b"), "n.glb.import": importFile("c")}, "a/m.glb"},
		"saved by Notepad":  {files{"m.glb.import": "\xef\xbb\xbf" + strings.ReplaceAll(importFile("b"), "\n", "\r\n")}, "m.glb"},
		"commented out":     {files{"m.glb.import": "[remap]\n# uid=\"uid://b\"\nuid=\"uid://c\""}, ""},
		"a scene":           {files{"s.tscn": `[gd_scene load_steps=2 format=3 uid="uid://b"]`}, "s.tscn"},
		"a mesh":            {files{"s.tres": `[gd_resource type="BoxMesh" format=3 uid="uid://b"]`}, "s.tres"},
		"only used":         {files{"s.tscn": "[gd_scene format=3]\n[ext_resource uid=\"uid://b\" path=\"res://m.glb\"]"}, ""},
		"a binary scene":    {files{"s.scn": "RSCC", list: uidCache("res://s.scn")}, "s.scn"},
		"an exported scene": {files{"s.tscn.remap": "", "godot/uid_cache.bin": uidCache("res://s.tscn")}, "s.tscn"},
		"moved":             {files{"new.glb": "", "new.glb.import": importFile("b"), list: uidCache("res://old.glb")}, "new.glb"},
		"replaced":          {files{"m.glb": "", "m.glb.import": importFile("c"), list: uidCache("res://m.glb")}, ""},
		"copied":            {files{"a.glb": "", "a.glb.import": importFile("b"), "m.glb": "", "m.glb.import": importFile("b"), list: uidCache("res://m.glb")}, "m.glb"},
		"left behind":       {files{"a.glb.import": importFile("b"), "m.glb": "", "m.glb.import": importFile("b")}, "m.glb"},
		"out of sight":      {files{"a/.gdignore": "", "a/m.glb.import": importFile("b"), ".old/m.glb.import": importFile("b")}, ""},
		"out of the game":   {files{list: uidCache("res://../m.scn")}, ""},
	} {
		if file, found := projectOf(c.files).FileOf("uid://b"); found != (c.want != "") || found && file != c.want {
			t.Errorf("%s: got %q, %v", name, file, found)
		}
	}
}

func uses(attributes string) string {
	return `[ext_resource type="PackedScene" ` + attributes + ` id="1"]` + "\n"
}

func TestTheSceneThatDressesAModelIsPreferred(t *testing.T) {
	const material = `[sub_resource type="ShaderMaterial" id="2"]`
	oak, rock := uses(`path="res://Trees/oak.glb"`), uses(`uid="uid://b" path="res://old/rock.glb"`)
	p := projectOf(map[string]string{
		"trees/oak.glb": "", "trees/pine.glb": "", "rock.glb": "", "rock.glb.import": importFile("b"),
		"bare.tscn": oak, "level.tscn": oak + rock + material, "trees/oak.tscn": oak + material, "trees/pine.tscn": uses(`path="pine.glb"`),
	})
	for model, want := range map[string]string{"trees/oak.glb": "trees/oak.tscn", "rock.glb": "level.tscn", "trees/pine.glb": "trees/pine.tscn", "oak.glb": ""} {
		if got, _ := p.SceneUsing(model); got != want {
			t.Errorf("%s: got %q, want %q", model, got, want)
		}
	}
}

func FuzzProject(f *testing.F) {
	f.Add(uidCache("res://m.glb", "res://s.scn"), importFile("b"), `[gd_scene uid="uid://c"]`+uses(`uid="uid://b" path="../m.glb"`))
	f.Fuzz(func(t *testing.T, list, settings, scene string) {
		p := projectOf(map[string]string{".godot/uid_cache.bin": list, "m.glb": "", "m.glb.import": settings, "a/s.tscn": scene})
		for _, id := range []string{"uid://b", "uid://c"} {
			if file, found := p.FileOf(id); found && !fs.ValidPath(file) {
				t.Errorf("%s is %q", id, file)
			}
		}
		if file, found := p.SceneUsing("m.glb"); found && file != "a/s.tscn" {
			t.Errorf("the scene is %q", file)
		}
	})
}
