package workbook

import (
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// exampleTable is the table name in the rows of the Examples sheet. Reading skips those rows.
const exampleTable = "your_table"

// wordedSamples are the cells of examples that have words, which are translated.
var wordedSamples = []phrase.Format{
	"example|new, paid, shipped", "example|test, hive_empty, hive_none", "example|status <> 'refunded'",
	"example|select count(*) from @[tableName] where status = 'new'",
	"example|value > 0", "example|value < 100", "example|value >= 8", "example|value <= 14", "example|value < 2h",
	"example|value between 20 and 200", "example|fail_rate <= 0.5%", "example|forecast(value)",
	"example|value > 0 and change(value, 7d) within 20%",
}

// samples are the default cells of the examples.
var samples = row{
	columnHeader: "amount", "expect": "value > 0", "min": "0", "max": "10000", "values": "new, paid, shipped",
	patternHeader: `ORD-\d{10}`, "keyword": "@", "op": "<=", "other": "credit_limit", "p": "0.95", "aggregate": "sum",
	"to.table": "other_table", "types": "id: integer, email: text",
	"sql": "select * from @[tableName] where amount < 0",
}

// kindSamples replace or add to the samples for some kinds.
var kindSamples = map[rules.Kind]row{
	rules.KindNotNull:     {columnHeader: "id, customer_id"},
	rules.KindIsNull:      {columnHeader: "deleted_at"},
	rules.KindNotEmpty:    {columnHeader: "email", "strength": "weak"},
	rules.KindComplete:    {columnHeader: "city, street", "missing": "hive_none, hive_empty, N/A"},
	rules.KindBetween:     {"max": "10000", "where": "status <> 'refunded'"},
	rules.KindIn:          {columnHeader: "status"},
	rules.KindNotIn:       {columnHeader: "status", "values": "test, hive_empty, hive_none"},
	rules.KindNotMatches:  {columnHeader: "order_no", patternHeader: `TEST-\d+`},
	rules.KindContains:    {columnHeader: "email"},
	rules.KindNotContains: {columnHeader: "city"},
	rules.KindLength:      {columnHeader: "order_no", "min": "8", "max": "14"},
	rules.KindDateFormat:  {columnHeader: "birthday", "layouts": "yyyy-MM-dd"},
	rules.KindSatisfies:   {"sql": "amount = price * quantity"},
	rules.KindReferences:  {columnHeader: "customer_id", "to.table": "customers", "to.columns": "id"},
	rules.KindUnique:      {columnHeader: "shop, order_no"},
	rules.KindPrimaryKey:  {columnHeader: "id"},
	rules.KindNoGaps:      {columnHeader: "created_at", "step": "1h"},
	rules.KindNoOverlaps:  {columnHeader: "valid_from, valid_to", "key": "customer_id"},
	rules.KindRowCount:    {"expect": "value > 0 and change(value, 7d) within 20%"},
	rules.KindSum:         {"expect": "forecast(value)", "group_by": "shop"},
	rules.KindAvg:         {"expect": "value between 20 and 200"},
	rules.KindMinLength:   {columnHeader: "order_no", "expect": "value >= 8"},
	rules.KindMaxLength:   {columnHeader: "order_no", "expect": "value <= 14"},
	rules.KindFreshness:   {columnHeader: "created_at", "expect": "value < 2h"},
	rules.KindSameRows:    {columnHeader: "amount, status", "key": "id"},

	rules.KindDrift:         {columnHeader: "status", "of": "nulls, categories", "strength": "weak"},
	rules.KindNoWhitespace:  {columnHeader: "order_no"},
	rules.KindSameAggregate: {columnHeader: "amount"},

	rules.KindMatches: {
		columnHeader: "email", formatHeader: "email", "expect": "fail_rate <= 0.5%", "strength": "weak",
	},
	rules.KindSQLValue: {"sql": "select count(*) from @[tableName] where status = 'new'", "expect": "value < 100"},
}

// examples returns a valid rule of each kind.
func (w *writer) examples() (rows []row, err error) {
	for _, k := range dq.Kinds() {
		spec, err := w.example(k)
		if err != nil {
			return nil, phrase.Errorf("the example of %s: %w", k.Name, err)
		}
		spec.Description = w.language.say(kinds.Named(k.Name).Summary)
		cells, err := w.rule(spec)
		if err != nil {
			return nil, err
		}
		for name, text := range cells {
			isText := func(sample phrase.Format) bool { return English.say(sample) == text }
			if i := slices.IndexFunc(wordedSamples, isText); i >= 0 {
				cells[name] = w.language.say(wordedSamples[i])
			}
		}
		cells[tableHeader] = exampleTable
		rows = append(rows, cells)
	}
	return rows, nil
}

// example builds a rule of one kind. It sets the required arguments, and then others until the rule is valid.
func (w *writer) example(k dq.KindInfo) (spec rules.Spec, err error) {
	spec.Kind = k.Name
	set := func(name, text string) {
		if text == "" || err != nil {
			return
		}
		h := w.named[name]
		var n *field.Node
		n, err = w.readCell(h, textCell(text), Limits{Nesting: 1}.ofCell())
		if err == nil {
			err = h.rule.Set(&spec, n)
		}
	}
	sample := func(name string) {
		if name == "to" {
			name = "to.table"
		}
		if kindSamples[k.Name][name] == "" {
			set(name, samples[name])
		}
	}
	for name, text := range kindSamples[k.Name] {
		set(name, text)
	}
	if k.NeedsColumns {
		sample(columnHeader)
	}
	if k.Metrics[0] == "value" { // Without an expectation, such a rule only records its value.
		sample("expect")
	}
	for i, name := range k.Args {
		if i < len(k.Required) || (dq.Suite{Table: exampleTable, Rules: []rules.Rule{spec}}).Validate() != nil {
			sample(name)
		}
	}
	return spec, err
}

// kindsGuide explains each kind. The drop-down list of kinds takes its choices from the first column.
func (w *writer) kindsGuide() [][]string {
	l := w.language
	rows := [][]string{l.sayAll("Name of the kind", "What it does", "Columns it checks", "It needs", "It may take",
		"Metrics, the main one first", "Counts towards", "In Chinese")}
	for _, k := range dq.Kinds() {
		columns := phrase.Word("columns|none")
		if k.EachColumn {
			columns = phrase.Word("a rule for each")
		} else if k.TakesColumns {
			columns = phrase.Word("all together")
		}
		if k.TakesColumns && !k.NeedsColumns {
			columns = phrase.New("%s, or none", columns)
		}
		var needs, takes []string
		for _, h := range w.headers {
			parent, _, _ := strings.Cut(h.name, ".")
			if slices.Contains(k.Required, parent) && (parent != "to" || h.name == "to.table") {
				needs = append(needs, l.header(h))
			} else if h.role == ofRule && (slices.Contains(k.Args, parent) || slices.Contains(k.Options, parent)) {
				takes = append(takes, l.header(h))
			}
		}
		name := string(k.Name)
		rows = append(rows, []string{
			l.word(name, chineseKinds),
			l.say(kinds.Named(k.Name).Summary),
			columns.In(l.tag()),
			strings.Join(needs, ", "),
			strings.Join(takes, ", "),
			strings.Join(k.Metrics, ", "),
			l.word(string(k.Dimension), chineseKeywords),
			l.pick(Chinese.word(name, chineseKinds), name),
		})
	}
	return rows
}

// advice is the start of the guide. Each item is a topic and its text.
var advice = [][2]phrase.Format{
	{
		"One rule in each row",
		"Fill in the Rules sheet. Rows without a suite form one suite for each table. " +
			"Put the settings for a whole suite on the Suites sheet.",
	},
	{
		"topic|Monitors",
		"To watch a table without writing rules, name it on the Suites sheet, and write yes under suite.monitor.",
	},
	{
		"topic|Patterns",
		"Under the matching headers, * is any text and ? is any one character. " +
			"Rows with the same pattern of tables and no suite form one suite.",
	},
	{
		"topic|Lists",
		`Separate values with commas. If a value contains a comma, put it in "double quotes". ` +
			"hive_none is NULL and hive_empty is empty text.",
	},
	{
		"topic|Expectations",
		"For example: fail_rate <= 0.5%; value between 10 and 20; value < 2h; change(value, 7d) within 20%; " +
			"forecast(value). Without an expectation, no row may fail, and a value is only recorded.",
	},
	{
		"Your own notes",
		"You can add your own columns, and they are kept with the rules. " +
			"Start a header with # if it is like one of those below. " +
			"A sheet is ignored if its name starts with #, and a row if its only cell starts with #.",
	},
	{
		"More columns",
		"In a blank workbook, the less common columns are folded away. Click the + above the headers to see them.",
	},
	{
		"topic|Pasting",
		"The cells are formatted as Text, so that long numbers and codes stay as typed. Paste values only.",
	},
}

func (w *writer) columnsGuide() [][]string {
	l := w.language
	rows := [][]string{l.sayAll("Topic or header", "What to write", "Choices", "In Chinese")}
	for _, a := range advice {
		rows = append(rows, l.sayAll(a[:]...))
	}
	rows = append(rows, nil)
	for _, h := range w.headers {
		var choices []string
		if h.name != kindHeader {
			choices = l.offers(h)
		}
		rows = append(rows, []string{
			l.header(h),
			l.say(h.doc),
			strings.Join(choices, ", "),
			l.pick(Chinese.header(h), English.header(h)),
		})
	}
	return rows
}
