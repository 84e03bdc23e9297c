//go:build integration

package csharp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// Godot's .NET build is in neither Debian nor conda-forge. This file stands in for its assembly with
// signatures made from the engine's own description, named by the rules of its C# bindings.

// managedOnly is what those bindings write by hand, so that the engine does not describe it.
const managedOnly = `
public static class GD { public static T Load<T>(string path) where T : class => throw null; }
public class StringName { public static implicit operator StringName(string from) => throw null; }
public struct Variant {
  public bool AsBool() => throw null; public int AsInt32() => throw null; public float AsSingle() => throw null;
  public Aabb AsAabb() => throw null; public Rid AsRid() => throw null; public GodotObject AsGodotObject() => throw null;
  public static implicit operator Variant(int from) => throw null; public static implicit operator Variant(float from) => throw null;
  public static implicit operator Variant(string from) => throw null; public static implicit operator Variant(GodotObject from) => throw null;
  public static implicit operator Variant(Rid from) => throw null; public static implicit operator Variant(Vector3 from) => throw null;
}
public partial class GodotObject { public void Dispose() {} }
public partial struct Aabb { public Vector3 GetCenter() => throw null; }
public partial struct Basis { public float Determinant() => throw null; }
public partial struct Transform3D {
  public static Transform3D Identity => throw null; public static Transform3D FlipX => throw null;
  public static Transform3D operator *(Transform3D a, Transform3D b) => throw null; public static Aabb operator *(Transform3D a, Aabb b) => throw null;
}
`

type engineAPI struct {
	Builtins   []engineClass `json:"builtin_classes"`
	Enums      []engineValue `json:"global_enums"`
	Classes    []engineClass
	Singletons []engineValue
}

type engineClass struct {
	Name, Inherits        string
	Members               []engineValue
	Constructors, Methods []engineMethod
	Properties            []struct{ Name, Type string }
	Enums                 []struct {
		Name   string
		Values []engineValue
	}
}

type engineMethod struct {
	Name      string
	Static    bool         `json:"is_static"`
	Vararg    bool         `json:"is_vararg"`
	Result    *engineValue `json:"return_value"`
	Arguments []engineValue
}

type engineValue struct {
	Name, Type, Meta string
	Default          *string `json:"default_value"`
}

// signatures declares every type of the engine, and those members whose names occur in used.
func signatures(t *testing.T, project godottest.Project, used string) string {
	t.Helper()
	project.Run(t, godottest.Headless, "--dump-extension-api")
	text, err := os.ReadFile(filepath.Join(project.Dir, "extension_api.json"))
	var api engineAPI
	if err == nil {
		err = json.Unmarshal(text, &api)
	}
	if err != nil {
		t.Fatal(err)
	}
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(used, -1) {
		words[word] = true
	}
	var out strings.Builder
	out.WriteString("#pragma warning disable\nnamespace Godot;\n" + managedOnly)
	for _, enum := range api.Enums {
		if !strings.Contains(enum.Name, ".") {
			fmt.Fprintf(&out, "public enum %s {}\n", className(enum.Name))
		}
	}
	for _, builtin := range api.Builtins {
		if len(builtin.Members) > 0 || builtin.Name == "RID" {
			writeStruct(&out, builtin)
		}
	}
	for _, class := range api.Classes {
		isSingleton := slices.ContainsFunc(api.Singletons, func(s engineValue) bool { return s.Type == class.Name })
		writeClass(&out, class, isSingleton, words)
	}
	return out.String()
}

func writeStruct(out *strings.Builder, builtin engineClass) {
	name := className(builtin.Name)
	fmt.Fprintf(out, "public partial struct %s {\n", name)
	for _, member := range builtin.Members {
		fmt.Fprintf(out, "  public %s %s;\n", typeOf(member), pascal(member.Name))
	}
	for _, constructor := range builtin.Constructors {
		if len(constructor.Arguments) > 1 {
			fmt.Fprintf(out, "  public %s(%s) => throw null;\n", name, parameters(constructor))
		}
	}
	out.WriteString("}\n")
}

