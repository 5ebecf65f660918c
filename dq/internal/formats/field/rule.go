package field

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

type spec = rules.Spec

// OfRule returns the fields of a rule, in the order in which they are written. It omits template and element, and
// its format field holds only a name, because those three need definitions from elsewhere.
func OfRule() []Field[spec] {
	identity := []Field[spec]{
		define("name", text(), func(s *spec) *string { return &s.Name },
			"The rule's ID; by default, it is derived from what the rule measures."),
		define("kind", kind(), func(s *spec) *rules.Kind { return &s.Kind },
			"What the rule measures."),
	}
	return slices.Concat(identity, columns(), columnPattern(), arguments(false), params(), tolerances(),
		arguments(true), scope(), expectation(), baseline(), quarantine(), labels())
}

// columns returns the three fields that can hold the columns of a rule or a schema.
func columns() []Field[spec] {
	list := define("columns", listOf(Names, text()), func(s *spec) *[]string { return &s.Columns }, "")
	types := define("types", mapOf(Types, columnType()),
		func(s *spec) *map[string]rules.ColumnType { return &s.Types }, "Another name for the columns of a schema.")
	setList := once(list, "give column or columns, not both")
	setTypes := once(types, "give a schema's columns or its types, not both")
	return []Field[spec]{
		{
			Name: "column", Shape: Text, Doc: "The column to check.",
			Set: func(s *spec, n *Node) error {
				if n.IsText() { // This is one name, even if it contains a comma.
					n = &Node{Form: List, Items: []*Node{n}, File: n.File, Line: n.Line, Column: n.Column}
				}
				return setList(s, n)
			},
			Get: func(s *spec) (*Node, error) {
				if len(s.Columns) != 1 {
					return nil, nil
				}
				return Word(s.Columns[0]), nil
			},
		},
		{
			Name: "columns", Shape: Columns,
			Doc: "The columns to check. Depending on the kind, they form one key, or each gets its own rule. " +
				"For a schema, each column and its type.",
			Set: func(s *spec, n *Node) error {
				if n.Form == Map {
					return setTypes(s, n)
				}
				return setList(s, n)
			},
			Get: func(s *spec) (*Node, error) {
				if len(s.Columns) > 1 {
					return list.Get(s)
				}
				return types.Get(s)
			},
		},
		{
			Name: types.Name, Shape: Types, Doc: types.Doc, Choices: types.Choices, Set: setTypes,
			Get: func(s *spec) (*Node, error) {
				if len(s.Columns) <= 1 {
					return nil, nil
				}
				return types.Get(s)
			},
		},
	}
}

// once returns a Set function for a field that has several names. It fails with message if the field is already
// set.
func once(f Field[spec], message phrase.Format) func(*spec, *Node) error {
	return func(s *spec, n *Node) error {
		switch earlier, _ := f.Get(s); {
		case earlier == nil:
			return f.Set(s, n)
		case n.IsAbsent():
			return nil
		}
		return n.Mistakef("%s", phrase.Word(message))
	}
}

func unwritten(*spec) (*Node, error) { return nil, nil }

// arguments returns the fields of rules.Args, with a codec chosen by each one's type. The nested fields are those
// of the other table, such as to.table.
func arguments(nested bool) (fields []Field[spec]) {
	for _, a := range argument.Of[rules.Args]() {
		isWrittenElsewhere := a.Name == "types" || a.Name == "tolerance" || a.Name == "tolerances"
		if !isWrittenElsewhere && a.Name != "func" && nested == (a.Name != a.Key()) {
			fields = append(fields, argumentField(a))
		}
	}
	return fields
}

func argumentField(a argument.Argument[rules.Args]) Field[spec] {
	switch a.Name {
	case "missing":
		return defineArgument(a, listOf(Values, literal()))
	case "forbidden":
		return defineArgument(a, patterns())
	case "layouts":
		return defineArgument(a, listOf(Names, dateLayout()))
	}
	switch a.In(new(rules.Args)).(type) {
	case *bool:
		return defineArgument(a, flag())
	case *expect.Value:
		return defineArgument(a, bound())
	case *[]expect.Value:
		return defineArgument(a, listOf(Values, listed()))
	case *[]string:
		return defineArgument(a, listOf(Names, text()))
	case *map[string]string:
		return defineArgument(a, mapOf(Types, text()))
	case *[]rules.Aspect:
		return defineArgument(a, listOf(Names, keyword("aspect", words.Aspects,
			rules.AspectNulls, rules.AspectNumbers, rules.AspectCategories, rules.AspectLengths, rules.AspectShapes)))
	case *rules.Format:
		return defineArgument(a, format())
	case *rules.Operator:
		return defineArgument(a, operator())
	case *rules.AsOf:
		return defineArgument(a, keyword("as_of", words.AsOfs, rules.AsOfNow, rules.AsOfEnd, rules.AsOfPeriod))
	case *rules.Scope:
		return defineArgument(a, keyword("scope", words.Scopes, rules.ScopeSuite, rules.ScopeTable))
	case *rules.Kind:
		return defineArgument(a, keyword("aggregate", words.Aggregates, rules.KindRowCount, rules.KindCount,
			rules.KindDistinctCount, rules.KindSum, rules.KindAvg, rules.KindMin, rules.KindMax))
	}
	return defineArgument(a, text())
}

