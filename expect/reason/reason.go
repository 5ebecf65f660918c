// Package reason lists the codes that explain a rule's status and the notes on its result.
//
// The wording of a message may change between releases, but a [Code] never does. Programs should
// therefore test codes, not messages. Later releases may add codes. If you do not know a code, use
// the status of the result instead.
//
// The names in parentheses below are the keys of the details that come with a code. Any other numbers
// are in the result's metrics. A rule with groups has the code of its worst group, and the details
// (groups, worst_groups) count its groups.
package reason

// Code is a stable name for a cause. In JSON it is a string.
type Code string

// Why a rule passed, warned or was not run.
const (
	Met           Code = "met"             // The expectation was met.
	Recorded      Code = "recorded"        // The rule has no expectation, so it only recorded its value.
	Untested      Code = "untested"        // A test had no baseline or forecast, so it could not fail.
	NoDataAllowed Code = "no_data_allowed" // There was nothing to measure, and that is allowed (because).
	// Explained means that a monitor found something that is part of the finding of another monitor (rule).
	Explained Code = "explained"
	WarnIf    Code = "warn_if"  // The expectation was met, but the warning condition was true.
	Disabled  Code = "disabled" // The rule is switched off.
)

// Why a rule failed.
const (
	NotMet    Code = "not_met"    // The expectation was not met.
	NotFinite Code = "not_finite" // A metric is NaN or infinite (metric, value).
	// GroupVanished means that a sizeable group still has no rows, and nobody has accepted that (since).
	GroupVanished Code = "group_vanished"
	// BaselineRequired means that a baseline is missing or 0, and the rule's options make that a failure (condition).
	BaselineRequired Code = "baseline_required"
)

// Why a rule has no data.
const (
	EmptyScope       Code = "empty_scope"        // The suite has no rows to check (table, filtered).
	ClosedDay        Code = "closed_day"         // The calendar says that no data is due.
	EmptySample      Code = "empty_sample"       // The sample contains no rows.
	NoRows           Code = "no_rows"            // The rule's own scope has no rows (undefined).
	NoValue          Code = "no_value"           // The rule's query returned no row, or NULL (undefined).
	TooFewValues     Code = "too_few_values"     // There are too few values to compute a tested metric (undefined).
	OneSideEmpty     Code = "one_side_empty"     // Only one of two compared tables has values.
	RowsOutsideScope Code = "rows_outside_scope" // A query found failing rows, but the rule's scope is empty.
	NoDataRecorded   Code = "no_data_recorded"   // In a backtest, the period's own run had no data.
)

// Why a rule could not be measured.
const (
	Unavailable      Code = "unavailable"       // A source or the history was unreachable, or the connection was lost.
	Timeout          Code = "timeout"           // A time limit or a deadline was exceeded.
	Canceled         Code = "canceled"          // The run's context was canceled.
	Denied           Code = "denied"            // The account lacks a privilege.
	QueryFailed      Code = "query_failed"      // The engine returned another error.
	MissingColumn    Code = "missing_column"    // The table has no such column (table, column, hint).
	WrongType        Code = "wrong_type"        // A column's type does not suit the rule (column, type).
	UnreadableValues Code = "unreadable_values" // Some values cannot be read as the rule needs (column, rows).
	LimitExceeded    Code = "limit_exceeded"    // The rule needs more than a limit allows (limit).
	Invalid          Code = "invalid"           // The rule or its suite cannot run as it is written.
)

// Why a suite in a batch was not measured. Each of its rules has the status error and one of these codes.
const (
	HeldUp            Code = "held_up"            // A suite that it depends on is blocked (suite, series, period).
	UpstreamUnchecked Code = "upstream_unchecked" // A suite that it depends on has no run for the period (suite).
	NotReady          Code = "not_ready"          // It is still waiting for its data (deadline).
	DeadlineMissed    Code = "deadline_missed"    // Its data was not ready by its deadline (deadline).
	Stopped           Code = "stopped"            // The run was stopped on purpose, as by a shutdown.
)

// Why one row broke a rule. The code can also be [NotMet], [UnreadableValues] or [MalformedRows].
const (
	RepeatedKey Code = "repeated_key" // An earlier row has the same key.
)

// The codes of the notes of a diagnosis. A segment is text, such as "country = DE and app = ios".
const (
	SegmentFails    Code = "segment_fails"    // A segment has many of the failures (segment, failed, total, size).
	SegmentMoved    Code = "segment_moved"    // A segment's own value has changed (segment, before, now, explains).
	SegmentVanished Code = "segment_vanished" // A segment has no rows any more (segment, before, explains).
	SegmentResized  Code = "segment_resized"  // A segment's share of the rows has changed (the same as SegmentMoved).
	SeveralValues   Code = "several_values"   // Some values of a column share it (column, count, examples, explains).
	AllRowsFail     Code = "all_rows_fail"    // No row passes, so there is nothing to compare with.
	SpreadEvenly    Code = "spread_evenly"    // No segment stands out (columns).
	NoSegments      Code = "no_segments"      // No column has few enough values to divide the rows.
	EarlierGone     Code = "earlier_gone"     // The rows of the baseline cannot be measured again.
	EarlierDiffers  Code = "earlier_differs"  // An earlier period no longer has its stored value (period, before, now).
	ReadOnce        Code = "read_once"        // The rows came from a stream, and cannot be read again.
	CommonValues    Code = "common_values"    // The commonest values of the failing rows (examples).
	CommonShapes    Code = "common_shapes"    // The commonest shapes of the failing text (examples).
	TroubleIsNew    Code = "trouble_is_new"   // The rule passed in the last period that was checked (period).
	TroubleSince    Code = "trouble_since"    // The rule has not passed since a period (period, periods).
	RuleAdded       Code = "rule_added"       // The suite did not have the rule before the trouble began.
	RuleChanged     Code = "rule_changed"     // The rule was changed when the trouble began (settings).
	SchemaChanged   Code = "schema_changed"   // The columns changed when the trouble began (change).
)

