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
// A suite file can express every suite that Go code can build, except its functions. docs/files.md describes it.
//
// # Reading
//
// [Read], [ReadFile] and [ReadFS] return a [File]. Every suite in it is valid, as checked by [dq.Suite.Validate],
// and each of its rules is a [rules.Spec]. If the input has mistakes, they return an [*Error] that lists each one
// with its line and column. [WithWarnings] also reports settings that are valid but probably unintended.
//
// A file can contain SQL, which is not sandboxed. Review a file as you review code.
//
// # Definitions
//
// A definition is a named format, template or element that rules refer to by its name. Files that are read together
// share their definitions, and [WithDefinitions] supplies more from your program.
//
// # Writing and merging
//
// [File.WriteYAML] and [File.WriteJSON] write suites together with the definitions that they use. [File.Bundle]
// selects the suites to write, and [Import] merges one set of suites into another.
package suitefile

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

//go:generate go test -run TestSchemaIsCurrent -update

// version is the newest version of the format. Every earlier one stays readable.
const version = 1

// File is the content of one or more suite files. Each suite is self-contained: defaults are already applied, and
// its rules include the definitions that they use.
type File struct {
	Suites []dq.Suite

	// Formats, Templates and Elements are the definitions. Reading returns all of them, used or not, sorted by
	// name. For writing, you do not need to list the definitions that the suites use.
	Formats   []rules.CustomFormat
	Templates []rules.Template
	Elements  []rules.Element
}

// nameOf returns the name that identifies a suite in reports and in the history.
func nameOf(s dq.Suite) string { return field.NameOf(s) }

// Limits restricts the size of the input. If the input exceeds a limit, reading stops with an error that names the
// limit. A field that is zero or negative uses its default.
type Limits struct {
	// FileBytes is the maximum size of one file. The default is 32 MiB.
	FileBytes int
	// ExpandedBytes is the maximum total size of the files that are read together, after aliases, tables and
	// templates are expanded. The default is 256 MiB.
	ExpandedBytes int
	// Nesting is the maximum depth of lists and mappings, and of definitions that use each other. The default is 100.
	Nesting int
	// Suite holds the limits that each suite is validated with.
	Suite dq.Limits
}

// Option changes how files are read.
type Option struct{ apply func(*settings) }

type settings struct {
	limits Limits
	shared []File
	warn   func(Mistake)

	language phrase.Language
	check    func(dq.Suite) error
}

// WithLimits sets the limits on the input. See [Limits] for the defaults.
func WithLimits(l Limits) Option { return Option{func(s *settings) { s.limits = l }} }

// WithDefinitions lets files use the formats, templates and elements of f, which you can read from another file or
// build in Go. If a file defines the same name, the file's definition is used.
func WithDefinitions(f File) Option {
	return Option{func(s *settings) { s.shared = append(s.shared, f) }}
}

// WithLanguage sets the language of mistakes and warnings. The default is English, and a language that Assay does not
// have is an error. A file may use Chinese words whatever the language is.
func WithLanguage(l dq.Language) Option {
	return Option{func(s *settings) { s.language = phrase.Language(l) }}
}

// WithValidation makes reading call validate for each suite that has no other mistake. Pass a function that calls
// [dq.Runner.Validate] to find the mistakes that only the database can, such as an unknown column. The mistakes of a
// [*dq.InvalidError] are listed at their lines. Any other error stops reading, and is returned as it is.
func WithValidation(validate func(dq.Suite) error) Option {
	return Option{func(s *settings) { s.check = validate }}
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
