package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// manyMods times a player's start with nothing to do, with some mods and with ten times as many.
func (b *bench) manyMods() error {
	const factor, growthGoal, hashingGoal = 10, 11, 2
	g := b.emptyGame("modded")
	if err := writeFile(filepath.Join(g.folder, "defs", "objects.lua"), nil); err != nil {
		return err
	}
	flags, err := b.writeMods(filepath.Join(g.folder, "mods"), factor*b.mods)
	if err != nil {
		return err
	}
	var jobs []job
	for _, count := range []int{b.mods, factor * b.mods} {
		g.cache = filepath.Join(b.work, fmt.Sprint("mods", count, ".cache"))
		j := b.bake(g, flags[:count]...)
		if _, err := b.runOnce(j); err != nil {
			return err
		}
		j.says = fmt.Sprintf("\n0 baked, %d kept", count*modelsInAMod)
		jobs = append(jobs, j)
	}
	costs, err := b.measure(append(jobs, job{command: []string{b.program("probe"), "hash", g.folder}})...)
	if err != nil {
		return err
	}
	what := fmt.Sprintf("%d mods of %d models: nothing changed", factor*b.mods, modelsInAMod)
	b.ratioRow(what, costs[1], fmt.Sprintf("%d mods", b.mods), costs[0], growthGoal)
	b.ratioRow(what, costs[1], "reading and hashing their files", costs[2], hashingGoal)
	return os.RemoveAll(g.folder)
}

const modelsInAMod = 10

// writeMods deals out the .glb models, which need no other files, and returns a flag for each mod. Every
// copy has other bytes.
func (b *bench) writeMods(folder string, count int) (flags []string, err error) {
	models := slices.DeleteFunc(slices.Clone(b.base.models), func(name string) bool { return !strings.EqualFold(path.Ext(name), ".glb") })
	if len(models) == 0 {
		return nil, errors.New("it needs a .glb file")
	}
	for mod := range count {
		own, lua := filepath.Join(folder, fmt.Sprint("mod", mod)), []byte{}
		for i := range modelsInAMod {
			// A prime stride gives the first mods as fair a sample as all of them have.
			const stride = 7919
			number, name := mod*modelsInAMod+i, fmt.Sprintf("models/%d.glb", i)
			data, err := os.ReadFile(filepath.Join(b.base.folder, models[number*stride%len(models)]))
			if err == nil {
				data, err = marked(name, data, number)
			}
			if err == nil {
				err = writeFile(filepath.Join(own, name), data)
			}
			if err != nil {
				return nil, err
			}
			lua = fmt.Appendf(lua, "def.object.object%d = { model = %q, billboard = { size = %d } }\n", number, name, spriteSize)
		}
		if err := writeFile(filepath.Join(own, "defs", "objects.lua"), lua); err != nil {
			return nil, err
		}
		flags = append(flags, "--mod="+own)
	}
	return flags, nil
}
