package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// phrases has the texts that cannot be made again from causes and numbers, such as errors and descriptions.
type phrases = hidden.Field[phrase.Book]

// In returns the report with its text for people in a language, which is English if Assay does not have it. The report
// itself is not changed. It can be a stored one, in any language.
//
// A report of the first release has no causes, so its descriptions, errors and notes stay in English. In a Partial
// report the errors stay as they were recorded, and the other messages lose their baselines.
func (r *Report) In(l Language) *Report {
	l = l.inReport()
	if r == nil || (l == r.Language && !r.Partial) {
		return r
	}
	say := func(shown string) string { return hidden.Get(r).Find(shown, phrase.Languages()...).In(l.tag()) }
	t := *r
	t.Language = l
	t.Results = mapped(r.Results, func(result Result) Result { return result.in(l) })
	t.Rechecked = mapped(r.Rechecked, func(earlier *Report) *Report { return earlier.In(l) })
	t.Problems = mapped(r.Problems, say)
	t.Statements = mapped(r.Statements, func(s Statement) Statement {
		s.Error = say(s.Error)
		return s
	})
	return &t
}

// mapped is like lists.Map, but an empty list stays nil.
func mapped[T, U any](list []T, change func(T) U) []U { return nilIfEmpty(lists.Map(list, change)) }

// in returns a copy of r in a language.
func (r Result) in(l Language) Result {
	t := translation{r.wording(), hidden.Get(r), l.tag()}
	measured, message := r.texts(t.wording)
	r.Verdict = t.verdict(r.Verdict, measured, message)
	r.Description = t.say(r.Description)
	if r.Err != nil && r.Err.Error() != r.Message {
		r.Err = phrase.Translate(phrase.Reword(r.Err, message), t.to)
	}
	r.Groups = mapped(r.Groups, func(g Group) Group {
		measured := t.wording.Measured(g.judged())
		g.Verdict = t.verdict(g.Verdict, measured, t.wording.Message(g.judged(), measured))
		return g
	})
	r.Diagnosis = r.Diagnosis.in(l)
	return r
}

func (r Result) wording() *verdict.Wording {
	expectation, _ := expect.Parse(r.Expectation) // What cannot be read is left out.
	warnIf, _ := expect.Parse(r.WarnIf)
	return verdict.NewWording(kinds.Named(r.Kind), expectation, warnIf, r.GroupBy)
}

// texts returns the result's Measured and Message, for any language.
func (r Result) texts(w *verdict.Wording) (measured, message phrase.Text) {
	// Without a reason, the result is from the first release or from a partial report.
	hasGroupsStatus := len(r.Groups) > 0 && r.Groups[0].Status == r.Status &&
		(r.Reason == "" || !r.Details["groups"].IsNull())
	switch {
	case r.Status == StatusError, len(r.Metrics) == 0 && r.Status != StatusNoData && r.Status != StatusDisabled:
		return phrase.Plain(r.Measured), hidden.Get(r).Find(r.Message, phrase.Languages()...)
	case hasGroupsStatus:
		alike := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Status != r.Status })
		if alike < 0 {
			alike = len(r.Groups)
		}
		return w.Groups(verdict.Group{Key: r.Groups[0].Key, Verdict: r.Groups[0].judged()}, alike, len(r.Groups))
	case len(r.Groups) > 0 && r.Groups[0].Status == "": // The metrics of all rows would not show what failed.
		measured = phrase.Count(len(r.Groups), "%d group", "%d groups")
	default:
		measured = w.Measured(r.judged())
	}
	return measured, w.Message(r.judged(), measured)
}

// message returns the result's Message, for any language.
func (r Result) message() phrase.Text {
	_, message := r.texts(r.wording())
	return message
}

// finding returns what was measured or, if nothing was, the message.
func (r Result) finding() phrase.Text {
	measured, message := r.texts(r.wording())
	if r.Measured == "" {
		return message
	}
	return measured
}

// translation puts one result into a language.
type translation struct {
	wording *verdict.Wording
	book    phrase.Book
	to      phrase.Language
}

func (t translation) say(shown string) string {
	return t.book.Find(shown, phrase.Languages()...).In(t.to)
}

func (t translation) verdict(v Verdict, measured, message phrase.Text) Verdict {
	if v.Measured != "" {
		v.Measured = measured.In(t.to)
	}
	v.Message = message.In(t.to)
	if len(v.NoteCauses) == len(v.Notes) {
		v.Notes = mapped(v.NoteCauses, func(c expect.Cause) string { return t.wording.Note(c).In(t.to) })
	}
	if v.Forecast != nil {
		v.Forecast = new(*v.Forecast)
		v.Forecast.Reason = t.say(v.Forecast.Reason)
	}
	return v
}

func (d *Diagnosis) in(l Language) *Diagnosis {
	if d == nil || len(d.NoteCauses) != len(d.Notes) {
		return d
	}
	t := *d
	t.Notes = mapped(d.NoteCauses, func(c expect.Cause) string { return cause.Text(c).In(l.tag()) })
	return &t
}
