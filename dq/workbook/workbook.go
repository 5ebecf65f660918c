// Package workbook reads and writes suites as Excel workbooks, with one rule in each row.
//
//	table         column    kind       expect     strength
//	sales.orders            row_count  value > 0
//	sales.orders  order_no  unique                weak
//
// A workbook can express everything that a suite file can. docs/workbooks.md describes the layout.
//
// # Reading
//
// [Read] and [ReadFile] read an .xlsx workbook, or one sheet that was saved as CSV. They recognize columns by their
// headers, in English or Chinese, and ignore any sheet whose name starts with #. The author's own columns are kept as
// remarks. Every suite that they return is valid,
// as checked by [dq.Suite.Validate], and each of its rules is a [rules.Spec].
//
// If the workbook has mistakes, they return an [*Error] that lists each one with its cell. [Error.Annotate] writes a
// copy of the workbook that shows them to its author. [WithWarnings] also reports cells that are valid but probably
// unintended, and [WithValidation] adds the mistakes that only a database can find.
//
// A workbook can contain SQL, which is not sandboxed. Review a workbook as you review code.
//
// # Definitions
//
// A definition is a named format, template or element that rules refer to by its name. A workbook can have its own
// definitions, and [WithDefinitions] supplies more from your program.
//
// # Writing
//
// [WriteBlank] writes an empty workbook to fill in, and [File.Write] writes existing suites.
package workbook

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// The newest version of the layout, and the document property that holds it. Every earlier version
// stays readable, and a workbook without the property is read as the newest.
const (
	version         = 1
	versionProperty = "assay.workbook.version"
)

// File is the content of a workbook. It has the same fields as suitefile.File, so either converts to the other.
type File struct {
	Suites []dq.Suite

	// Formats, Templates and Elements are the definitions. Reading returns all of them, used or not, sorted by
	// name. For writing, you do not need to list the definitions that the suites use.
	Formats   []rules.CustomFormat
	Templates []rules.Template
	Elements  []rules.Element
}

// Limits restricts the size of the input. If the input exceeds a limit, reading stops with an error that names the
// limit. A field that is zero or negative uses its default.
type Limits struct {
	// FileBytes is the maximum size of the file. The default is 32 MiB.
	FileBytes int
	// ExpandedBytes is the maximum size after the file is unpacked, and shared text, merged cells and templates are
	// expanded. The default is 256 MiB.
	ExpandedBytes int
	// Nesting is the maximum depth of lists in a cell, and of definitions that use each other. The default is 100.
	Nesting int
	// Suite holds the limits that each suite is validated with, when it is read or written.
	Suite dq.Limits
}

// Option changes how a workbook is read or written.
type Option struct{ apply func(*settings) }

type settings struct {
	limits   Limits
	language Language
	shared   []File
	warn     func(Mistake)
	validate func(dq.Suite) error
}

// WithLimits sets the limits for reading. Limits.Nesting and Limits.Suite also apply to writing. See [Limits] for
// the defaults.
func WithLimits(l Limits) Option { return Option{func(s *settings) { s.limits = l }} }

// WithLanguage sets the language in which headers, kinds, strengths and the guide are written. In reading, it sets the
// language of mistakes, of warnings and of [Error.Annotate]. The default is English, except that Annotate follows the
// workbook's headers. An unknown language is an error in writing, and means English in reading.
func WithLanguage(l Language) Option { return Option{func(s *settings) { s.language = l }} }

// WithDefinitions lets a workbook use the formats, templates and elements of f. If the workbook defines the same
// name, the workbook's definition is used. Writing ignores this option.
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