func defineArgument[V any](a argument.Argument[rules.Args], c codec[V]) Field[spec] {
	return define(a.Name, c, func(s *spec) *V { return a.In(&s.Args).(*V) }, argumentDocs[a.Name])
}

func params() []Field[spec] {
	return []Field[spec]{
		define("params", mapOf(Params, literal()), func(s *spec) *map[string]expect.Value { return &s.Params },
			"Values for ${name} in this rule, or in its template or element."),
	}
}

// tolerances returns the field that holds both Spec.Tolerance and Spec.Tolerances, under either name.
func tolerances() []Field[spec] {
	const others = "*"
	one, each := bound(), mapOf(Tolerance, bound())
	f := Field[spec]{
		Name: "tolerance", Shape: Tolerance,
		Doc: "How much numbers may differ: one amount, or one for each column, with * for all other columns.",
	}
	f.Set = func(s *spec, n *Node) (err error) {
		if n.Form != Map {
			s.Tolerance, err = one.read(n)
			return err
		}
		s.Tolerances, err = each.read(n)
		s.Tolerance = s.Tolerances[others]
		delete(s.Tolerances, others)
		if len(s.Tolerances) == 0 {
			s.Tolerances = nil
		}
		return err
	}
	f.Get = func(s *spec) (*Node, error) {
		all := map[string]expect.Value{}
		if _, taken := s.Tolerances[others]; taken {
			return nil, phrase.Errorf("* is not a column; to cover all columns, set Tolerance")
		}
		maps.Copy(all, s.Tolerances)
		if !s.Tolerance.IsNull() {
			if n, err := one.write(s.Tolerance); err != nil || (len(all) == 0 && n.IsText()) {
				return n, err
			}
			all[others] = s.Tolerance
		}
		if len(all) == 0 {
			return nil, nil
		}
		return each.write(all)
	}
	f.Set = once(f, "give tolerance or tolerances, not both")
	alias := Field[spec]{
		Name: "tolerances", Shape: Tolerance, Doc: "Another name for tolerance.", Set: f.Set, Get: unwritten,
	}
	return []Field[spec]{f, alias}
}

func scope() []Field[spec] {
	nulls := keyword("nulls setting", words.Nulls, rules.NullsSkip, rules.NullsPass, rules.NullsFail)
	return []Field[spec]{
		define("where", listOf(Fragments, text()), func(s *spec) *[]string { return &s.Where },
			"An SQL condition that selects the rows that the rule checks."),
		define("scope", keyword("scope", words.Scopes, rules.ScopeSuite, rules.ScopeTable),
			func(s *spec) *rules.Scope { return &s.Scope },
			"Set it to table to ignore the suite's filter."),
		define("group_by", listOf(Names, text()), func(s *spec) *[]string { return &s.GroupBy },
			"The columns to group by. Each group is checked separately."),
		define("pool_below", groupSize(), func(s *spec) *expect.Value { return &s.PoolBelow },
			"Checks the groups with fewer rows together, as one group: a count, or a percent of all rows."),
		define("skip_below", groupSize(), func(s *spec) *expect.Value { return &s.SkipBelow },
			"Leaves the groups with fewer rows unchecked: a count, or a percent of all rows."),
		define("nulls", nulls, func(s *spec) *rules.Nulls { return &s.Nulls },
			"How to count a row that cannot be checked because of a NULL; by default, it is skipped."),
	}
}

// groupSize rejects a point in a number of rows, because 1.500 may mean 1500.
func groupSize() codec[expect.Value] {
	return valueCodec(Bound, func(n *Node) (expect.Value, error) {
		v, err := parseBound(n)
		_, decimals, _ := strings.Cut(n.Text, ".")
		isScaled := strings.ContainsAny(decimals, "百千万亿")
		if v.Type() == expect.TypeNumber && decimals != "" && decimals != "0" && !isScaled {
			return v, n.Wanted("a number of rows such as 1500, or a percent such as 0.5%,")
		}
		return v, err
	})
}

func expectation() []Field[spec] {
	const both phrase.Format = "give expect or alert_if, not both"
	expected := func(s *spec) *expect.Condition { return &s.Expect }
	negated := condition()
	negated.read = func(n *Node) (expect.Condition, error) {
		c, err := condition().read(n)
		if c.IsZero() {
			return c, err
		}
		return expect.Not(c), nil
	}
	holds := define("expect", condition(), expected,
		"The condition that the metrics must meet, such as fail_rate <= 0.5%.")
	alert := define("alert_if", negated, expected,
		"A condition that the metrics must not meet. Use it instead of expect.")
	holds.Set = once(holds, both)
	alert.Set = once(alert, both)
	alert.Get = unwritten
	return []Field[spec]{
		holds, alert,
		define("warn_if", condition(), func(s *spec) *expect.Condition { return &s.WarnIf },
			"If this condition is true, a rule that would pass gives a warning instead."),
	}
}

