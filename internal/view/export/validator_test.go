//go:build integration

package export_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

const validate = `
const validator = require("gltf-validator"), fs = require("fs");
Promise.all(process.argv.slice(1).map(file => validator.validateBytes(new Uint8Array(fs.readFileSync(file)))))
  .then(reports => console.log(JSON.stringify(reports.map(report => report.issues))));`

func TestCardsPassKhronossValidator(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(exportCards(t), "*.glb"))
	spritetest.Check(t, err)
	node := exec.CommandContext(t.Context(), "node", append([]string{"-e", validate}, files...)...)
	node.Env, node.Stderr = append(os.Environ(), "NODE_PATH="+os.Getenv("GLTF_VALIDATOR")), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("this needs node, and $GLTF_VALIDATOR to name a node_modules folder with gltf-validator: %v", err)
	}
	var reports []struct {
		NumErrors, NumWarnings int
		Messages               json.RawMessage
	}
	spritetest.Check(t, json.Unmarshal(output, &reports))
	if len(reports) != 6 {
		t.Fatalf("%d files were validated", len(reports))
	}
	for i, report := range reports {
		if report.NumErrors+report.NumWarnings > 0 {
			t.Errorf("%s: %s", filepath.Base(files[i]), report.Messages)
		}
	}
}
