// Package snapshot reads the GLB that the Godot addon writes of a scene: its bytes go in, and out come
// the model and the record of the files that it came from. The writer is the addon's take.gd.
package snapshot

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
)

// Revision is raised, here and in record.gd, when the same files give another snapshot.
const Revision = 2

const (
	// jsonLengthAt and jsonAt are offsets in a GLB.
	jsonLengthAt, jsonAt = 12, 20
	// settings stand in for a .import file. All that the importer does has been done to a snapshot, so a
	// name such as "bark-alpha" means nothing, and its images are drawn as they are.
	settings = "[params]\nnodes/use_name_suffixes=false\ngltf/embedded_image_handling=3\n"
)

var errDamaged = errors.New("it is damaged")

// Record is what a snapshot says of itself.
type Record struct {
	Revision int
	// Scene is the res:// path that it was taken of.
	Scene   string
	Sources []Source
	// Warnings name what could not be captured.
	Warnings []string
	// Error says why the scene gives no model. The snapshot then has only this record.
	Error string
}

// ParseRecord finds the record in a snapshot's bytes.
func ParseRecord(file []byte) (Record, error) {
	if len(file) < jsonAt || !bytes.HasPrefix(file, []byte("glTF")) {
		return Record{}, errDamaged
	}
	total, length := int64(binary.LittleEndian.Uint32(file[8:])), int64(binary.LittleEndian.Uint32(file[jsonLengthAt:]))
	if total != int64(len(file)) || jsonAt+length > total {
		return Record{}, errDamaged
	}
	var document struct {
		Asset struct{ Extras struct{ Snapshot Record } }
	}
	if json.Unmarshal(file[jsonAt:jsonAt+length], &document) != nil || len(document.Asset.Extras.Snapshot.Sources) == 0 {
		return Record{}, errDamaged
	}
	return document.Asset.Extras.Snapshot, nil
}

// Load is like glb.Load. It reads no other file, and the model has the record's warnings.
func Load(files fs.FS, path string, options glb.Options) (*glb.Model, error) {
	file, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	record, err := ParseRecord(file)
	if err != nil {
		return nil, errors.New("its snapshot is damaged")
	}
	if record.Error != "" {
		return nil, errors.New(record.Error)
	}
	model, err := glb.Load(fstest.MapFS{path: {Data: file}, path + ".import": {Data: []byte(settings)}}, path, options)
	if err != nil {
		return nil, err
	}
	model.Warnings = append(record.Warnings, model.Warnings...)
	return model, nil
}
