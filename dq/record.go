package dq

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

// storedKey is how history knows a group: a JSON object, its columns in the order of their names.
// Text that is not UTF-8, which a JSON string would garble, is {"hex": "…"}.
func storedKey(key map[string]expect.Value) string {
	fields := make(map[string]any, len(key))
	for column, v := range key {
		if fields[column] = v; !utf8.ValidString(v.String()) {
			fields[column] = map[string]string{"hex": hex.EncodeToString([]byte(v.String()))}
		}
	}
	text, _ := json.Marshal(fields)
	return string(text)
}

// storedDefinition is a rule as JSON for people to read, so its "<" and ">" are not escaped.
func storedDefinition(rule rules.Spec) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(rule)
	return strings.TrimSpace(text.String())
}

// storedSample is how history keeps a sample's numbers apart: its percent, without the sign.
func storedSample(sample expect.Value) string {
	if share, ok := sample.Decimal(); ok {
		return share.Shift(2).String()
	}
	return ""
}

// keep notes a group's metrics for the history.
func (x *execution) keep(c *check, group string, j judgement) {
	if x.history == nil || j.noData {
		return
	}
	sample := storedSample(c.Sample)
	for _, metric := range slices.Sorted(maps.Keys(j.Metrics)) {
		v := j.Metrics[metric]
		d, ok := v.Decimal()
		if t, isTime := v.Time(x.bound.Zone()); isTime {
			d, ok = decimal.NewFromInt(t.Unix()).Add(decimal.New(int64(t.Nanosecond()), -9)), true
		}
		if ok {
			c.points = append(c.points, history.Point{Rule: c.Name, Group: group, Sample: sample, Metric: metric, Value: d, Type: string(v.Type())})
		}
	}
}

// storedValue is the reverse of what keep does to a metric.
func storedValue(p history.Point, zone *time.Location) expect.Value {
	typ, text := expect.Type(p.Type), p.Value.String()
	if typ == expect.TypeDate || typ == expect.TypeInstant {
		seconds := p.Value.Floor()
		t := time.Unix(seconds.IntPart(), p.Value.Sub(seconds).Shift(9).IntPart()).In(zone)
		if typ == expect.TypeInstant {
			return expect.ValueOf(t)
		}
		text = t.Format(period.DateLayout)
	}
	v, _ := typ.Parse(text)
	return v
}

// record gives the run as the history keeps it.
func (x *execution) record() history.Run {
	r := x.report
	run := history.Run{
		ID: r.ID, Key: x.key, BusinessTime: r.BusinessTime, Started: r.Started, Finished: r.Finished,
		Trigger: string(r.Trigger), Backfill: r.Backfill, RolledBack: r.RolledBack,
		Status: string(r.Status), Score: r.Score, Table: r.Table, Tags: r.Tags, Author: x.author,
	}
	for _, c := range x.checks {
		run.Results = append(run.Results, history.Result{
			Rule: c.Name, Status: string(c.result.Status), Strength: string(c.Strength), Dimension: string(c.Dimension),
			Weight: c.result.Weight, Score: c.result.Score, Message: c.result.Message, Definition: storedDefinition(c.written),
		})
		run.Points = append(run.Points, c.points...)
	}
	return run
}
