// Package odcs converts a data contract in the Open Data Contract Standard, v3.0 to v3.2, to suites.
//
// A contract's schema lists objects, which are tables, and their properties, which are columns.
// Each object becomes a suite. Its constraints, relationships and quality rules become the suite's rules.
//
// An [Omission] is a requirement of the contract that no rule checks. Omissions are not errors: they are
// listed in [Contract.Omissions]. A program that must enforce the whole contract should treat any
// omission as an error. The mapping is described in docs/contracts.md.
package odcs

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
)

// ErrNotContract means that a file is YAML or JSON, but is not a data contract.
var ErrNotContract = phrase.Errorf(
	"this is not a data contract: it needs kind: DataContract, and an apiVersion such as v3.1.0")

// Contract holds the requirements of a data contract.
type Contract struct {
	Suites    []dq.Suite // each is valid according to [dq.Suite.Validate], and each rule is a rules.Spec
	Omissions []Omission // in line order
}

// Omission is a part of a contract that the suites do not check.
type Omission struct {
	File         string // empty for a reader without a name
	Line, Column int    // starting at 1
	Element      string // such as "orders" or "orders.email"; empty for the contract as a whole
	Message      string // what is left out, and why
}

// String formats the omission like a compiler message: file:line:column: element: message.
func (o Omission) String() string { return o.placed(phrase.Plain(o.Message)).String() }

func (o Omission) placed(message phrase.Text) phrase.Text {
	text := strings.TrimPrefix(fmt.Sprintf("%s:%d:%d: ", o.File, o.Line, o.Column), ":")
	if o.Element != "" {
		text += o.Element + ": "
	}
	return phrase.Concat(phrase.Plain(text), message).Map(display.Line)
}

// Limits restricts the size of a contract. If a limit is exceeded, reading stops early with an error
// that names it. A field that is zero or negative uses its default.
type Limits struct {
	// FileBytes limits the size of the file. The default is 32 MiB.
	FileBytes int
	// ExpandedBytes limits the size after YAML aliases are expanded, plus 1 KiB for each rule and
	// omission. The default is 256 MiB.
	ExpandedBytes int
	// Nesting limits the depth of lists and mappings. The default is 100.
	Nesting int
	// Suite holds the limits with which each suite is validated.
	Suite dq.Limits
}

// Option changes how a contract is read.
type Option struct{ apply func(*reader) }

// WithLimits replaces the default [Limits].
func WithLimits(l Limits) Option { return Option{func(r *reader) { r.limits = l }} }

// WithSchema adds a database schema, written as in SQL, to each table name that has none.
// By default such a table is looked up in the connection's schema.
func WithSchema(name string) Option { return Option{func(r *reader) { r.schema = name }} }

// WithLanguage sets the language of errors, omissions and warnings. The default is English, and a language that Assay
// does not have is an error.
func WithLanguage(l dq.Language) Option { return Option{func(r *reader) { r.language = l }} }

// WithWarnings calls warn for each part of the contract that is checked, but perhaps not as its author
// meant. These are the warnings of [dq.Suite.Warnings], and placeholders that are not filled in.
// A warning has the form of an [Omission], with its place, but is not listed in [Contract.Omissions].
// The function is called only if reading succeeds. By default warnings are not reported.
func WithWarnings(warn func(Omission)) Option { return Option{func(r *reader) { r.warn = warn }} }

// Read reads a contract in YAML or JSON. It never follows a reference to another file or address.
//
// If the file is not a usable contract, Read returns no suites. The error gives the place of each mistake,
// and matches [dq.ErrInvalid]. A contract with no requirements for its data gives no suites and no error.
func Read(from io.Reader, options ...Option) (Contract, error) {
	r := newReader(options)
	if _, err := phrase.Language(r.language).Match(); err != nil {
		return Contract{}, phrase.Errorf("%w: %w", dq.ErrInvalid, err)
	}
	name := ""
	if named, ok := from.(interface{ Name() string }); ok {
		name = named.Name()
	}
	file, err := syntax.Parse(name, from, r.budget, r.screen)
	if err != nil {
		return Contract{}, r.language.Translate(err)
	}
	for _, mistake := range file.Mistakes {
		r.refuse(mistake)
	}
	if r.refused() && len(file.Roots) > 0 {
		if first := file.Roots[0]; peek(first, "apiVersion") == nil && peek(first, "kind") == nil {
			r.refuseAs(ErrNotContract, first)
		}
	}
	if len(file.Roots) == 0 && !r.refused() {
		r.refuseAs(ErrNotContract, &field.Node{File: name, Line: 1, Column: 1})
	}
	for _, root := range file.Roots {
		if !r.refused() {
			r.readContract(root)
		}
	}
	return r.finish()
}

// ReadFile is [Read] for the file at a path.
func ReadFile(path string, options ...Option) (Contract, error) {
	f, err := os.Open(path)
	if err != nil {
		return Contract{}, newReader(options).language.Translate(err)
	}
	defer f.Close()
	return Read(f, options...)
}
