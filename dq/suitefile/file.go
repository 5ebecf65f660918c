// Package suitefile reads and writes suites as YAML or JSON.
//
//	version: 1
//	suites:
//	  - table: sales.orders
//	    where: order_date = ${DATE}
//	    rules:
//	      - {kind: row_count, expect: value > 0}
//	      - {kind: unique, column: order_no}
//
// Whatever Go can build, a file can say. A suite that was read is valid, as by [dq.Suite.Validate],
// and each of its rules is a [rules.Spec]. The format is described in docs/files.md.
package suitefile

import (
	"cmp"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

//go:generate go test -run TestSchemaIsCurrent -update

// version is the newest version of the format. Every earlier one stays readable.
const version = 1

// File is what one or more suite files hold. Each suite is complete in itself: defaults are filled
// in, and its rules carry the definitions that they use.
type File struct {
	Suites []dq.Suite

	// The definitions, used or not, in the order of their names. To be written, those that the
	// suites use need not be listed.
	Formats   []rules.CustomFormat
	Templates []rules.Template
	Elements  []rules.Element
}

// nameOf gives the name by which reports and history know a suite.
func nameOf(s dq.Suite) string { return cmp.Or(s.Name, s.Table) }

// Limits bound what is read. Past one, the answer is a quick error that names it.
// A field that is not above zero has its default.
type Limits struct {
	FileBytes     int       // of one file; 32 MiB
	ExpandedBytes int       // of all that is read together, with aliases, tables and templates written out; 256 MiB
	Nesting       int       // levels of lists and mappings; 100
	Suite         dq.Limits // under which each suite is validated
}

// Option changes how files are read.
type Option struct{ apply func(*settings) }

type settings struct {
	limits Limits
	shared []File
	warn   func(Mistake)
}

// WithLimits raises or lowers the limits.
func WithLimits(l Limits) Option { return Option{func(s *settings) { s.limits = l }} }

// WithDefinitions lets files use the formats, templates and elements of f, which may have been read
// earlier or built in Go. A file's own definition of a name comes first.
func WithDefinitions(f File) Option {
	return Option{func(s *settings) { s.shared = append(s.shared, f) }}
}

func settingsOf(options []Option) settings {
	var s settings
	for _, o := range options {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}
