package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/bakeatlas/bakeatlas/glb"
)

func (b *bench) againstEngine() error {
	const loadGoal, bakeGoal = 0.3, 0.1
	if b.engine == "" {
		b.row("cold bake", "", "Godot: not run without -engine", "", "")
		return nil
	}
	costs, err := b.measure(b.cold(b.base), job{command: []string{b.engine, b.models, "load-only"}},
		job{command: []string{b.engine, b.models, filepath.Join(b.work, "engine.png"), strconv.Itoa(spriteSize)}})
	if err != nil {
		return err
	}
	b.ratioRow("cold bake", costs[0], "Godot loading the models", costs[1], loadGoal)
	b.ratioRow("cold bake", costs[0], "Godot baking them", costs[2], bakeGoal)
	return nil
}

func (b *bench) twoJobs() error {
	const goal = 0.6
	return b.compare("cold bake, --jobs 2", b.cold(b.base, "--jobs", "2"), "--jobs 1", b.cold(b.base, "--jobs", "1"), goal)
}

func (b *bench) againstFauxgl() error {
	return b.compare("cold bake", b.cold(b.base), "--renderer fauxgl", b.cold(b.base, "--renderer", "fauxgl"), noGoal)
}

func (b *bench) againstTextures() error {
	folder := filepath.Join(b.work, "textures")
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for _, name := range b.base.models {
		model, err := glb.Load(os.DirFS(b.base.folder), name, glb.Options{})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := saveTextures(folder, model.Roots); err != nil {
			return err
		}
	}
	return b.compare("cold bake", b.cold(b.base),
		"Go's library decoding the textures", job{command: []string{b.program("probe"), "decode", folder}}, noGoal)
}

// saveTextures names each image by its content, so that one that models share is decoded once.
func saveTextures(folder string, nodes []*glb.Node) error {
	for _, node := range nodes {
		for _, primitive := range node.Mesh {
			m := primitive.Material
			for _, texture := range []*glb.Texture{m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.OcclusionTexture, m.EmissionTexture} {
				if texture == nil {
					continue
				}
				if err := writeFile(filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256(texture.Image.Data))), texture.Image.Data); err != nil {
					return err
				}
			}
		}
		if err := saveTextures(folder, node.Children); err != nil {
			return err
		}
	}
	return nil
}
