package defs_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// FuzzDefinitions runs its input as the settings and as a mod.
func FuzzDefinitions(f *testing.F) {
	f.Add(`return { defs = { "defs", "**/[a-c]*.lua" }, light = { sun = "#f80", sky = { 1, 2, 3 } }, videoMemory = "4 MiB" }`)
	f.Add(`def.object.b = { model = "a\b.glb", billboard = { size = "64", views = 4, top = true }, icon = { rotation = { x = 1 } } }`)
	f.Add(`def.object.a.onBake = function(s) for o in s:objects() do o.transform.scale = { 1, 2, 3 }; pcall(o.remove, o) end end`)
	f.Add(`def.object.a.onBake = function(s) for m in s:materials() do m.color, m.texture, m.cutoff = "#f80", "uid://b", m.color.a end end`)
	f.Add(`def.item[1] = setmetatable({ billboard = true }, { __index = function(_, k) return require(k) end })`)
	f.Add("\xff\xfex\x00=\x001\x00")
	scripts, _ := filepath.Glob("../interpreter/testdata/scripts/*.lua")
	for _, name := range scripts {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		// Endless loops would take the fuzzer's time. One that the context cannot stop shows as a hang.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		const game = `function show() end; fails = pcall; def.object.a = { model = "m.glb" }`
		if result, err := defs.Load(ctx, input(script(game), script(source))); err == nil {
			checkResult(ctx, t, source, result)
		} else if ctx.Err() == nil {
			t.Errorf("a mod failed the run: %v", err)
		}
		_, err := defs.Load(ctx, input(folder{"bakeatlas.lua": source, "defs/a.lua": game}))
		if fault, ok := errors.AsType[*defs.Error](err); ok {
			equal(t, fault.Message.Level, diag.Error)
			noInternalError(t, source, fault.Error())
		} else if err != nil && ctx.Err() == nil {
			t.Error(err)
		}
	})
}

func checkResult(ctx context.Context, t *testing.T, source string, result *defs.Result) {
	noInternalError(t, source, lines(result.Messages))
	for _, d := range result.Definitions {
		if !utf8.ValidString(d.Name) || !d.Failed && d.Mode != defs.None && !fs.ValidPath(d.Billboard.Model.Path) {
			t.Errorf("unsound definition %+v", d)
		}
		edits, messages, err := result.RunHook(ctx, d.Name, defs.NewStage(tower()))
		if err != nil && ctx.Err() == nil {
			t.Error(err)
		}
		if _, err := json.Marshal(edits); err != nil {
			t.Error(err)
		}
		noInternalError(t, source, lines(messages))
	}
}

func noInternalError(t *testing.T, source, messages string) {
	if strings.Contains(messages, "internal error") && !strings.Contains(source, "internal error") {
		t.Error(messages)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{1870, 20_000} {
		var source strings.Builder
		for i := range count {
			fmt.Fprintf(&source, "def.object[ [[tree%d.glb]] ] = { model = [[res://models/tree%[1]d.glb]], billboard = { size = 128 } }\n", i)
		}
		in := input(script(source.String()))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				equal(b, len(loadInput(b, in).Definitions), count)
			}
		})
	}
}
