package suitefile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/rules"
)

func suiteOf(list ...rules.Rule) []dq.Suite { return []dq.Suite{{Table: "t", Rules: specs(list...)}} }

func TestImportMergesByRuleID(t *testing.T) {
	mobile := rules.NewElement("mobile", rules.NotNull(), rules.NotEmpty())
	for name, c := range map[string]struct{ existing, incoming, overwritten, skipped []dq.Suite }{
		"in place": {
			suiteOf(rules.Unique("id"), rules.RowCount()), suiteOf(rules.Sum("a"), rules.Unique("id").Weak()),
			suiteOf(rules.Unique("id").Weak(), rules.RowCount(), rules.Sum("a")), suiteOf(rules.Unique("id"), rules.RowCount(), rules.Sum("a")),
		},
		"a name whose arguments changed": {
			suiteOf(rules.AtMost("a", 1).Named("cap")), suiteOf(rules.AtMost("a", 2).Named("cap")),
			suiteOf(rules.AtMost("a", 2).Named("cap")), suiteOf(rules.AtMost("a", 1).Named("cap")),
		},
		"overlapping columns": {
			suiteOf(rules.NotNull("a", "b", "c")), suiteOf(rules.NotNull("c", "d").Weak()),
			suiteOf(rules.NotNull("a", "b"), rules.NotNull("c", "d").Weak()), suiteOf(rules.NotNull("a", "b", "c"), rules.NotNull("d").Weak()),
		},
		"the same rules, gathered another way": {
			suiteOf(rules.NotNull("a", "b")), suiteOf(rules.NotNull("b"), rules.NotNull("a")),
			suiteOf(rules.NotNull("a", "b")), suiteOf(rules.NotNull("a", "b")),
		},
		"a named rule left with one column keeps its ID": {
			suiteOf(rules.NotNull("a", "b").Named("n")), suiteOf(rules.NotNull("b").Named("n(b)").Weak()),
			suiteOf(rules.NotNull("a").Named("n(a)"), rules.NotNull("b").Named("n(b)").Weak()), suiteOf(rules.NotNull("a", "b").Named("n")),
		},
		"an element that has grown": {
			suiteOf(rules.NewElement("mobile", rules.NotNull().Weak()).On("a")), suiteOf(mobile.On("a")),
			suiteOf(mobile.On("a")), suiteOf(rules.NewElement("mobile", rules.NotNull().Weak()).On("a"), rules.NotEmpty("a").Named("mobile.not_empty(a)")),
		},
	} {
		for on, want := range map[suitefile.OnConflict][]dq.Suite{suitefile.Overwrite: c.overwritten, suitefile.Skip: c.skipped} {
			before := fmt.Sprint(c.existing, c.incoming)
			merged, _, err := suitefile.Import(c.existing, c.incoming, on)
			require.NoError(t, err, name)
			assert.Equal(t, want, merged, "%s, %s", name, on)
			assert.Equal(t, before, fmt.Sprint(c.existing, c.incoming), "the arguments are left as they were")

			again, changes, err := suitefile.Import(merged, c.incoming, on)
			require.NoError(t, err)
			assert.Equal(t, merged, again, "a second import changes nothing")
			assert.NotRegexp(t, `\b(added|changed)`, fmt.Sprint(changes))
		}
	}
}

func TestThePreviewListsTheRulesThatStay(t *testing.T) {
	existing, incoming := suiteOf(rules.AtMost("a", 5000), rules.NotNull("a", "b")), suiteOf(rules.AtMost("a", 9000), rules.NotNull("a"))
	for _, on := range []suitefile.OnConflict{suitefile.Overwrite, suitefile.Skip} {
		_, changes, err := suitefile.Import(existing, incoming, on)
		require.NoError(t, err)
		assert.Equal(t, "[unchanged t added t: between(a, max=9000) unchanged t: not_null(a) kept t: between(a, max=5000) kept t: not_null(b)]",
			fmt.Sprint(changes))
	}
}

func TestImportOfSettings(t *testing.T) {
	counted := specs(rules.RowCount())
	existing := []dq.Suite{{Table: "t", Owner: "old", Params: map[string]any{"n": int64(1)}, Rules: counted}, {Table: "kept", Rules: counted}}
	incoming := []dq.Suite{{Name: "t", Table: "t", Owner: "new", Params: map[string]any{"n": 1}, Rules: counted}}

	merged, changes, err := suitefile.Import(existing, incoming, suitefile.Overwrite)
	require.NoError(t, err)
	assert.Equal(t, []dq.Suite{incoming[0], existing[1]}, merged)
	assert.Equal(t, "[changed t (owner) unchanged t: row_count]", fmt.Sprint(changes))

	merged, changes, err = suitefile.Import(existing, incoming, suitefile.Skip)
	require.NoError(t, err)
	assert.Equal(t, existing, merged)
	assert.Equal(t, "[skipped t (owner) unchanged t: row_count]", fmt.Sprint(changes))
}

