package defs_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// annotatedFields gives the fields of each class in the LuaLS file, with those that it inherits.
func annotatedFields(t *testing.T) map[string][]string {
	t.Helper()
	classes, class := map[string][]string{}, ""
	pattern := regexp.MustCompile(`(?m)^---@(?:class bakeatlas\.(\w+)(?:: bakeatlas\.(\w+))?|field (\w+))`)
	for _, match := range pattern.FindAllStringSubmatch(readFile(t, "../../../editor/bakeatlas.d.lua"), -1) {
		if match[1] != "" {
			class = match[1]
			classes[class] = slices.Clone(classes[match[2]])
		} else {
			classes[class] = append(classes[class], match[3])
			slices.Sort(classes[class])
		}
	}
	return classes
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// spies note every key that is read of them. The hook asks each of its values which fields it has, and
// reports all as its error.
const spies = `
	seen = ""
	function spy(class, fields)
		return setmetatable({}, { __index = function(_, key)
			if type(key) == "string" and key:find("^%l") then seen = seen .. class .. "." .. key .. " " end
			return fields and fields[key]
		end })
	end
	def.object.a = spy("Definition", {
		model = "m.glb", billboard = spy("Billboard"), icon = spy("Icon", { rotation = spy("Rotation") }), spawn = spy("Spawn"),
		onBake = function(stage)
			local object = stage:objects()[1]
			local material = stage:materials()[1]
			for class, handle in pairs { Material = material, RGBA = material.color, Stage = stage, Object = object, Transform = object.transform, Vector = object.transform.scale } do
				local _, message = pcall(function() return handle["?????"] end)
				for key in message:match("it has (.*)"):gmatch("[%w_]+") do seen = seen .. class .. "." .. key .. " " end
			end
			error(seen)
		end })
	return spy("Settings", { light = spy("Light", { sun = spy("RGB") }), auto = spy("Auto"), billboard = spy("BillboardDefaults") })`

func TestTheAnnotationsAndTheManualHaveExactlyTheFieldsThatAreRead(t *testing.T) {
	result := loadQuietly(t, folder{"bakeatlas.lua": spies})
	_, said := runHook(t, result, "object.a")
	read := map[string][]string{}
	for _, match := range regexp.MustCompile(`([A-Z]\w+)\.(\w+)`).FindAllStringSubmatch(said, -1) {
		read[match[1]] = append(read[match[1]], match[2])
		slices.Sort(read[match[1]])
	}
	equal(t, read, annotatedFields(t))

	codeInManual := strings.Join(regexp.MustCompile("`[^`\n]+`").FindAllString(readFile(t, "../../../docs/reference/definitions.md"), -1), "")
	for class, fields := range read {
		for _, field := range fields {
			if !regexp.MustCompile("[`.:{ ]" + field + "[`(. ]").MatchString(codeInManual) {
				t.Errorf("the manual lacks %s.%s", class, field)
			}
		}
	}
}