// The codes of notes. A note can also have the code [NoDataAllowed], [NotFinite], [NoRows], [Explained] or
// [UnreadableValues].
// On a schema rule, a note with [MissingColumn], [WrongType] or [ExtraColumn] names each difference.
const (
	NoBaseline   Code = "no_baseline"   // History has no such baseline (metric, baseline, option).
	ZeroBaseline Code = "zero_baseline" // The baseline of a change is 0 (metric, baseline, option).
	NoForecast   Code = "no_forecast"   // History is too short for a forecast (metric, option).

	Sampled       Code = "sampled"        // Only a sample was measured (sample).
	AllSkipped    Code = "all_skipped"    // Every row was skipped because of a NULL.
	RowSecurity   Code = "row_security"   // Row-level security may hide rows from the account (table).
	RepeatedClock Code = "repeated_clock" // Clocks went back in the period, and the times have no zone (column).
	FutureTime    Code = "future_time"    // The latest time is in the future (latest).
	MatchedInGo   Code = "matched_in_go"  // The engine could not match the pattern itself.
	OnlyNulls     Code = "only_nulls"     // A column of an unknown type was tested only for NULL (column, type).
	ExtraColumn   Code = "extra_column"   // The table has a column that is not listed (column).
	Advice        Code = "advice"         // The rule may not do what its author meant (text).

	GuaranteedByType  Code = "guaranteed_by_type"  // No value of the field's Go type can break the rule (column, type).
	ReadableTimesOnly Code = "readable_times_only" // A row whose time cannot be read is in no period (column, as).
	MalformedRows     Code = "malformed_rows"      // Some lines or messages could not be read at all (rows).

	Diverts Code = "diverts" // The rule's failing rows are taken out of the load.
	// PeriodMoved means that a metric of an earlier period differs from the history (period, rule, metric, before,
	// now, change).
	PeriodMoved Code = "period_moved"
	// PeriodFailed means that a rule does not pass in an earlier period, which was not known (period, rule, status,
	// measured).
	PeriodFailed Code = "period_failed"

	GroupGone      Code = "group_gone"      // The group has no rows now, so it counts 0.
	GroupsUnjudged Code = "groups_unjudged" // Groups of the baseline have no rows now (groups, example).
	GroupsNoted    Code = "groups_noted"    // Some groups have notes of their own.
	GroupsPooled   Code = "groups_pooled"   // Small groups were judged together (groups, size).
	GroupsSkipped  Code = "groups_skipped"  // Small groups were not judged (groups, size).
	GroupIrregular Code = "group_irregular" // A small group often has no rows, so it has no forecast.

	ShareMoved     Code = "share_moved"     // Part of a distribution has moved (aspect, bucket, before, now).
	NewCategories  Code = "new_categories"  // No earlier period has these categories (count, examples).
	GoneCategories Code = "gone_categories" // These usual categories have no rows (count, examples).
	Masked         Code = "masked"          // A mask limits what the drift of a column can show.
	AlsoFound      Code = "also_found"      // Another monitor's result is part of this finding (rule, measured).

	ColumnAdded     Code = "column_added"     // The table has a new column (column, type).
	ColumnRemoved   Code = "column_removed"   // The table has lost a column (column, before).
	ColumnNarrowed  Code = "column_narrowed"  // A column's type holds fewer values than it did (column, before, type).
	ColumnRetyped   Code = "column_retyped"   // A column's type has changed in another way (column, before, type).
	ForbiddenColumn Code = "forbidden_column" // The table has a column that it must not have (column).

	SameTable       Code = "same_table"       // A table is compared with itself.
	BothEmpty       Code = "both_empty"       // Neither of two compared tables has rows.
	ColumnsUnpaired Code = "columns_unpaired" // Only one table has these columns (columns).
	OnlyKeys        Code = "only_keys"        // Only the keys were compared.
	ToleranceUnused Code = "tolerance_unused" // No number is compared, so the tolerance has no effect.

	ComparedInGo      Code = "compared_in_go"      // One database could not compare its two tables itself (why).
	ComparedAsPrinted Code = "compared_as_printed" // An unknown type was compared across sources as text (column).
	NoChecksums       Code = "no_checksums"        // Checksums could not be used (why).
	ChecksumsDiffered Code = "checksums_differed"  // Most ranges differed, so every row was read.
	ChecksumsAgreed   Code = "checksums_agreed"    // Some rows were found equal without reading them (rows).
)