func TestImportTellsSeriesApart(t *testing.T) {
	existing := []dq.Suite{{Table: "t", Series: "a", Rules: specs(rules.RowCount())}, {Table: "t", Series: "b", Rules: specs(rules.RowCount())}}
	merged, _, err := suitefile.Import(existing, []dq.Suite{{Table: "t", Series: "b", Rules: specs(rules.Sum("x"))}}, suitefile.Overwrite)
	require.NoError(t, err)
	assert.Equal(t, []dq.Suite{existing[0], {Table: "t", Series: "b", Rules: specs(rules.RowCount(), rules.Sum("x"))}}, merged)
}

func TestAnInvalidImportGivesNothing(t *testing.T) {
	existing := []dq.Suite{{Table: "t", Where: "a > 0", Rules: specs(rules.RowCount())}, {Table: "broken"}}
	fine := dq.Suite{Table: "u", Rules: specs(rules.RowCount())}
	for want, suite := range map[string]dq.Suite{
		"needs a column":                 {Table: "v", Rules: specs(rules.NotNull())},
		"the rule is nil":                {Table: "t", Rules: []rules.Rule{nil}},
		"two suites of one set":          fine,
		`the existing suite "broken"`:    {Table: "broken", Rules: fine.Rules},
		`once merged, suite "t" is inva`: suiteOf(rules.SameAggregate(rules.RowCount(), rules.Target{Table: "u"}))[0],
	} {
		merged, changes, err := suitefile.Import(existing, []dq.Suite{fine, suite}, suitefile.Skip)
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, want)
		assert.Nil(t, merged)
		assert.Nil(t, changes)
	}
	_, _, err := suitefile.Import(nil, []dq.Suite{fine}, "")
	assert.ErrorIs(t, err, dq.ErrInvalid)
}

func TestABundleHoldsJustWhatItsSuitesUse(t *testing.T) {
	all := read(t, `
formats: {used: a+, unused: b+}
templates: {inner: {kind: matches, format: used}, spare: {kind: matches, format: unused}}
elements: {outer: {template: inner}, extra: {template: spare}}
suites:
  - {table: t, rules: [{element: outer, column: a}, {kind: matches, column: b, format: email}]}
  - {table: u, rules: {element: extra, column: a}}`)
	bundle, err := all.Bundle(dq.Selection{Names: []string{"t"}})
	require.NoError(t, err)
	assert.Equal(t, suitefile.File{Suites: all.Suites[:1], Formats: all.Formats[1:], Templates: all.Templates[:1], Elements: all.Elements[1:]}, bundle)

	var text strings.Builder
	require.NoError(t, bundle.WriteYAML(&text))
	assert.Equal(t, bundle, read(t, text.String()))

	_, err = all.Bundle(dq.Selection{Names: []string{"tt"}})
	assert.ErrorContains(t, err, `did you mean "t"`)
}

func TestABundleHoldsNoSecret(t *testing.T) {
	bundle := func(s dq.Suite) error {
		s.Name = "s"
		s.Rules = specs(rules.NotNull("password"))
		_, err := suitefile.File{Suites: []dq.Suite{s}}.Bundle(dq.Selection{})
		return err
	}
	for _, s := range []dq.Suite{
		{Source: "postgres://me:hunter2@db/shop"},
		{Query: "select * from postgres_scan('postgres://me:hunter2@db/shop', 'public', 't')"},
		{Wait: &dq.Wait{Deadline: time.Hour, Until: "EXISTS (SELECT 1 FROM postgres_scan('postgres://me:hunter2@db/shop', 'public', 't'))"}},
		{Session: []string{"SET s3_secret_access_key = 'hunter2'"}},
		{Session: []string{"set app.password to 'hunter2'"}},
		{Params: map[string]any{"api_key": "hunter2"}},
	} {
		err := bundle(s)
		require.ErrorContains(t, err, "seems to hold a secret")
		assert.NotContains(t, err.Error(), "hunter2")
	}
	assert.NoError(t, bundle(dq.Suite{
		Source: "oltp", Session: []string{"SET s3_secret_access_key = ${key}", "SET work_mem = '1GB'"},
		Params: map[string]any{"password_length": 8, "partition_key": "day"},
	}))
}

func TestCopiesShareNothingWithTheirOriginals(t *testing.T) {
	original := version1Suites()
	for _, s := range []dq.Suite{suitefile.CopyTo(original[0], "other"), suitefile.Reassign(original, "other")[0]} {
		s.Tags[0], s.GroupBy[0], s.Session[0], s.Params["floor"], s.Rules[0] = "", "", "", 9, nil
	}
	assert.Equal(t, version1Suites(), original)
	assert.NoError(t, suitefile.CopyTo(original[3], "in_place_of_the_query").Validate())
}
