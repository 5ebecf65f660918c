package project

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var record = flag.Bool("record", false, "add what is new in the API to api.txt")

// api.txt has a line for each thing that a program can rely on. Lines are only ever added.
func TestTheAPIOnlyGrows(t *testing.T) {
	text, err := os.ReadFile("api.txt")
	require.NoError(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	current := currentAPI(t)
	absent := func(lines, from []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(from, line) })
	}
	require.Empty(t, strings.Join(absent(promised, current), "\n"), "these were changed or removed, which breaks programs that use them")
	if *record {
		require.NoError(t, os.WriteFile("api.txt", []byte(strings.Join(current, "\n")+"\n"), 0o644))
		return
	}
	assert.Empty(t, strings.Join(absent(current, promised), "\n"), "these are new; to keep them for good, run: go test ./internal/project -record")
	assert.Empty(t, slices.DeleteFunc(current, func(line string) bool { return !strings.Contains(line, "internal/") }), "these show an internal type")
}

func TestEveryPublicPackageHasAnExample(t *testing.T) {
	for _, p := range list(t) {
		files, _ := filepath.Glob(filepath.Join(p.Dir, "*_test.go"))
		assert.True(t, !p.public() || strings.Contains(readAll(t, files), "\nfunc Example"), p.name())
	}
}

// importerOf reads packages that were listed with -export.
func importerOf(packages []listed) types.Importer {
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

func currentAPI(t *testing.T) (lines []string) {
	packages := list(t, "-export")
	compiled := importerOf(packages)
	for _, p := range packages {
		if !p.public() {
			continue
		}
		pkg, err := compiled.Import(p.ImportPath)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, fact := range facts(object) {
					lines = append(lines, p.name()+"."+name+fact)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// facts lists what a program can rely on about an object.
func facts(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{" const " + spell(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		return []string{" " + spell(object.Type())}
	}
	typ := object.Type()
	var list []string
	switch under := typ.Underlying().(type) {
	case *types.Interface: // on one line, because a new method breaks existing implementations
		return []string{" type " + spell(under)}
	case *types.Struct:
		list = append(list, " type struct")
		if types.Comparable(typ) { // A new field, even an unexported one, could stop == from compiling.
			list = append(list, " comparable")
		}
		for i := range under.NumFields() {
			if field := under.Field(i); field.Exported() {
				list = append(list, strings.TrimSpace(fmt.Sprintf(".%s field %s %s", field.Name(), spell(field.Type()), jsonTag(under.Tag(i)))))
			}
		}
	default:
		list = append(list, " type "+spell(under))
	}
	for selection := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if method := selection.Obj(); method.Exported() {
			receiver := " method "
			if types.NewMethodSet(typ).Lookup(nil, method.Name()) == nil {
				receiver = " pointer method "
			}
			list = append(list, "."+method.Name()+receiver+spell(method.Type()))
		}
	}
	return list
}

// spell writes a type without the names of its parameters, which are not part of the API.
func spell(typ types.Type) string {
	f, ok := typ.(*types.Signature)
	if !ok {
		return types.TypeString(typ, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) })
	}
	tuple := func(vars *types.Tuple) (parts []string) {
		for v := range vars.Variables() {
			parts = append(parts, spell(v.Type()))
		}
		return parts
	}
	var generics string
	for parameter := range f.TypeParams().TypeParams() {
		generics += "[" + spell(parameter) + " " + spell(parameter.Constraint()) + "]"
	}
	parameters := tuple(f.Params())
	if last := len(parameters) - 1; f.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	return strings.TrimSpace("func" + generics + "(" + strings.Join(parameters, ", ") + ") " + strings.Join(tuple(f.Results()), ", "))
}

// jsonTag returns the part of a field's tag that programs rely on.
func jsonTag(tag string) string {
	if value, ok := reflect.StructTag(tag).Lookup("json"); ok {
		return fmt.Sprintf("json:%q", value)
	}
	return ""
}
