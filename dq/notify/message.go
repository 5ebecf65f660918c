package notify

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Message is one alert. Templates receive it, and a [Webhook] sends it as JSON.
type Message struct {
	ID     string    `json:"id"`     // stays the same if the message is sent again
	Time   time.Time `json:"time"`   // when the run finished, or when the reminder was due
	Title  string    `json:"title"`  // one line
	Status dq.Status `json:"status"` // the run's status, or the worst status in a digest
	// Summary has a line for each suite, if the findings are of several.
	Summary  []string  `json:"summary,omitempty"`
	Findings []Finding `json:"findings"`
	Omitted  int       `json:"omitted,omitzero"` // how many findings did not fit the service's size limit
	To       []string  `json:"to,omitempty"`     // see [To]

	wording wording
}

// Finding is the part of a message about one rule. Each text is one line, and long texts are truncated.
// Description, Detail, Measured and Why are in the language of the channel that shows it; see [WithLanguage].
type Finding struct {
	RunID        string    `json:"run_id"`
	URL          string    `json:"url,omitzero"` // of the run's page, if the channel has [WithRunURL]
	Suite        string    `json:"suite"`
	Series       string    `json:"series,omitzero"`
	Table        string    `json:"table,omitzero"`
	Period       string    `json:"period"` // the length, such as "1d"
	BusinessTime time.Time `json:"business_time,omitzero"`
	Owner        string    `json:"owner,omitzero"` // the rule's, or else the suite's
	Tags         []string  `json:"tags,omitempty"` // the suite's and the rule's

	Rule        string            `json:"rule"` // its ID
	Description string            `json:"description,omitzero"`
	Runbook     string            `json:"runbook,omitzero"`
	Metadata    map[string]string `json:"metadata,omitempty"`
	Strength    rules.Strength    `json:"strength"`
	Status      dq.Status         `json:"status"`
	Detail      string            `json:"detail"` // the measured and expected values, or why nothing was measured
	Measured    string            `json:"measured,omitzero"`
	Expected    string            `json:"expected,omitzero"`
	Why         string            `json:"why,omitzero"`   // the first note of the diagnosis, if there is one
	Rows        []string          `json:"rows,omitempty"` // only with [WithRows]

	// Cause is the same for the findings of a run that got the same error, as in an outage. The default text shows them
	// as one. It is empty for a finding whose cause is its own, and its spelling can change.
	Cause string `json:"cause,omitzero"`
	// Also lists the other rules that this finding stands for, because the table is empty, late or held up.
	Also []string `json:"also,omitempty"`
	// HoldsUp names the suites that depend on this one, and so were not checked. Only a run's first finding has it.
	// In a recovery, it names those that were held up while the alert was open.
	HoldsUp []string `json:"holds_up,omitempty"`

	// Reason, Details, Metrics and Err come from the rule's [dq.Result], and are meant for programs.
	// Err is not stored or sent, so it is nil in a reminder and in a message that is sent later.
	Reason  reason.Code             `json:"reason,omitzero"`
	Details map[string]expect.Value `json:"details,omitempty"`
	Metrics map[string]expect.Value `json:"metrics,omitempty"`
	Err     error                   `json:"-"`

	// Only a [Router] sets the remaining fields.
	Failures  int  `json:"failures,omitzero"` // runs since the rule last passed
	Reminder  bool `json:"reminder,omitzero"`
	Recovered bool `json:"recovered,omitzero"`
	// Unrepaired has the starts of the earlier periods in which a recovered rule has still not passed.
	Unrepaired []time.Time `json:"unrepaired,omitempty"`
	// StillBlocking lists the rules that still block the suite. Only a run's first recovery has it.
	StillBlocking []string `json:"still_blocking,omitempty"`

	wording wording
}

// Label returns a short heading for the finding. It distinguishes bad data from a check that could not run.
func (f Finding) Label() string { return f.label().In(f.wording.shown) }

func (f Finding) label() phrase.Text {
	switch {
	case f.Recovered:
		return phrase.Word("Recovered")
	case f.Reason == reason.DeadlineMissed:
		return phrase.Word("Late data")
	case f.Reason == reason.HeldUp:
		return phrase.Word("Held up")
	case f.Status == dq.StatusError:
		return phrase.Word("Could not check")
	case f.Status == dq.StatusNoData:
		return phrase.Word("No data")
	case f.Status == dq.StatusWarned:
		return phrase.Word("finding|Warning")
	}
	return phrase.Word("Bad data")
}

