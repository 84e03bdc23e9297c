package bake

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/stage"
)

// definition is one of Lua's, on its way to the cache.
type definition struct {
	*defs.Definition
	// billboard and icon are nil if they are not asked for.
	billboard, icon *picture
	// hookFailed is known before anything is drawn, and then nothing is. failed is known at the end.
	hookFailed, failed bool
}

func (d *definition) pictures() []*picture {
	return slices.DeleteFunc([]*picture{d.billboard, d.icon}, func(p *picture) bool { return p == nil })
}

func (d *definition) record(focalLength float64) definitionRecord {
	record := definitionRecord{Name: d.Name, Failed: d.failed, Billboard: d.billboard.record(), Icon: d.icon.record()}
	if d.NoBillboard != "" && !d.failed {
		record.Decision = noBillboard + d.NoBillboard
	}
	if d.billboard != nil && !d.failed {
		record.Decision = d.billboard.decision
		if d.billboard.key != "" {
			record.Reach = d.MaxScale * focalLength
		}
	}
	return record
}

// picture is a billboard or an icon that a definition asks for.
type picture struct {
	definition *definition
	// field is the model as the definition names it.
	field defs.Model
	model *model
	edits []stage.Edit
	// asked has no Size if that is automatic.
	asked recipe

	// The rest is set once the model's box is known. key stays empty if nothing is to be drawn.
	recipe   recipe
	decision string
	key      string
	// unmet says that the picture needs its model, and in the end that it could not have it.
	unmet bool
}

func (p *picture) record() pictureRecord {
	if p == nil {
		return pictureRecord{}
	}
	return pictureRecord{Model: p.model.name, Recipe: p.recipe, Key: p.key}
}

func billboardRecipe(b defs.Billboard) recipe {
	r := recipe{
		Size: b.Size, Yaw: b.Yaw, AutoYaw: b.AutoYaw, Pitch: b.Pitch, Brightness: b.Brightness,
		Count: b.Count, Top: b.Top, Grid: b.Grid, Relit: b.Relit,
	}
	if b.Views != defs.Single {
		r.Views = b.Views
	}
	return r
}

func iconRecipe(icon *defs.Icon) recipe {
	return recipe{Icon: true, Size: icon.Size, Brightness: icon.Brightness, Rotation: icon.Rotation}
}

// gatherModels groups the pictures by their model, however each definition spells its path.
func (r *run) gatherModels() {
	byName := map[string]*model{}
	spell := r.speller()
	add := func(d *definition, field defs.Model, asked recipe) *picture {
		name := spell(field.String())
		m := byName[name]
		if m == nil {
			m = &model{name: name}
			byName[name] = m
		}
		p := &picture{definition: d, field: field, model: m, asked: asked}
		m.pictures = append(m.pictures, p)
		m.hooked = m.hooked || d.HasHook
		return p
	}
	for i := range r.lua.Definitions {
		d := &definition{Definition: &r.lua.Definitions[i], failed: r.lua.Definitions[i].Failed}
		if !d.failed && d.Mode != defs.None {
			d.billboard = add(d, d.Billboard.Model, billboardRecipe(d.Billboard))
		}
		if !d.failed && d.Icon != nil {
			d.icon = add(d, d.Model, iconRecipe(d.Icon))
		}
		r.definitions = append(r.definitions, d)
	}
	r.models = slices.SortedFunc(maps.Values(byName), func(a, b *model) int { return cmp.Compare(a.name, b.name) })
}

// speller returns a function that gives a model's own spelling: the disk's, or for a model that is
// not shipped, the base's.
func (r *run) speller() func(typed string) string {
	caser := cases.Fold()
	fold := func(name string) string { return norm.NFC.String(caser.String(name)) }
	inBase := make(map[string]string, len(r.base.Models))
	for _, record := range r.base.Models {
		inBase[fold(record.name())] = record.name()
	}
	return func(typed string) string {
		name := r.files.canonical(typed)
		if len(inBase) > 0 && r.base.models[name] == nil && r.files.size(name) == 0 {
			name = cmp.Or(inBase[fold(name)], name)
		}
		return name
	}
}
