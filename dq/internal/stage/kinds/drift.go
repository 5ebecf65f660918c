package kinds

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/rules"
)

// Distributions is what a drift rule measured. The comparison may need the history, so it is left to the verdict.
type Distributions struct {
	Own   drift.Distribution
	Other *drift.Distribution // of the other table, if there is one
}

// Limits on the categories of one period. They keep the history small, unless a rule asks for categories by name.
const (
	labelLength    = 64
	topCategories  = 50
	categoryBytes  = 800
	mostCategories = 1000
)

// unreadableLabel is the category of the values that cannot be read, which would otherwise be in none.
const unreadableLabel = "(unreadable)"

func checkDrift(s rules.Spec) error {
	var errs []error
	for _, aspect := range s.Of {
		errs = append(errs, oneOf("of", cmp.Or(aspect, `""`),
			rules.AspectNulls, rules.AspectNumbers, rules.AspectCategories, rules.AspectLengths, rules.AspectShapes))
	}
	switch {
	case len(s.To.Key) > 0:
		errs = append(errs, cause.Mistakef("to.key", "drift takes no to.key; remove it"))
	case !reflect.ValueOf(s.To).IsZero():
		errs = append(errs, checkTarget(s))
	}
	return errors.Join(errs...)
}

// ForcesCategories reports whether a drift rule asks for categories by name.
func (r *Rule) ForcesCategories() bool { return slices.Contains(r.Of, rules.AspectCategories) }

// survey is the requests for the distribution of one side, each with the function that adds its answer.
type survey struct {
	requests []measure.Request
	readers  []func(*drift.Distribution, []expect.Value) error
}

func (s *survey) ask(r measure.Request, read func(*drift.Distribution, []expect.Value) error) {
	s.requests = append(s.requests, r)
	s.readers = append(s.readers, read)
}

func (s *survey) read(answers []measure.Group, isMasked bool) (d drift.Distribution, err error) {
	for i, read := range s.readers {
		err = cmp.Or(err, read(&d, answers[i].Values))
	}
	if isMasked {
		d = d.Masked()
	}
	return d, err
}

func distribution(l *lowering) (*Lowered, error) {
	if err := l.Suite.CheckMasks(); err != nil {
		return nil, err
	}
	isMasked := l.Suite.IsMasked(l.columns[0].Text)
	aspects := l.aspects()
	own, err := l.survey(aspects)
	if err != nil {
		return nil, err
	}
	var there survey
	if l.To.Table != "" {
		other := *l
		if other.side, err = l.other(nil); err != nil {
			return nil, err
		}
		if there, err = other.survey(aspects); err != nil {
			return nil, err
		}
		isMasked = isMasked || l.Suite.IsMasked(other.columns[0].Text)
	}
	metrics := func(answers []measure.Group) (m Measurement, err error) {
		found := new(Distributions)
		found.Own, err = own.read(answers, isMasked)
		if err == nil && l.To.Table != "" {
			found.Other = new(drift.Distribution)
			*found.Other, err = there.read(answers[len(own.requests):], isMasked)
		}
		return Measurement{Metrics: Metrics{"rows": number(found.Own.Rows)}, Distributions: found}, err
	}
	return &Lowered{requests: slices.Concat(own.requests, there.requests), metrics: metrics}, nil
}

// aspects returns those that the rule lists, or else those that suit its column.
func (l *lowering) aspects() []rules.Aspect {
	switch kind := l.columns[0].Type.Kind; {
	case len(l.Of) > 0:
		return l.Of
	case kind.IsNumber():
		return []rules.Aspect{rules.AspectNumbers}
	case kind == dialect.Boolean:
		return []rules.Aspect{rules.AspectCategories}
	}
	return []rules.Aspect{rules.AspectCategories, rules.AspectLengths, rules.AspectShapes}
}

