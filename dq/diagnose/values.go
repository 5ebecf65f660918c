package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const (
	keptValues   = 10
	shownValues  = 3
	shapedValues = 10_000 // the commonest values whose shapes are counted
	mostInKey    = 5      // A longer key is a whole row.
)

func (i *inquiry) findValues() error {
	tested := i.tested
	isHidden := func(c *expr.Expr) bool { return expr.HasItems(c) || i.Suite.IsMasked(c.Text) }
	if !i.hasFailingRows() || !i.Rule.ShowsRows() || i.Rule.Kind == rules.KindSameRows ||
		i.Rule.Kind == rules.KindNotNull || len(tested) == 0 || len(tested) > mostInKey ||
		slices.ContainsFunc(tested, isHidden) {
		return nil
	}
	if err := i.checkTime(); err != nil {
		return err
	}
	hasShapes := slices.Contains([]rules.Kind{rules.KindMatches, rules.KindDateFormat, rules.KindReadable}, i.Rule.Kind)
	most := keptValues
	if hasShapes {
		most = shapedValues
	}
	counted, err := i.Suite.CountFailing(i.ctx, i.Rule, measure.RowQuery{
		Columns: lists.Distinct(expr.Names(tested)), Limit: most, AsStored: true,
	})
	if err != nil {
		return err
	}
	d := i.diagnosis
	d.Values = lists.Map(counted[:min(len(counted), keptValues)], valueCount)
	if len(d.Values) > 1 || (len(d.Values) == 1 && !d.Values[0].Value.IsNull()) {
		noteCounts(d, reason.CommonValues, d.Values)
	}
	if hasShapes {
		d.Shapes = shapes(counted)
	}
	if len(d.Shapes) < len(counted) { // Otherwise they only repeat the values.
		noteCounts(d, reason.CommonShapes, d.Shapes)
	}
	return nil
}

func valueCount(c run.Counted) dq.ValueCount {
	v := c.Values[0]
	if len(c.Values) > 1 {
		v = expect.ValueOf(strings.Join(lists.Map(c.Values, expect.Value.String), ", "))
	}
	if v.Type() == expect.TypeText {
		v = expect.ValueOf(display.Value(v.String()))
	}
	return dq.ValueCount{Value: v, Rows: c.Rows}
}

func noteCounts(d *dq.Diagnosis, code reason.Code, counts []dq.ValueCount) {
	examples := lists.Map(counts[:min(len(counts), shownValues)], func(c dq.ValueCount) phrase.Text {
		text := c.Value.String()
		if c.Value.Type() == expect.TypeText {
			text = display.Quoted(text)
		}
		return phrase.New("rows|%s (%d)", text, c.Rows)
	})
	if len(examples) > 0 {
		note(d, code, cause.Details{"examples": phrase.Join(examples, phrase.Word("list|, "))})
	}
}

func shapes(counted []run.Counted) []dq.ValueCount {
	rows := map[string]int64{}
	for _, c := range counted {
		if !c.Values[0].IsNull() {
			rows[shapeOf(c.Values[0].String())] += c.Rows
		}
	}
	sorted := slices.SortedFunc(maps.Keys(rows), func(a, b string) int {
		return cmp.Or(cmp.Compare(rows[b], rows[a]), cmp.Compare(a, b))
	})
	return lists.Map(sorted[:min(len(sorted), keptValues)], func(shape string) dq.ValueCount {
		return dq.ValueCount{Value: expect.ValueOf(display.Value(shape)), Rows: rows[shape]}
	})
}

// shapeOf writes each digit as 9, and each run of letters as A if they are capitals, or else as a.
func shapeOf(text string) string {
	var shape []rune
	for _, r := range text {
		switch {
		case '0' <= r && r <= '9':
			r = '9'
		case unicode.IsUpper(r):
			r = 'A'
		case unicode.IsLetter(r):
			r = 'a'
		}
		if !unicode.IsLetter(r) || len(shape) == 0 || shape[len(shape)-1] != r {
			shape = append(shape, r)
		}
	}
	return string(shape)
}
