package project

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	root   = "../.."
	module = "github.com/assay/assay/"
)

type listed struct {
	ImportPath, Dir, Export string
	Imports, Deps           []string
	GoFiles, EmbedFiles     []string
	Standard                bool
}

// name is the package's path within the module, or "" for another module's.
func (p listed) name() string {
	name, own := strings.CutPrefix(p.ImportPath, module)
	if !own {
		return ""
	}
	return name
}

func (p listed) public() bool { return p.name() != "" && !strings.Contains("/"+p.name(), "/internal/") }

// list returns the root module's packages and all that they import.
func list(t *testing.T, flags ...string) (packages []listed) {
	cmd := exec.CommandContext(t.Context(), "go", append(append([]string{"list", "-deps", "-json=ImportPath,Dir,Export,Imports,Deps,GoFiles,EmbedFiles,Standard"}, flags...), "./...")...)
	cmd.Dir = root
	out, err := cmd.Output()
	require.NoError(t, err)
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		require.NoError(t, decoder.Decode(&p))
		packages = append(packages, p)
	}
	return packages
}

func whole(alternatives string) *regexp.Regexp { return regexp.MustCompile(`^(` + alternatives + `)$`) }

const (
	leaves = `internal/\w+|expect/reason`
	public = `dialect|expect|history|rules|` + leaves
	base   = `dq/internal/base/\w+|` + public
	stage  = `dq/internal/stage/`
)

// mayImport says, for the first pattern that a package matches, which of the module's packages it may import.
var mayImport = [][2]string{
	{leaves, leaves},
	{`expect|dialect`, leaves},
	{`rules|history`, `expect|` + leaves},
	{`dialect/dialecttest|dialect/internal/golden`, `dq|dialect|expect|history|rules`},
	{`dialect/internal/\w+`, `dialect|` + leaves},
	{`dialect/\w+`, `dialect|dialect/internal/\w+|` + leaves},
	{`history/\w+`, `history|dialect|` + leaves},
	{`dq/internal/base/\w+`, base},
	{stage + `(kinds|plan|run/eval)`, base},
	{stage + `(past|verdict)`, stage + `kinds|` + base},
	{stage + `run/database`, stage + `plan|` + base},
	{stage + `run/diff`, stage + `(plan|run/database)|` + base},
	{stage + `run/session`, stage + `(plan|run/\w+)|` + base},
	{stage + `run`, stage + `(kinds|run/\w+)|` + base},
	{stage + `why`, stage + `(past|run)|` + base},
	{`dq`, stage + `.+|` + base},
	{`dq/pgxdb`, `dq(/.+)?|dialect/postgres|` + public},
	{`dq/.+`, `dq(/.+)?|dialect/sqlite|` + public},
}

func TestImportsPointOneWay(t *testing.T) {
	for _, p := range list(t) {
		allowed := whole(``)
		for i := len(mayImport) - 1; i >= 0; i-- {
			if whole(mayImport[i][0]).MatchString(p.name()) {
				allowed = whole(mayImport[i][1])
			}
		}
		for _, path := range p.Imports {
			if name, own := strings.CutPrefix(path, module); own {
				assert.Regexp(t, allowed, name, "%s imports it", p.name())
			}
		}
	}
}

func TestTheCoreLinksFewLibraries(t *testing.T) {
	allowed := regexp.MustCompile(`^(` + module + `|[^./]+(/|$)|golang.org/x/(sync|text)/|github.com/(Masterminds/squirrel|lann/|shopspring/decimal|dlclark/regexp2/))`)
	for _, p := range list(t) {
		if whole(`dq|rules|expect|history|dialect`).MatchString(p.name()) {
			for _, path := range p.Deps {
				assert.Regexp(t, allowed, path, "%s links it", p.name())
			}
		}
	}
}
