package kinds

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// UsualRepeats describes the monitor of repeated rows.
const UsualRepeats phrase.Format = "no more rows are repeated than usual"

// DescriptionText returns the rule's description. Only one that Assay has written can be translated.
func (r *Rule) DescriptionText() phrase.Text {
	switch {
	case !r.described.IsZero():
		return r.described
	case r.Monitor == OfRepeats:
		return phrase.Word(UsualRepeats)
	}
	return phrase.Plain(r.Description)
}

// ShownDescription returns the description in the suite's language.
func (r *Rule) ShownDescription() string { return r.DescriptionText().In(r.Suite.Language) }

// Describe writes the description of a rule that has none.
func (k *Kind) Describe(s *rules.Spec) phrase.Text {
	columns := phrase.List(s.Columns)
	if len(s.Columns) > 1 && k.Name != rules.KindComplete {
		columns = phrase.New("(%s)", columns)
	}
	text := phrase.Fill(k.descriptionOf(s), func(name string) phrase.Text {
		switch name {
		case "columns":
			return columns
		case "range":
			return rangeText(s.Args)
		case "aggregate":
			return aggregateText(s.Aggregate, columns)
		case "shape":
			return shapeText(s.Args)
		case "to":
			return phrase.Plain(sqltext.WithoutOptionalQuotes(s.To.Table))
		case "sql":
			return oneLine(s.SQL)
		}
		return argumentText(&s.Args, name)
	})
	if s.Against == rules.ScopeTable {
		text = phrase.New("%s in the whole table", text)
	}
	if len(s.Where) > 0 {
		where := phrase.Join(lists.Map(s.Where, oneLine), phrase.Word("condition| and "))
		text = phrase.New("%s, where %s", text, where)
	}
	if len(s.GroupBy) > 0 {
		text = phrase.New("%s, for each %s", text, phrase.List(s.GroupBy))
	}
	return text
}

// descriptionOf prefers a wording that suits the arguments better than the kind's usual one.
func (k *Kind) descriptionOf(s *rules.Spec) phrase.Format {
	switch {
	case k.Family == Drift && s.To.Table != "":
		return "the distribution of {columns} is like that in {to}"
	case k.Name == rules.KindZero && capsPasses(s.Expect):
		return "capped|{columns} is zero"
	case k.Name == rules.KindNegative && capsPasses(s.Expect):
		return "capped|{columns} is negative"
	case k.Name == rules.KindBetween && s.Min == zero && !s.MinExclusive && s.Max.IsNull():
		return "{columns} is at least 0"
	}
	return k.phrase
}

func oneLine(sql string) phrase.Text { return phrase.Plain(strings.Join(strings.Fields(sql), " ")) }

var aggregates = map[rules.Kind]phrase.Format{
	rules.KindCount: "count({columns})", rules.KindDistinctCount: "distinct_count({columns})",
	rules.KindSum: "sum({columns})", rules.KindAvg: "avg({columns})",
	rules.KindMin: "min({columns})", rules.KindMax: "max({columns})", rules.KindRowCount: "aggregate|row_count",
}

func aggregateText(aggregate rules.Kind, columns phrase.Text) phrase.Text {
	return phrase.Fill(aggregates[aggregate], func(string) phrase.Text { return columns })
}

var formatWords = map[rules.Format]phrase.Format{
	rules.Email: "format|email", rules.IPv4: "format|ipv4", rules.UUID: "format|uuid",
	rules.CNMobile: "format|cn_mobile", rules.CNLandline: "format|cn_landline", rules.CNID: "format|cn_id",
	rules.CNIDStrict: "format|cn_id_strict", rules.CNPostalCode: "format|cn_postal_code",
}

func shapeText(a rules.Args) phrase.Text {
	if format, ok := formatWords[a.Format]; ok && a.Pattern == "" {
		return phrase.Word(format)
	}
	return phrase.Plain(cmp.Or(string(a.Format), a.Keyword, a.Pattern))
}

func argumentText(args *rules.Args, name string) phrase.Text {
	i := slices.IndexFunc(kindArguments, func(a argument.Argument[rules.Args]) bool { return a.Name == name })
	field := kindArguments[i].In(args)
	if values, ok := field.(*[]expect.Value); ok {
		const shown = 8
		texts := lists.Map((*values)[:min(len(*values), shown)], func(v expect.Value) string {
			return cmp.Or(v.String(), `""`)
		})
		return display.AndMore(phrase.List(texts), len(*values)-shown)
	}
	return phrase.Plain(fmt.Sprint(reflect.ValueOf(field).Elem()))
}

func rangeText(a rules.Args) phrase.Text {
	var low, high phrase.Text
	switch {
	case a.MinExclusive && !a.Min.IsNull():
		low = phrase.New("above %s", display.Worded(a.Min))
	case !a.Min.IsNull():
		low = phrase.New("at least %s", display.Worded(a.Min))
	}
	switch {
	case a.MaxExclusive && !a.Max.IsNull():
		high = phrase.New("below %s", display.Worded(a.Max))
	case !a.Max.IsNull():
		high = phrase.New("at most %s", display.Worded(a.Max))
	}
	return phrase.Join([]phrase.Text{low, high}, phrase.Word("range| and "))
}
