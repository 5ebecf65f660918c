package project

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/phrase"
)

var extract = flag.Bool("extract", false, "add the new messages to each file of the catalogue, and remove the old ones")

func TestEveryMessageHasATranslationWithTheSameArguments(t *testing.T) {
	formats := formatsInCode(t)
	for _, language := range phrase.Languages()[1:] {
		file := filepath.Join(root, "internal/phrase/catalogue", string(language)+".json")
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		var translations map[string]string
		require.NoError(t, json.Unmarshal(text, &translations), file)
		if *extract {
			writeCatalogue(t, file, formats, translations)
			continue
		}
		var faults []string
		for _, format := range slices.Sorted(maps.Keys(formats)) {
			if err := phrase.Check(format, translations[format]); err != nil {
				faults = append(faults, formats[format]+": "+format+": "+err.Error())
			}
			delete(translations, format)
		}
		for format := range translations {
			faults = append(faults, "no code uses: "+format)
		}
		if len(faults) > 0 {
			t.Errorf("%s\nrun go test ./internal/project -run Translation -extract, and fill in %s", strings.Join(faults, "\n"), file)
		}
	}
}

func writeCatalogue(t *testing.T, file string, formats, old map[string]string) {
	translations := map[string]string{}
	for format := range formats {
		translations[format] = old[format]
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	require.NoError(t, encoder.Encode(translations))
	require.NoError(t, os.WriteFile(file, text.Bytes(), 0o644))
}

// formatsInCode returns each constant that is used as a phrase.Format, with the file that has it.
func formatsInCode(t *testing.T) map[string]string {
	formats := map[string]string{}
	packages := list(t, "-export")
	config := types.Config{Importer: importerOf(packages)}
	for _, p := range packages {
		if p.name() == "" {
			continue
		}
		positions := token.NewFileSet()
		var files []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			files = append(files, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, err := config.Check(p.ImportPath, positions, files, info)
		require.NoError(t, err)
		for _, file := range files {
			place := p.name() + "/" + filepath.Base(positions.Position(file.Pos()).Filename)
			ast.Inspect(file, func(node ast.Node) bool {
				expression, _ := node.(ast.Expr)
				found := info.Types[expression]
				if found.Value != nil && isFormat(found.Type) && constant.StringVal(found.Value) != "" {
					formats[constant.StringVal(found.Value)] = place
				}
				if call, ok := node.(*ast.CallExpr); ok && p.name() != "internal/phrase" && takesOtherText(info, call) {
					t.Errorf("%s: a format must be a constant or a phrase.Format", positions.Position(call.Pos()))
				}
				return found.Value == nil
			})
		}
		maps.Copy(formats, formatsInTemplates(t, p))
	}
	return formats
}

func isFormat(typ types.Type) bool {
	alias, ok := typ.(*types.Alias)
	return ok && alias.Obj().Name() == "Format" && alias.Obj().Pkg().Path() == module+"internal/phrase"
}

// takesOtherText reports whether a call is given a format that is put together at run time, and so cannot be found.
func takesOtherText(info *types.Info, call *ast.CallExpr) bool {
	signature, ok := info.Types[call.Fun].Type.(*types.Signature)
	if !ok {
		return false
	}
	for i := range min(signature.Params().Len(), len(call.Args)) {
		given := info.Types[call.Args[i]]
		_, isSum := call.Args[i].(*ast.BinaryExpr)
		if isFormat(signature.Params().At(i).Type()) && given.Value == nil && (isSum || !isFormat(given.Type)) {
			return true
		}
	}
	return false
}

// A template asks for a translation with the function say, as in {{say "Rule"}}.
var sayInTemplate = regexp.MustCompile(`[{(]-? ?say ("(?:[^"\\]|\\.)*")`)

func formatsInTemplates(t *testing.T, p listed) map[string]string {
	formats := map[string]string{}
	for _, name := range slices.Concat(p.GoFiles, p.EmbedFiles) {
		for _, match := range sayInTemplate.FindAllStringSubmatch(readAll(t, []string{filepath.Join(p.Dir, name)}), -1) {
			format, err := strconv.Unquote(match[1])
			require.NoError(t, err)
			formats[format] = p.name() + "/" + name
		}
	}
	return formats
}