func (l *lowering) survey(aspects []rules.Aspect) (s survey, err error) {
	has := func(aspect rules.Aspect) bool { return slices.Contains(aspects, aspect) }
	s.ask(l.totals(expr.Count(l.columns[0])), func(d *drift.Distribution, values []expect.Value) error {
		n, err := measure.Counts(values)
		if err != nil {
			return err
		}
		d.Rows = n[rowsSlot]
		if has(rules.AspectNulls) {
			d.Nulls = new(n[rowsSlot] - n[valuesSlot])
		}
		return nil
	})
	if !slices.Equal(aspects, []rules.Aspect{rules.AspectNulls}) {
		l.askWhetherAnyIsReadable(&s)
	}
	if has(rules.AspectNumbers) {
		err = l.askForNumbers(&s)
	}
	if has(rules.AspectCategories) {
		err = cmp.Or(err, l.askForCategories(&s))
	}
	if has(rules.AspectLengths) || has(rules.AspectShapes) {
		err = cmp.Or(err, l.askForOutlines(&s, has(rules.AspectLengths), has(rules.AspectShapes)))
	}
	return s, err
}

// askWhetherAnyIsReadable makes it an error if no value can be read. That would look the same in every period.
func (l *lowering) askWhetherAnyIsReadable(s *survey) {
	column := l.columns[0]
	isUnreadable := expr.Unreadable(column)
	if isUnreadable.Is(false) {
		return
	}
	request := l.totals(expr.Count(column), expr.CountIf(isUnreadable))
	s.ask(request, func(_ *drift.Distribution, v []expect.Value) error {
		n, err := measure.Counts(v)
		if err != nil {
			return err
		}
		if values, unreadable := n[1], n[2]; values > 0 && unreadable == values {
			return cause.Errorf(reason.UnreadableValues, cause.Details{"column": column.Text, "rows": unreadable},
				"no value of %s can be read; see them with the rule readable, or correct read_as", column.Text)
		}
		return nil
	})
}

func (s *side) histogram(bucket *expr.Expr) measure.Request {
	r := s.request(measure.Histogram)
	r.Keys = []*expr.Expr{bucket}
	return r
}

// eachBucket reads the answer to a request for a histogram.
func eachBucket(values []expect.Value, add func(bucket expect.Value, count int64)) error {
	for pair := range slices.Chunk(values, 2) {
		n, err := measure.Counts(pair[1:])
		if err != nil {
			return err
		}
		add(pair[0], n[0])
	}
	return nil
}

func codeOf(bucket expect.Value) int64 {
	code, _ := bucket.Float64()
	return int64(code)
}

func (l *lowering) askForNumbers(s *survey) error {
	x, err := l.number()
	if err != nil {
		return err
	}
	double := dialect.Type{Kind: dialect.Float, Precision: 53}
	magnitude := expr.New(dialect.OpMagnitude, double, "", expr.Widen(x))
	origin := expr.Int(0)
	code := expr.If(expr.Compare(x, ">", origin), expr.Arithmetic("+", expr.Int(drift.CodeOfOne), magnitude),
		expr.If(expr.Compare(x, "<", origin), expr.Arithmetic("-", expr.Int(-drift.CodeOfOne), magnitude),
			expr.If(expr.Compare(x, "=", origin), origin)))
	if isInvalid := expr.Or(expr.IsNaN(x), expr.Not(expr.IsFinite(x))); !isInvalid.Is(false) {
		code = expr.If(isInvalid, expr.Int(drift.CodeOfNaN), code)
	}
	code = expr.New(code.Op, double, "", code.Args...)
	s.ask(l.histogram(code), func(d *drift.Distribution, values []expect.Value) error {
		byCode := map[int64]int64{}
		d.Shapes = drift.Counts{}
		err := eachBucket(values, func(bucket expect.Value, count int64) {
			byCode[codeOf(bucket)] += count
			d.Shapes[drift.SignOf(codeOf(bucket))] += count
		})
		delete(byCode, drift.CodeOfNaN) // They have no size, so only the shapes count them.
		d.Numbers = drift.NewSpans(byCode)
		return err
	})
	return nil
}

