package phrase

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/assay/assay/expect/reason"
)

// notes has a format for each code. {name} is a detail, and {quoted_name} is that detail in quotes.
var notes = map[reason.Code]Format{
	reason.NoBaseline:   "there is no {baseline} baseline for {metric}",
	reason.ZeroBaseline: "the {baseline} baseline of {metric} is 0",
	reason.NoForecast:   "there is too little history for a forecast of {metric}",
	reason.NotFinite:    "{metric} is {value}",

	reason.NoDataAllowed: "passed without data, as allowed",
	reason.NoRows:        "there are no rows in the rule's scope",
	reason.Sampled:       "measured on a sample of {sample} of the rows",
	reason.AllSkipped:    "every row was skipped because of a NULL, so nothing was checked",
	reason.RowSecurity: "row-level security applies to {table}, " +
		"so rows that this account cannot see were not checked",
	reason.RepeatedClock: "the clocks were put back, " +
		"so a time without a zone in {quoted_column} could mean two moments; it counts as the earlier one",
	reason.FutureTime:  "the latest time, {latest}, is in the future",
	reason.MatchedInGo: "the engine cannot match this pattern as Go does, so its distinct values are matched in Go",
	reason.OnlyNulls: "the {type} column {quoted_column} cannot be compared with the listed values, " +
		"so only NULL is missing",
	reason.Advice: "{text}",

	reason.GuaranteedByType: "{quoted_column} is a Go {type}, which can never break this rule",
	reason.ReadableTimesOnly: "a row whose {quoted_column} cannot be read as {as} is in no period; " +
		"the rule readable with scope: table finds such rows",
	reason.MalformedRows:    "rows that could not be read at all: {rows}",
	reason.UnreadableValues: "rows with a value that cannot be read: {rows}",

	reason.MissingColumn: "{table} has no column {quoted_column}; {hint}",
	reason.WrongType:     "the {type} column {quoted_column} should be {expected}",
	reason.ExtraColumn:   "the column {quoted_column} is extra",

	reason.Diverts:      "its failing rows are diverted, if the load is published",
	reason.PeriodMoved:  "{period}: {metric} of {rule} has moved from {before} to {now}",
	reason.PeriodFailed: "{period}: {rule} now has the status {status} ({measured})",

	reason.GroupGone: "the group has no rows now, so it counts as 0",
	reason.GroupsUnjudged: "the baseline has {groups} groups with no rows now, such as {example}; " +
		"only row_count judges those",
	reason.GroupsNoted:    "some groups have notes of their own",
	reason.GroupsPooled:   "groups below the size {size} were judged together: {groups}",
	reason.GroupsSkipped:  "groups below the size {size} were not judged: {groups}",
	reason.GroupIrregular: "the group is small and often has no rows, so it has no forecast",
	reason.GroupVanished:  "the group has had no rows since {since}; if that is right, accept it",

	reason.ShareMoved:     "{bucket}: {before} to {now}",
	reason.NewCategories:  "new categories ({count}): {examples}",
	reason.GoneCategories: "categories that are gone ({count}): {examples}",
	reason.Masked:         "the column is masked, so categories are compared only by rank, and numbers by power of ten",
	reason.AlsoFound:      "also {rule}: {measured}",
	reason.Explained:      "unusual, and reported with {rule}",

	reason.SegmentFails:    "{segment}: {failed} of the {total} failures, in {size} of the rows",
	reason.SegmentMoved:    "{segment}: from {before} to {now}",
	reason.SegmentVanished: "{segment}: from {before} to no rows",
	reason.SegmentResized:  "{segment}: from {before} to {now} of the values, which is {explains} of the change",
	reason.SeveralValues:   "{count} values of {column} explain {explains} of it: {examples}",
	reason.AllRowsFail:     "every row fails",
	reason.SpreadEvenly:    "no segment stands out; it is spread evenly over {columns}",
	reason.NoSegments:      "there is no column with a few values, by which to divide the rows",
	reason.EarlierGone:     "the rows of the earlier periods are gone, so they cannot be compared",
	reason.EarlierDiffers:  "the rows of {period} have changed: they gave {before}, and now give {now}",
	reason.ReadOnce:        "the rows came from a stream, so they cannot be read again",
	reason.CommonValues:    "commonest values: {examples}",
	reason.CommonShapes:    "commonest shapes: {examples}",
	reason.TroubleIsNew:    "it is new; the rule last passed for {period}",
	reason.TroubleSince:    "it has not passed since {period}, in {periods} checked periods",
	reason.RuleAdded:       "when it began, the rule was added",
	reason.RuleChanged:     "when it began, the rule was changed: {settings}",
	reason.SchemaChanged:   "when it began, {change}",

	reason.ColumnAdded:     "the column {quoted_column} was added, as {type}",
	reason.ColumnRemoved:   "the column {quoted_column} was removed",
	reason.ColumnNarrowed:  "the column {quoted_column} was narrowed from {before} to {type}",
	reason.ColumnRetyped:   "the column {quoted_column} was changed from {before} to {type}",
	reason.ForbiddenColumn: "the column {quoted_column} is forbidden",

	reason.SameTable:       "the table is compared with itself; is to.source missing?",
	reason.BothEmpty:       "neither table has rows to compare",
	reason.ColumnsUnpaired: "not compared, since only one table has them: {columns}",
	reason.OnlyKeys:        "only the keys were compared",
	reason.ToleranceUnused: "the tolerance has no effect, since no number is compared apart from the key",

	reason.ComparedInGo:      "the rows were compared outside the database: {why}",
	reason.ComparedAsPrinted: "{quoted_column} was compared as each source prints it",
	reason.NoChecksums:       "every row was read, without checksums: {why}",
	reason.ChecksumsDiffered: "the checksums of most ranges differ, so every row was read",
	reason.ChecksumsAgreed:   "checksums showed {rows} rows to be equal without reading them",
}

