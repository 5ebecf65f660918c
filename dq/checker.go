package dq

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// Checker checks one Go value at a time against the row rules of a suite, as in a request handler or a consumer.
// It is safe for concurrent use. It makes no report, keeps no history and calls no notifier.
type Checker[T any] struct {
	source   Source
	language Language
	idle     sync.Pool // of *checking[T]
}

// checking is a compiled suite with room for the row that it is checking.
type checking[T any] struct {
	judge run.Judge
	row   T
	value reflect.Value // of row
}

// NewChecker compiles a suite for values of the type T, which is a row as for [Slice].
//
// The suite is invalid if it has a rule that needs more than one row, such as unique or sum. Its TimeColumn, Sample
// and Source are not used. Parameters and time variables are filled in now, and the keys that references rules look
// up are read now. The options that apply are [WithSource], [WithParams], [WithLimits], [WithClock], [TrustTypes],
// [WithLanguage], and the Mask of [WithFailingRows]. A mask that names no column is an error.
func NewChecker[T any](ctx context.Context, suite Suite, options ...Option) (_ *Checker[T], err error) {
	s := defaults().with(options)
	defer s.translateIn(&err)
	c := &Checker[T]{source: Seq(slices.Values([]T(nil))), language: s.language}
	suite.TimeColumn, suite.Sample, suite.Source = "", expect.Value{}, ""
	p, err := prepareMatched(ctx, suite, s.with([]Option{WithSource("", c.source)}))
	if err != nil {
		return nil, err
	}
	if len(p.work.Active()) == 0 {
		return nil, suite.invalidSetting("",
			"every rule is disabled, so the checker would accept any value")
	}
	newJudge, err := p.work.Judges(ctx)
	if err != nil {
		return nil, suite.couldNotRun(err)
	}
	var found mistakes
	for _, rule := range p.work.Active() {
		found.add(rule.Index, rule.Name, rule.Err)
	}
	if err := suite.invalid(found); err != nil {
		return nil, err
	}
	if idle := p.idleMasks(); !idle.IsZero() { // A checker has no report that could say so.
		return nil, suite.couldNotRun(phrase.Errorf("%s", idle))
	}
	c.idle.New = func() any {
		one := &checking[T]{judge: newJudge()}
		one.value = reflect.ValueOf(&one.row).Elem()
		return one
	}
	return c, nil
}

// Check returns the verdict on a row. As in a [Stream], a row breaks a rule if it fails the rule's test, whatever the
// rule's expectation. If a rule cannot judge the row, the verdict's Status is error, and the error says why.
func (c *Checker[T]) Check(row T) (RowVerdict, error) {
	one := c.idle.Get().(*checking[T])
	one.row = row
	found, err := one.judge.Judge(one.value)
	if err != nil {
		return RowVerdict{Status: StatusError}, c.language.translate(err)
	}
	verdict := rowVerdict(found)
	c.idle.Put(one)
	return verdict, nil
}

// UnseenKeys is like [Source.UnseenKeys], for the rows that the checker has checked.
func (c *Checker[T]) UnseenKeys() []string { return c.source.UnseenKeys() }
