//go:build integration

package pixels

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

const printSums = `extends SceneTree
func _initialize() -> void:
	for file: String in OS.get_cmdline_user_args():
		var md5: HashingContext = HashingContext.new()
		md5.start(HashingContext.HASH_MD5)
		md5.update(Image.load_from_file(file).get_data())
		print('"%s": "%s",' % [file.get_file(), md5.finish().hex_encode()])
	quit()
`

func TestTheEngineStillGivesTheseSums(t *testing.T) {
	project, files := godottest.Project{Dir: t.TempDir()}, decodingSpecimens()
	var paths []string
	for name := range files {
		paths = append(paths, filepath.Join(project.Dir, name))
	}
	files["project.godot"], files["sums.gd"] = nil, []byte(printSums)
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(project.Dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output := project.Script(t, godottest.Headless, "sums.gd", paths...)
	for name := range decodingSpecimens() {
		if !strings.Contains(output, `"`+name+`": "`+engineSums()[name]+`"`) {
			t.Fatalf("%s has another sum:\n%s", name, output)
		}
	}
}