func writeClass(out *strings.Builder, class engineClass, isSingleton bool, words map[string]bool) {
	name := className(class.Name)
	fmt.Fprintf(out, "public partial class %s : %s {\n", name, cmp.Or(className(class.Inherits), "object"))
	for _, enum := range class.Enums {
		var values []string
		for _, value := range enum.Values {
			values = append(values, value.Name)
		}
		if words[name] && words[enum.Name] {
			fmt.Fprintf(out, "  public enum %s { %s }\n", enum.Name, strings.Join(enumNames(values), ", "))
		}
	}
	for _, property := range class.Properties {
		if words[name] && words[pascal(property.Name)] {
			fmt.Fprintf(out, "  public %s %s => throw null;\n", typeOf(engineValue{Type: property.Type}), pascal(property.Name))
		}
	}
	for _, method := range class.Methods {
		if isUsed := words[name] || class.Name == "Resource"; !isUsed || !words[pascal(method.Name)] || method.Name[0] == '_' {
			continue
		}
		result := "void"
		if method.Result != nil {
			result = typeOf(*method.Result)
		}
		if isSingleton || method.Static {
			result = "static " + result
		}
		fmt.Fprintf(out, "  public %s %s(%s) => throw null;\n", result, pascal(method.Name), parameters(method))
	}
	out.WriteString("}\n")
}

func parameters(method engineMethod) string {
	var list []string
	for _, argument := range method.Arguments {
		name := pascal(argument.Name)
		parameter := typeOf(argument) + " @" + strings.ToLower(name[:1]) + name[1:]
		if argument.Default != nil {
			parameter += " = default"
		}
		list = append(list, parameter)
	}
	if method.Vararg {
		list = append(list, "params Variant[] args")
	}
	return strings.Join(list, ", ")
}

func typeOf(value engineValue) string {
	plain := map[string]string{
		"int int32": "int", "int uint32": "uint", "int int64": "long", "int uint64": "ulong", "float double": "double",
		"String": "string", "PackedFloat32Array": "float[]", "PackedByteArray": "byte[]",
	}
	return cmp.Or(plain[value.Type+" "+value.Meta], plain[value.Type], className(strings.TrimPrefix(value.Type, "enum::")))
}

// className keeps capitals that come in pairs, as in GDScript, and lowers longer runs, as in Json and Aabb.
func className(name string) string {
	if name == "Object" || name == "Thread" {
		return "Godot" + name
	}
	name = regexp.MustCompile(`^(Vector|Rect)\di$`).ReplaceAllStringFunc(name, func(s string) string { return s[:len(s)-1] + "I" })
	return regexp.MustCompile(`[A-Z]{3,}[a-z]?`).ReplaceAllStringFunc(name, func(run string) string {
		next := "" // the start of the word after the run
		if run[len(run)-1] >= 'a' {
			run, next = run[:len(run)-2], run[len(run)-2:]
		}
		if len(run) > 2 {
			run = run[:1] + strings.ToLower(run[1:])
		}
		return run + next
	})
}

// pascal turns get_world_3d into GetWorld3D.
func pascal(name string) string {
	return regexp.MustCompile(`(^|_)\d*[a-z]?`).ReplaceAllStringFunc(strings.ToLower(name), func(start string) string {
		return strings.ToUpper(strings.TrimPrefix(start, "_"))
	})
}

// enumNames drops the words that all values start with, but lets none start with a digit.
func enumNames(values []string) []string {
	for {
		word, _, _ := strings.Cut(values[0], "_")
		if slices.ContainsFunc(values, func(value string) bool {
			rest, ok := strings.CutPrefix(value, word+"_")
			return !ok || rest[0] <= '9'
		}) {
			break
		}
		for i := range values {
			values[i] = values[i][len(word)+1:]
		}
	}
	for i := range values {
		values[i] = pascal(values[i])
	}
	return values
}
