package profile

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Draft is a suggested suite, for a person to review, edit and keep. It has no filter, even if the profile had one.
type Draft struct {
	Table       string
	Suggestions []Suggestion
}

// Suggestion is a [rules.Rule] with the reason for it.
type Suggestion struct {
	Evidence string

	rule     rules.Rule
	code     string // the Go source of the rule; for an element, the part after the element's variable
	element  string
	language phrase.Language
}

// Spec returns the rule as plain data.
func (s Suggestion) Spec() rules.Spec {
	if s.rule == nil {
		return rules.Spec{}
	}
	return s.rule.Spec()
}

// Suite returns the draft as a suite that is ready to run.
func (d Draft) Suite() dq.Suite {
	suite := dq.Suite{Table: d.Table}
	for _, s := range d.Suggestions {
		suite.Rules = append(suite.Rules, s.Spec())
	}
	return suite
}

// WriteYAML writes the draft as a suite file, in which each rule's description is its evidence.
func (d Draft) WriteYAML(w io.Writer) error {
	suite := d.Suite()
	for i, s := range d.Suggestions {
		spec := s.Spec()
		spec.Description = s.language.Sprintf("when profiled, %s", s.Evidence)
		suite.Rules[i] = spec
	}
	return suitefile.File{Suites: []dq.Suite{suite}}.WriteYAML(w)
}

const modulePath = "github.com/assay/assay"

// WriteGo writes a Go file in package pkg, with a function of the given name that returns the suite. The function's
// parameters are the data elements that the suite uses. The evidence is written as comments.
func (d Draft) WriteGo(w io.Writer, pkg, function string) error {
	reserved := []string{"dq", "expect", "rules", "init", "main"}
	if !token.IsIdentifier(pkg) || !token.IsIdentifier(function) || slices.Contains(reserved, function) {
		return phrase.Errorf("%q and %q cannot name a package and a function; use names such as checks and OrdersSuite",
			pkg, function)
	}
	if err := d.Suite().Validate(); err != nil {
		return err
	}
	var body bytes.Buffer
	var elements, parameters []string
	imports := []string{"dq", "rules"}
	for _, s := range d.Suggestions {
		code := s.code
		if s.element != "" {
			if !slices.Contains(elements, s.element) {
				elements = append(elements, s.element)
				parameters = append(parameters, parameterName(s.element, parameters))
			}
			code = parameters[slices.Index(elements, s.element)] + code
		}
		if !s.Spec().Expect.IsZero() {
			imports = []string{"dq", "expect", "rules"}
		}
		fmt.Fprintf(&body, "// %s\n%s,\n", display.Line(s.Evidence), code)
	}
	signature := ""
	if len(parameters) > 0 {
		signature = strings.Join(parameters, ", ") + " rules.Element"
	}
	comment := d.language().Sprintf("%s was suggested from a profile of its table.", function)
	source, err := format.Source(fmt.Appendf(nil,
		"package %s\n\nimport (\n\"%s/%s\"\n)\n\n// %s\n"+
			"func %s(%s) dq.Suite {\nreturn dq.Suite{\nTable: %q,\nRules: []rules.Rule{\n%s},\n}\n}\n",
		pkg, modulePath, strings.Join(imports, "\"\n\""+modulePath+"/"),
		comment, function, signature, d.Table, &body))
	if err != nil {
		return errors.Join(phrase.Errorf("the draft cannot be written as Go"), err)
	}
	_, err = w.Write(source)
	return err
}

// language returns the language of the evidence.
func (d Draft) language() phrase.Language {
	if len(d.Suggestions) == 0 {
		return phrase.English
	}
	return d.Suggestions[0].language
}

var notInAName = regexp.MustCompile(`^\d+|\W`)

func parameterName(element string, taken []string) string {
	name := notInAName.ReplaceAllString(element, "") + "Element"
	if slices.Contains(taken, name) || !token.IsIdentifier(name) {
		name = fmt.Sprint("element", len(taken)+1)
	}
	return name
}