// printed returns the column as text. A list or a map among untyped Go values is its JSON, as it is in a database.
func (l *lowering) printed() (*expr.Expr, error) {
	if column := l.columns[0]; l.scope.Table.InMemory && column.Type.Kind == dialect.Dynamic {
		return expr.Text(column), nil
	}
	return l.text()
}

// label returns the column as the text of a category.
func (l *lowering) label() (*expr.Expr, error) {
	if l.columns[0].Type.Kind == dialect.Boolean {
		x, err := l.number()
		is := func(n int) *expr.Expr { return expr.Compare(x, "=", expr.Int(n)) }
		return expr.If(is(1), expr.String("true"), expr.If(is(0), expr.String("false"))), err
	}
	text, err := l.printed()
	if err != nil {
		return nil, l.wrongType(l.columns[0], "a number, text or a boolean, unless it is only of nulls")
	}
	return expr.Substring(text, expr.Int(1), labelLength), nil
}

func (l *lowering) askForCategories(s *survey) error {
	label, err := l.label()
	if err != nil {
		return err
	}
	if isUnreadable := expr.Unreadable(l.columns[0]); !isUnreadable.Is(false) {
		label = expr.If(isUnreadable, expr.Text(expr.String(unreadableLabel)), label)
	}
	r := l.histogram(expr.Exact(label))
	r.Top = mostCategories
	if !l.ForcesCategories() {
		r.Top = topCategories
		r.SkipsUnique = true
	}
	s.ask(r, func(d *drift.Distribution, values []expect.Value) error {
		d.Categories = drift.Counts{}
		err := eachBucket(values, func(bucket expect.Value, count int64) {
			if bucket.IsNull() {
				d.Others += count
			} else {
				d.Categories[strings.ToValidUTF8(bucket.String(), "\uFFFD")] += count
			}
		})
		if !l.ForcesCategories() {
			*d = d.WithoutStrays().Within(categoryBytes)
		}
		return err
	})
	return nil
}

// characterClasses has the first character of each range of code points, and how a shape shows that range.
var characterClasses = [][2]string{
	{"", "space"}, {"!", "symbol"}, {"0", "9"}, {":", "symbol"}, {"A", "A"}, {"[", "symbol"}, {"a", "a"},
	{"{", "symbol"}, {"\x7f", "non-ASCII"},
}

// classOf is the index in characterClasses of the first character of a text.
func classOf(text *expr.Expr) *expr.Expr {
	indexes := make([]*expr.Expr, len(characterClasses))
	for i := range indexes {
		indexes[i] = expr.Int(i)
	}
	return expr.Search(indexes, func(i int) *expr.Expr {
		return expr.Compare(expr.Exact(text), "<", expr.String(characterClasses[i][0]))
	})
}

// askForOutlines counts text by one code. Its last two digits are the classes of the first and the last character,
// and the digits before them are its length.
func (l *lowering) askForOutlines(s *survey, withLengths, withShapes bool) error {
	text, err := l.printed()
	if err != nil {
		return err
	}
	length := expr.Length(text)
	code := expr.Arithmetic("+", expr.Arithmetic("*", length, expr.Int(100)),
		expr.Arithmetic("*", classOf(text), expr.Int(10)), classOf(expr.Substring(text, length, 1)))
	s.ask(l.histogram(code), func(d *drift.Distribution, values []expect.Value) error {
		lengths, shapes := map[int64]int64{}, drift.Counts{}
		err := eachBucket(values, func(bucket expect.Value, count int64) {
			lengths[drift.CodeOfLength(codeOf(bucket)/100)] += count
			shapes[shapeOf(codeOf(bucket))] += count
		})
		if withLengths {
			d.Lengths = drift.NewSpans(lengths)
		}
		if withShapes {
			d.Shapes = shapes
		}
		return err
	})
	return nil
}

func shapeOf(code int64) string {
	name := func(digit int64) string { return characterClasses[min(int(digit%10), len(characterClasses)-1)][1] }
	if code < 100 {
		return "empty"
	}
	return name(code/10) + "…" + name(code)
}
