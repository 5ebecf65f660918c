package diff

import (
	"bytes"
	"cmp"
	"context"
	"math/big"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// If the checksums of a range are equal, it contains the same rows on both sides. Equal rows always cancel,
// whatever the other rows are. So every way of splitting the rows into ranges has the same result. If an engine
// formats a value differently, the only effect is that more rows are read.
const (
	rowsInRange = 64
	maxRanges   = 1 << 15 // half of them may be listed in a statement
)

// hash returns the hash of a row. Each value is encoded with a clear end: text follows its length, and any other
// value is followed by a semicolon. A semicolon alone is NULL. A row that cannot be encoded counts as 1 on one side
// and -1 on the other, so that the checksums of its range differ.
func (t Tables) hash(side int, columns []column) *expr.Expr {
	encode := func(e *expr.Expr) *expr.Expr {
		version := ""
		if e.Type.Kind == dialect.Decimal {
			version = t.Sides[side].Scope.Table.Version()
		}
		return expr.New(dialect.OpEncode, text, version, e)
	}
	end := expr.String(";")
	parts := []*expr.Expr{end}
	for _, c := range columns {
		value := encode(c.inSQL(side))
		if f := c.fields[side]; f.mayBeUnreal(t.Sides[side]) {
			value = expr.If(expr.Not(expr.IsNaN(f.value)), value)
		}
		written := concat(value, end)
		if isPrinted(c.inSQL(side).Type.Kind) {
			written = concat(encode(expr.Length(value)), expr.String(":"), value)
		}
		parts = append(parts, expr.If(expr.IsNull(c.fields[side].source), end, written))
	}
	return expr.New(dialect.OpHash, integer, "", concat(parts...), expr.Int(1-2*side))
}

// fitsChecksums returns an error if equal checksums would not prove that the rows are equal.
func (d *SameRows) fitsChecksums() error {
	sides := d.tables.Sides
	oneEngine := sides[here].writer().Features.Name == sides[there].writer().Features.Name
	for _, c := range d.all() {
		if c.aligned[here] == nil || (c.aligned[here].Type.Kind == dialect.Other && !oneEngine) {
			return c.unfit()
		}
	}
	for s, side := range sides {
		if _, err := side.writer().SQL(d.tables.hash(s, d.all())); err != nil {
			return err
		}
	}
	return nil
}

// hasKeyRanges reports whether the key starts with an integer that may be shown. The ranges that differ are listed
// in a statement, and so in the report.
func (d *SameRows) hasKeyRanges() bool {
	first := d.key[0].fields
	return !d.hidesKey && first[here].typ.Kind == dialect.Integer && first[there].typ.Kind == dialect.Integer
}

// survey returns a query for the number of rows on the first side. If the key has ranges, the query also
// selects the minimum and maximum of its first column.
func (d *SameRows) survey() (query, error) {
	s := d.tables.Sides[here].selectWhere(nil)
	s.Add(expr.Count())
	if d.hasKeyRanges() {
		s.Add(expr.Output(expr.Aggregate(dialect.OpMin, d.key[0].inSQL(here))))
		s.Add(expr.Output(expr.Aggregate(dialect.OpMax, d.key[0].inSQL(here))))
	}
	return d.tables.Sides[here].query(s, dialect.PurposeTotals)
}

// ranging returns the number of the range that a row of one side is in.
type ranging func(side int) *expr.Expr

// rangings lists the ways to split the rows into about the given number of ranges. Ranges of an integer key keep
// adjacent rows together, which helps because differences are often adjacent. Ranges of the key's hash have similar
// sizes for any key.
func (d *SameRows) rangings(ranges int64, ends []expect.Value) []ranging {
	byHash := func(side int) *expr.Expr {
		return expr.Arithmetic("%", d.tables.hash(side, d.key), expr.Int(int(ranges)))
	}
	if len(ends) == 0 || ends[0].Rat() == nil || ends[1].Rat() == nil {
		return []ranging{byHash}
	}
	span := new(big.Rat).Sub(ends[1].Rat(), ends[0].Rat())
	width := new(big.Int).Quo(span.Num(), big.NewInt(ranges))
	if !span.IsInt() || width.Sign() == 0 || !width.IsInt64() {
		return []ranging{byHash}
	}
	return []ranging{func(side int) *expr.Expr {
		key := d.key[0].inSQL(side)
		return expr.Arithmetic("-", key, expr.Arithmetic("%", key, integerLiteral(width.String())))
	}, byHash}
}

func integerLiteral(digits string) *expr.Expr { return expr.New(dialect.OpLiteral, integer, digits) }

// narrow finds the rows that must be read: all of them, or those of the ranges whose checksums differ.
func (d *SameRows) narrow(ctx context.Context, p *progress) (remainder, error) {
	if !d.checksums {
		return d.everything(), nil
	}
	e, err := d.survey()
	if err != nil {
		return remainder{}, err
	}
	found := []expect.Value{{}}
	err = d.tables.values(ctx, e, func(values []expect.Value) error {
		found = values
		return nil
	})
	if err != nil {
		if d.tables.rejected(ctx, err, e) {
			return d.everything(slower(reason.NoChecksums, whyRejected)), nil
		}
		return remainder{}, err
	}
	note := slower(reason.NoChecksums, whyRejected)
	rows, _ := found[0].Decimal()
	ranges := min(rows.IntPart()/rowsInRange+1, maxRanges)
	for _, by := range d.rangings(ranges, found[1:]) {
		sums := &checksums{SameRows: d, rest: d.everything()}
		statements, err := queries(d.summing(by))
		if err == nil {
			err = d.tables.merge(ctx, d.summing(by), p, sums.compare)
		}
		if d.tables.rejected(ctx, err, statements...) { // For example, PostgreSQL rejects arithmetic on an oid.
			continue
		}
		if err != nil {
			return remainder{}, err
		}
		note = cause.New(reason.ChecksumsDiffered, nil)
		if sums.worthwhile() {
			return sums.remainder(by), nil
		}
		if sums.ranges > ranges/4 { // Otherwise the keys fall in only a few ranges, and the next way may do better.
			break
		}
	}
	return d.everything(note), nil
}

// summing returns streams with the number of rows and the sum of their hashes, for each range and group.
func (d *SameRows) summing(by ranging) (streams [2]stream) {
	for s, side := range d.tables.Sides {
		streams[s] = stream{
			side: side, fields: append([]field{{typ: integer, value: by(s)}}, fieldsOf(s, d.groups)...), keys: 1,
			counted: true, summed: d.tables.hash(s, d.all()),
		}
	}
	return streams
}

// checksums is the result of comparing the ranges.
type checksums struct {
	*SameRows
	rest            remainder
	ranges          int64
	differing       []*expr.Expr // the numbers of the ranges that differ, except NULL
	unnumbered      bool         // the rows whose range is NULL must be read
	unlisted        bool         // some ranges could not be added to differing
	skipped, needed int64        // rows, of both sides
}

func (c *checksums) compare(a, b *feed) error {
	for a.current != nil || b.current != nil {
		least := a
		if ahead(a, b) > 0 {
			least = b
		}
		if err := c.compareRange(bytes.Clone(head(least.current, 1)), a, b); err != nil {
			return err
		}
	}
	return nil
}

func (c *checksums) compareRange(number record, a, b *feed) error {
	var sums [2][]record // one for each group
	var rows int64
	for s, f := range []*feed{a, b} {
		for bytes.HasPrefix(f.current, number) {
			sums[s] = append(sums[s], bytes.Clone(f.current))
			rows += c.rowsOf(f.current)
			if err := cmp.Or(checkGroups(len(sums[s]), c.tables.MaxGroups), f.advance()); err != nil {
				return err
			}
		}
	}
	c.ranges++
	if !bytes.Equal(bytes.Join(sums[here], nil), bytes.Join(sums[there], nil)) {
		c.needed += rows
		c.mark(number)
		return nil
	}
	c.skipped += rows
	for _, sum := range sums[here] {
		counts, err := c.rest.tally.of(sum, 1)
		if err != nil {
			return err
		}
		counts[measure.Passed] += c.rowsOf(sum)
	}
	return nil
}

func (c *checksums) rowsOf(sum record) int64 { return countOf(cells(sum)[1+len(c.groups)]) }

func (c *checksums) mark(number record) {
	switch n, ok := numberOf(number); {
	case number[0] == tagNull:
		c.unnumbered = true
	case !ok || !n.IsInteger() || len(c.differing) == maxRanges/2:
		c.unlisted = true
	default:
		c.differing = append(c.differing, integerLiteral(n.String()))
	}
}

func (c *checksums) worthwhile() bool { return !c.unlisted && c.needed <= c.skipped }

func (c *checksums) remainder(by ranging) remainder {
	for s := range c.rest.where {
		ways := []*expr.Expr{expr.Truth(false)}
		if c.unnumbered {
			ways = append(ways, expr.IsNull(by(s)))
		}
		if len(c.differing) > 0 {
			ways = append(ways, expr.New(dialect.OpIn, boolean, "", append([]*expr.Expr{by(s)}, c.differing...)...))
		}
		c.rest.where[s] = expr.Or(ways...)
	}
	c.rest.notes = []expect.Cause{cause.New(reason.ChecksumsAgreed, cause.Details{"rows": c.skipped / 2})}
	return c.rest
}
