// Package workbook reads and writes suites as Excel workbooks, one rule a row.
//
//	table         column    kind       expect     strength
//	sales.orders            row_count  value > 0
//	sales.orders  order_no  unique                weak
//
// Whatever a suite file can say, a workbook can. A suite that was read is valid, as by
// [dq.Suite.Validate], and each of its rules is a [rules.Spec]. The layout is described in
// docs/workbooks.md.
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

// File is what a workbook holds. It converts to and from the File of package suitefile.
type File struct {
	Suites []dq.Suite

	// The definitions, used or not, in the order of their names. To be written, those that the
	// suites use need not be listed.
	Formats   []rules.CustomFormat
	Templates []rules.Template
	Elements  []rules.Element
}

// Limits bound what is read. Past one, the answer is a quick error that names it.
// A field that is not above zero has its default.
type Limits struct {
	FileBytes     int       // 32 MiB
	ExpandedBytes int       // unpacked, with shared text, merged cells and templates written out; 256 MiB
	Nesting       int       // levels of lists in a cell, or of definitions; 100
	Suite         dq.Limits // under which each suite is validated, when it is read or written
}

// Language is the one that a workbook is written in. Reading understands them all.
type Language string

// The languages. The default is English.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Option changes how a workbook is read or written.
type Option struct{ apply func(*settings) }

type settings struct {
	limits   Limits
	language Language
	shared   []File
	warn     func(Mistake)
}

// WithLimits raises or lowers the limits.
func WithLimits(l Limits) Option { return Option{func(s *settings) { s.limits = l }} }

// WithLanguage writes headers, kinds, strengths and the guide in a language.
func WithLanguage(l Language) Option { return Option{func(s *settings) { s.language = l }} }

// WithDefinitions lets a workbook that is read use the formats, templates and elements of f.
// The workbook's own definition of a name comes first.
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