// Details gives the text of each detail of a cause by its name. It is empty for a detail that the cause lacks.
type Details func(name string) Text

func (d Details) has(name, value string) bool { return d(name).String() == value }

func (d Details) fill(format Format) Text {
	return Fill(format, func(name string) Text {
		if name, isQuoted := strings.CutPrefix(name, "quoted_"); isQuoted {
			return Plain(strconv.Quote(d(name).String()))
		}
		return d(name)
	})
}

// Note returns the text of a note.
func Note(code reason.Code, d Details) Text {
	format, known := notes[code]
	if !known {
		return Plain(string(code))
	}
	text := d.fill(cmp.Or(variant(code, d), format))
	switch {
	case code == reason.ZeroBaseline && d.has("option", "fail"):
		return New("%s, and the value is not", text)
	case code == reason.ZeroBaseline, d.has("option", "zero"):
		return New("%s, so the change counts as 0", text)
	case d.has("option", "fail"):
		return New("%s, and one is required", text)
	case code == reason.NoBaseline, code == reason.NoForecast:
		return New("%s yet", text)
	case code == reason.NoDataAllowed:
		return New("%s: %s", text, NoData(reason.Code(d("because").String()), d))
	case (code == reason.SegmentMoved || code == reason.SegmentVanished) && !d("explains").IsZero():
		return New("%s, which is %s of the change", text, d("explains"))
	case code == reason.ShareMoved && d.has("aspect", "lengths"):
		return New("length %s", text)
	case code == reason.PeriodMoved && !d("change").IsZero():
		return New("%s (%s)", text, d("change"))
	}
	return text
}

// variant returns the wording that suits the details better than the usual one, if there is one.
func variant(code reason.Code, d Details) Format {
	switch {
	case code == reason.GroupsUnjudged && d.has("groups", "1"):
		return "the baseline has 1 group with no rows now, such as {example}; only row_count judges those"
	case code == reason.ShareMoved && d("bucket").IsZero():
		return `"": {before} to {now}`
	case code == reason.WrongType && d("type").IsZero():
		return "the column {quoted_column} has no declared type, and should be {expected}"
	}
	return ""
}

// NoData says why a rule has no data.
func NoData(code reason.Code, d Details) Text { return d.fill(noData(code, d)) }

func noData(code reason.Code, d Details) Format {
	switch code {
	case reason.EmptyScope:
		if d.has("filtered", "true") {
			return "{table} has no rows in the suite's scope"
		}
		return "{table} has no rows"
	case reason.ClosedDay:
		return "the calendar says that no data is due"
	case reason.EmptySample:
		return "the sample has no rows"
	case reason.NoRows:
		return "{undefined} is undefined: there are no rows in the rule's scope"
	case reason.NoValue:
		return "{undefined} is undefined: the query returned no row, or NULL"
	case reason.OneSideEmpty:
		return "only one of the two tables has values"
	case reason.RowsOutsideScope:
		return "the query found failing rows, although there are none in the rule's scope"
	}
	return "{undefined} is undefined: there are too few values"
}