// Place names the finding's suite, table and period.
func (f Finding) Place() string {
	parts := []phrase.Text{phrase.Plain(display.Suite(f.Suite, f.Series))}
	if f.Table != "" && f.Table != f.Suite {
		parts = append(parts, phrase.New("table %s", f.Table))
	}
	if !f.BusinessTime.IsZero() {
		parts = append(parts, phrase.Plain(display.Period(f.BusinessTime, f.Period)))
	}
	return phrase.Clauses(parts...).In(f.wording.shown)
}

func (f Finding) blocks() bool { return !f.Status.OK() && f.Strength != rules.Weak }

const (
	maxText  = 500 // characters of a finding's text
	maxTitle = 200
	maxRows  = 5
)

func needsAttention(s dq.Status) bool { return s != dq.StatusPassed && s != dq.StatusDisabled }

// line returns text as a finding has it.
func line(text string) string { return cut(display.Line(text), maxText) }

func findingOf(r run, result dq.Result, withRows bool) Finding {
	f := Finding{
		RunID: r.ID, Suite: line(r.Suite), Series: line(r.Series), Table: line(r.Table), Period: r.Period,
		BusinessTime: r.BusinessTime, Owner: line(cmp.Or(result.Owner, r.Owner)),
		Tags: slices.Concat(r.Tags, result.Tags), Runbook: display.Line(result.Runbook),
		Rule: line(result.ID), Description: line(result.Description), Strength: result.Strength, Status: result.Status,
		Detail: line(result.Message), Measured: line(result.Measured), Expected: line(result.Expectation),
		Reason: result.Reason, Details: shortened(result.Details), Metrics: shortened(result.Metrics), Err: result.Err,
		Why: line(whyOf(result)), wording: r.wordingOf(result),
	}
	f.Cause = causeOf(r.Report, result)
	if result.Status == dq.StatusError && isOfWholeSuite(f.Cause) { // It blocks the run, whatever its rule's strength.
		f.Strength = rules.Strong
	}
	if len(result.Metadata) > 0 {
		f.Metadata = map[string]string{}
		for key, value := range result.Metadata {
			f.Metadata[line(key)] = line(value)
		}
	}
	if withRows {
		for _, row := range result.FailingRows[:min(len(result.FailingRows), maxRows)] {
			f.Rows = append(f.Rows, line(display.Row(row.Columns, row.Values)))
		}
	}
	return f
}

// isNews reports whether a result needs attention for a reason of its own. Nobody can act on a run that was stopped
// on purpose, and the alert of a blocked suite names those that it holds up.
func isNews(r dq.Result) bool {
	return needsAttention(r.Status) && r.Reason != reason.Stopped && !isToldAbove(r)
}

// isToldAbove reports whether a result is held up by a run of its own batch, whose alert names it.
func isToldAbove(r dq.Result) bool {
	return r.Reason == reason.HeldUp && r.Details["other_batch"].IsNull()
}

// maxValues keeps a finding small, because a comparison of wide tables has a metric for each column.
const maxValues = 40

// shortened copies up to maxValues values, preferring the shortest names, and truncates text values.
func shortened(values map[string]expect.Value) map[string]expect.Value {
	if len(values) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	kept := map[string]expect.Value{}
	for _, name := range names[:min(len(names), maxValues)] {
		v := values[name]
		if v.Type() == expect.TypeText {
			v = expect.ValueOf(line(v.String()))
		}
		kept[name] = v
	}
	return kept
}

// messageOf returns the message about some of a run's findings.
func messageOf(id string, r run, findings []Finding) Message {
	findings = bySuiteCause(findings)
	if len(findings) > 0 && !findings[0].Recovered && len(r.HoldsUp) > 0 {
		findings[0].HoldsUp = lists.Map(r.HoldsUp, line)
	}
	if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Recovered }); i >= 0 {
		for _, result := range r.Results {
			if !result.Status.OK() && result.Strength != rules.Weak {
				findings[i].StillBlocking = append(findings[i].StillBlocking, line(result.ID))
			}
		}
	}
	m := Message{ID: id, Time: r.Finished, Status: r.Status, Findings: findings, wording: wording{Language: r.language}}
	m.setTitle(headingOfRun(r.Report).In, findings)
	return m
}

// worstFirst sorts findings so that a message that is too large loses the least important ones.
func worstFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.rank() - b.rank() })
}

func (f Finding) rank() int { return slices.Index([]bool{f.blocks(), !f.Recovered, true}, true) }

// messageID derives an ID from what a message is about, so that a repeated message has the same ID.
func messageID(about ...string) string { return "msg_" + hashOf(about...) }

func hashOf(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:12])
}

// cut truncates text to n characters. If it removes any, the last character is an ellipsis.
func cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	if runes := []rune(text); len(runes) > n {
		return string(runes[:max(n-1, 0)]) + "…"
	}
	return text
}
