package project

import (
	"encoding/binary"
	"math"
	"regexp"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// uid is the number by which Godot knows a file wherever it is moved. Several texts can spell one.
type uid uint64

const (
	// UIDScheme starts the text of a uid.
	UIDScheme = "uid://"
	resScheme = "res://"
	// headerBytes reaches past the uid of any file that the editor wrote, with room for comments.
	headerBytes = 8 << 10
	// maxUIDCacheBytes is enough for half a million files.
	maxUIDCacheBytes = 64 << 20
)

// parseUID reads the digits after the scheme. The engine's base is 34, with "a" for 0 and "0" for 25.
func parseUID(digits string) (id uid, ok bool) {
	const base, firstDigit = 34, 25
	for _, c := range digits {
		switch {
		case 'a' <= c && c <= 'z':
			id = id*base + uid(c-'a')
		case '0' <= c && c <= '9':
			id = id*base + uid(c-'0') + firstDigit
		default:
			return 0, false
		}
	}
	return id & math.MaxInt64, digits != ""
}

// FileOf gives the path of the file that a "uid://..." names. In an exported game the file may be absent.
func (p *Project) FileOf(text string) (file string, found bool) {
	id, ok := parseUID(strings.TrimPrefix(text, UIDScheme))
	if !ok {
		return "", false
	}
	// The editor's list saves the search, but is out of date after a file was moved behind its back.
	listed, isListed := p.cached()[id]
	stated, states := p.uidOf(listed)
	if isListed && states && stated == id && p.has(listed) {
		return listed, true
	}
	if file, found := p.stated()[id]; found {
		return file, true
	}
	// Only the list knows a binary resource, and a scene in an exported game.
	return listed, isListed && !states
}

// readUIDCache reads the editor's list, which exports have too: a count, then each uid with its path.
func (p *Project) readUIDCache() map[uid]string {
	const countBytes, entryBytes = 4, 12
	data := p.start(".godot/uid_cache.bin", maxUIDCacheBytes)
	if data == nil {
		data = p.start("godot/uid_cache.bin", maxUIDCacheBytes) // A project may choose not to hide the folder.
	}
	files := map[uid]string{}
	for data = data[min(countBytes, len(data)):]; len(data) >= entryBytes; {
		id, length := uid(binary.LittleEndian.Uint64(data)), binary.LittleEndian.Uint32(data[8:])
		if data = data[entryBytes:]; uint64(length) > uint64(len(data)) {
			break
		}
		if file, ok := resPath(string(data[:length])); ok {
			files[id] = file
		}
		data = data[length:]
	}
	return files
}

func resPath(name string) (file string, ok bool) {
	name, isRes := strings.CutPrefix(strings.ToValidUTF8(name, "_"), resScheme)
	file, inside := gamefs.Clean(name)
	return file, isRes && inside
}

// findUIDs asks every file. Of two with one uid the first wins, unless only its .import file is left.
func (p *Project) findUIDs() map[uid]string {
	files := map[uid]string{}
	for _, file := range p.files() {
		if kind := extension(file); kind == ".import" {
			file = file[:len(file)-len(kind)]
		} else if kind != ".tscn" && kind != ".tres" {
			continue
		}
		if id, ok := p.uidOf(file); ok && (files[id] == "" || !p.has(files[id]) && p.has(file)) {
			files[id] = file
		}
	}
	return files
}

var statedUID = regexp.MustCompile(`(?:^|[\r\n])[ \t]*(?:\[gd_(?:scene|resource)[^\]]*\s)?uid\s*=\s*"uid://(\w+)"`)

// uidOf reads a file's uid from its first line if it is a resource in text, or else from its .import file.
func (p *Project) uidOf(file string) (id uid, ok bool) {
	if kind := extension(file); kind != ".tscn" && kind != ".tres" {
		file += ".import"
	}
	match := statedUID.FindStringSubmatch(p.text(file, headerBytes))
	if match == nil {
		return 0, false
	}
	return parseUID(match[1])
}
