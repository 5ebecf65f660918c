// Package odcs makes suites of a data contract in the Open Data Contract Standard, v3.0 to v3.2.
//
// Each object of the contract's schema becomes a suite. Whatever the contract demands that no rule
// checks is listed in [Contract.Omissions]; a program that must enforce all of it treats any as an
// error. The mapping is described in docs/contracts.md.
package odcs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
)

// ErrNotContract marks a file that is YAML or JSON, but of some other sort than a contract.
var ErrNotContract = errors.New("this is not a data contract: it needs kind: DataContract, and an apiVersion such as v3.1.0")

// Contract is what a data contract asks of its data.
type Contract struct {
	Suites    []dq.Suite // each valid, as by [dq.Suite.Validate], and each rule a rules.Spec
	Omissions []Omission // in the order of their lines
}

// Omission is a part of a contract that the suites do not carry out.
type Omission struct {
	File         string // empty for a reader without a name
	Line, Column int    // from 1
	Element      string // such as "orders" or "orders.email"; empty for the contract as a whole
	Message      string // what is left out, and why
}

// String gives the omission as a compiler would: file:line:column: element: message.
func (o Omission) String() string {
	text := strings.TrimPrefix(fmt.Sprintf("%s:%d:%d: ", o.File, o.Line, o.Column), ":")
	if o.Element != "" {
		text += o.Element + ": "
	}
	return display.Line(text + o.Message)
}

// Limits bound what is read. Past one, the answer is a quick error that names it.
// A field that is not above zero has its default.
type Limits struct {
	FileBytes     int       // 32 MiB
	ExpandedBytes int       // with aliases written out, and 1 KiB for each rule and omission; 256 MiB
	Nesting       int       // levels of lists and mappings; 100
	Suite         dq.Limits // under which each suite is validated
}

// Option changes how a contract is read.
type Option struct{ apply func(*reader) }

// WithLimits raises or lowers the limits.
func WithLimits(l Limits) Option { return Option{func(r *reader) { r.limits = l }} }

// WithSchema puts a database schema, written as in SQL, before each table's name that has none.
func WithSchema(name string) Option { return Option{func(r *reader) { r.schema = name }} }

// WithWarnings has reading call warn with advice about what is carried out, but perhaps not as its author
// meant: that of [dq.Suite.Warnings], and a placeholder that stays text. Each comes with its place, in the
// form of an [Omission], but is not among [Contract.Omissions]. It is called only if reading succeeds.
func WithWarnings(warn func(Omission)) Option { return Option{func(r *reader) { r.warn = warn }} }

// Read reads a contract in YAML or JSON. It never follows a reference to another file or address.
//
// If the file is no usable contract, nothing is returned, and the error gives each mistake's place and
// matches [dq.ErrInvalid]. A contract that asks nothing of its data gives no suites and no error.
func Read(from io.Reader, options ...Option) (Contract, error) {
	r, name := newReader(options), ""
	if named, ok := from.(interface{ Name() string }); ok {
		name = named.Name()
	}
	file, err := syntax.Parse(name, from, r.budget, r.screen)
	if err != nil {
		return Contract{}, err
	}
	for _, mistake := range file.Mistakes {
		r.refuse(mistake)
	}
	if r.refused() && len(file.Roots) > 0 && peek(file.Roots[0], "apiVersion") == nil && peek(file.Roots[0], "kind") == nil {
		r.refuseAs(ErrNotContract, file.Roots[0])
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
		return Contract{}, err
	}
	defer f.Close()
	return Read(f, options...)
}
