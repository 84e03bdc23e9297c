package defs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// heavyBytes is what a mod must allocate for the common limits to be checked right after it. Checking
// takes time by all that is loaded, which hundreds of small mods must not each pay.
const heavyBytes = 16 << 20

// faults say why mods are left out, by their index among the roots.
type faults map[int]*Error

// loadMods runs the mods, and adds to ld.leftOut those that fail and can be undone. It stops with the
// culprits when the only way to take back what they did is to start again without them.
func (ld *loader) loadMods(ctx context.Context) (culprits faults, err error) {
	for owner := game + 1; owner < len(ld.roots); owner++ {
		if ld.leftOut[owner] != nil {
			continue
		}
		ld.loading = owner
		messages := len(ld.messages)
		isHeavy, err := ld.loadMod(ctx, owner)
		fault, failed := errors.AsType[*Error](err)
		switch {
		case err != nil && !failed:
			return nil, err
		case failed && fault.memory:
			return ld.blameForMemory(owner, fault), nil
		case failed && (ld.reached[owner] || !ld.state.Undo()):
			return faults{owner: fault}, nil
		case failed:
			ld.leftOut[owner], ld.messages, ld.held[owner] = fault, ld.messages[:messages], 0
		case isHeavy:
			if culprits := ld.blameForDefinitions(); len(culprits) > 0 {
				return culprits, nil
			}
		}
		ld.state.Commit()
	}
	if len(ld.roots) == 1 {
		return nil, nil
	}
	return ld.blameForDefinitions(), nil
}

func (ld *loader) loadMod(ctx context.Context, owner int) (isHeavy bool, err error) {
	if err := ld.run(ctx, owner, func(*lua.LState) { ld.state.Checkpoint() }); err != nil {
		return false, err
	}
	files, err := ld.definitionFiles(owner)
	if err != nil {
		return false, err
	}
	allocated, held := ld.state.Memory()
	err = ld.loadFiles(ctx, owner, files)
	if now, _ := ld.state.Memory(); err == nil && now-allocated >= heavyBytes {
		isHeavy, err = true, ld.run(ctx, owner, func(*lua.LState) { ld.state.LeaveRoom() })
	}
	_, now := ld.state.Memory()
	ld.held[owner] = now - held
	ld.modsHaveFiles = ld.modsHaveFiles || err == nil && len(files) > 0
	return isHeavy, err
}

// blameForMemory picks the mod that holds most, which need not be the one that met the limit.
func (ld *loader) blameForMemory(running int, fault *Error) faults {
	most := slices.Max(ld.held)
	if ld.held[running] == most {
		return faults{running: fault}
	}
	culprit := slices.Index(ld.held, most)
	return faults{culprit: ld.modFault(culprit, "%s, and this mod holds the most: about %d MiB", fault.Message.Text, most>>20)}
}

// ModThatExhaustedMemory names the mod that holds the most, if hooks or __index functions have used up Lua's memory.
// Until it is left out, every other mod's hooks fail too.
func (r *Result) ModThatExhaustedMemory() (mod string, why diag.Message, found bool) {
	ld := r.loader
	if ld == nil || !ld.state.Exhausted() {
		return "", why, false
	}
	culprit := slices.Index(ld.held, slices.Max(ld.held))
	return ld.roots[culprit].Name, ld.modFault(culprit, "its functions use up the memory that all Lua shares").Message, culprit != game
}

// blameForDefinitions picks the mods with most definitions, until the rest are within the limit.
func (ld *loader) blameForDefinitions() faults {
	counts, total := ld.countDefinitions()
	culprits := faults{}
	for counts[game] = 0; total > maxDefinitions && slices.Max(counts) > 0; {
		most := slices.Max(counts)
		// Of equals, the last to be loaded goes.
		culprit := len(counts) - 1
		for counts[culprit] < most {
			culprit--
		}
		culprits[culprit] = ld.modFault(culprit, "%s, and this mod has the most: %d", tooManyDefinitions(), most)
		total, counts[culprit] = total-most, 0
	}
	return culprits
}

func tooManyDefinitions() string {
	return fmt.Sprintf("there are more definitions than the limit of %d", maxDefinitions)
}

// countDefinitions counts by owner what entries lists.
func (ld *loader) countDefinitions() (counts []int, total int) {
	counts = make([]int, len(ld.roots))
	// Many types can be one table. Each further one counts for whoever made it.
	sizes := map[*lua.LTable]int{}
	for g := range ld.groups() {
		size, known := sizes[g.members]
		if known {
			counts[g.origin.Owner] += size
		} else {
			for _, key := range keysOfTables(g.members) {
				counts[ld.originOr(g.members, key, interpreter.Origin{}).Owner]++
				size++
			}
		}
		sizes[g.members], total = size, total+size
	}
	return counts, total
}

func (ld *loader) modFault(owner int, format string, args ...any) *Error {
	return &Error{Message: diag.Message{Level: diag.Error, File: ld.roots[owner].display(""), Text: fmt.Sprintf(format, args...)}}
}

// reportLeftOut adds the mods that are left out to a result.
func (ld *loader) reportLeftOut(result *Result) {
	for _, owner := range slices.Sorted(maps.Keys(ld.leftOut)) {
		mod, fault := ld.roots[owner], ld.leftOut[owner]
		if !strings.HasPrefix(fault.Message.File, mod.display("")) {
			fault.Message = ld.modFault(owner, "%v", fault).Message
		}
		result.Messages = append(result.Messages, LeftOut(mod.Name, fault.Message))
		result.FailedMods[mod.Name] = fault.Temporary
	}
}

// LeftOut adds to the message about a mod's fault what follows from it.
func LeftOut(mod string, fault diag.Message) diag.Message {
	fault.Text += fmt.Sprintf(" (the mod %q is left out)", mod)
	return fault
}
