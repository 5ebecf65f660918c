package decode_test

import (
	"database/sql"
	"math/big"
	"net"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
)

func TestDecodeGivesWhatACellStandsFor(t *testing.T) {
	of := func(kind dialect.Kind) dialect.Type { return dialect.Type{Kind: kind} }
	for want, c := range map[string]struct {
		cell any
		typ  dialect.Type
	}{
		"a":                 {new(new("a")), of(dialect.Text)},
		"NULL":              {(*int32)(nil), of(dialect.Integer)},
		"-12":               {*big.NewInt(-12), of(dialect.Integer)},
		"13":                {big.NewInt(13), of(dialect.Other)},
		"0.25":              {big.NewRat(1, 4), of(dialect.Decimal)},
		"1.5":               {new(decimal.New(150, -2)), of(dialect.Decimal)},
		"0.1":               {new(float32(0.1)), of(dialect.Float)},
		"true":              {new(uint8(1)), of(dialect.Boolean)},
		"2026-01-05":        {new(time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)), of(dialect.Date)},
		"09:30:00":          {new(570 * time.Minute), dialect.Type{Kind: dialect.Other, Subtype: dialect.TimeOfDay}},
		"10.0.0.1":          {new(net.IPv4(10, 0, 0, 1)), of(dialect.Text)},
		"b":                 {sql.NullString{String: "b", Valid: true}, of(dialect.Text)},
		`["a b" NULL "c"]`:  {[]*string{new("a b"), nil, new("c")}, of(dialect.Other)},
		`map["j":1 "k":22]`: {map[string]any{"k": *big.NewInt(22), "j": new(1)}, of(dialect.Other)},
	} {
		assert.Equal(t, want, decode.Value(c.cell, c.typ, time.UTC).String())
	}
}