func baseline() []Field[spec] {
	missing := keyword("choice for a missing baseline", words.MissingBaselines,
		expect.MissingUnknown, expect.MissingZero, expect.MissingFail)
	zero := keyword("choice for a baseline of zero", words.ZeroBaselines, expect.ZeroUnchanged, expect.ZeroFail)
	return []Field[spec]{
		define("baseline.runs", keyword("choice of runs", words.BaselineRuns, expect.RunsAll, expect.RunsPassed),
			func(s *spec) *expect.Runs { return &s.Baseline.Runs }, "Which runs may supply a baseline."),
		define("baseline.missing", missing,
			func(s *spec) *expect.Missing { return &s.Baseline.Missing }, "What happens when there is no baseline."),
		define("baseline.zero", zero,
			func(s *spec) *expect.Zero { return &s.Baseline.Zero }, "How a change is checked when its baseline is 0."),
		define("baseline.signed", flag(), func(s *spec) *bool { return &s.Baseline.Signed },
			"Divides a change by the baseline, not by its absolute value."),
		define("baseline.sensitivity", sensitivity(),
			func(s *spec) *expect.Sensitivity { return &s.Baseline.Sensitivity },
			"A higher sensitivity makes the range that a forecast accepts narrower."),
		define("baseline.tolerance", forecastTolerance(), func(s *spec) *expect.Value { return &s.Baseline.Tolerance },
			"A percent, such as 10%, by which a value may always differ from its forecast."),
	}
}

// forecastTolerance checks the value as it reads it, so that a mistake is at this key and not at another of baseline.
func forecastTolerance() codec[expect.Value] {
	c := bound()
	c.read = func(n *Node) (expect.Value, error) {
		v, err := bound().read(n)
		if err != nil || (expect.BaselineOptions{Tolerance: v}).Validate() != nil {
			return expect.Value{}, n.Wanted("a percent from 0% up, such as 10%,")
		}
		return v, nil
	}
	return c
}

func quarantine() []Field[spec] {
	when := keyword("quarantine setting", words.Quarantines,
		rules.QuarantineAlways, rules.QuarantineNotPassed, rules.QuarantineNever, rules.QuarantineDivert)
	return []Field[spec]{
		define("quarantine", when, func(s *spec) *rules.Quarantine { return &s.Quarantine },
			"When the failing rows are kept. With divert, a gate moves them to quarantine and publishes the rest."),
		define("quarantine_columns", listOf(Names, text()), func(s *spec) *[]string { return &s.QuarantineColumns },
			"The columns of the failing rows that are kept."),
	}
}

func labels() []Field[spec] {
	dimensions := keyword("dimension", words.Dimensions, rules.Completeness, rules.Uniqueness, rules.Validity,
		rules.Accuracy, rules.Consistency, rules.Timeliness)
	return []Field[spec]{
		define("strength", keyword("strength", words.Strengths, rules.Strong, rules.Weak),
			func(s *spec) *rules.Strength { return &s.Strength },
			"A strong rule (the default) blocks the run if it does not pass. A weak rule only gives a warning."),
		define("dimension", dimensions, func(s *spec) *rules.Dimension { return &s.Dimension },
			"The aspect of data quality that the rule is scored under."),
		define("weight", bound(), func(s *spec) *expect.Value { return &s.Weight },
			"The rule's weight in the score; 1 by default."),
		define("tags", listOf(Names, text()), func(s *spec) *[]string { return &s.Tags },
			"Labels for reports and for routing alerts."),
		define("disabled", flag(), func(s *spec) *bool { return &s.Disabled },
			"Keeps the rule in the report without running it."),
		define("allow_no_data", flag(), func(s *spec) *bool { return &s.AllowNoData },
			"Lets the rule pass when there is nothing to measure."),
		define("description", text(), func(s *spec) *string { return &s.Description },
			"What the rule is for. It may contain $[default] or $[metric]."),
		define("owner", text(), func(s *spec) *string { return &s.Owner },
			"Who answers for this rule; by default, the suite's owner."),
		define("runbook", text(), func(s *spec) *string { return &s.Runbook },
			"A link to what to do when the rule does not pass."),
		define("metadata", mapOf(Types, text()), func(s *spec) *map[string]string { return &s.Metadata },
			"Free text by key, for reports and alerts."),
		define("formerly", listOf(Names, text()), func(s *spec) *[]string { return &s.Formerly },
			"The rule's earlier IDs, whose history it continues."),
		define("remarks", mapOf(Types, text()), func(s *spec) *map[string]string { return &s.Remarks },
			"Your own notes by key, such as the extra columns of a workbook. Runs ignore them."),
	}
}
