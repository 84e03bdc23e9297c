package main

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestTheGameCanBeCopiedAgainAndLeavesOtherFiles(t *testing.T) {
	project := t.TempDir()
	for _, game := range []fstest.MapFS{
		{"models/aspen/aspen.tscn": {Data: []byte("old")}, "models/own.glb": {}},
		{"models/aspen/aspen.tscn": {Data: []byte("new")}},
	} {
		if err := copyGame(game, project); err != nil {
			t.Fatal(err)
		}
	}
	scene, _ := os.ReadFile(project + "/models/aspen/aspen.tscn")
	if _, err := os.Stat(project + "/models/own.glb"); err != nil || string(scene) != "new" {
		t.Errorf("the scene holds %q, and the other file gives %v", scene, err)
	}
}
