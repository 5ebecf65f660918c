package syntax

import (
	"bytes"
	"cmp"

	"github.com/assay/assay/dq/internal/formats/field"
)

// NodeBytes is the size charged for a value, in addition to its text, when it is repeated.
const NodeBytes = 16

const defaultFileBytes = 32 << 20

// Budget enforces the limits on a set of files that are read together.
type Budget struct {
	FileBytes, ExpandedBytes, Nesting int

	spent int // how much of ExpandedBytes is used
}

// NewBudget returns a budget. A limit that is zero or negative gets its default.
func NewBudget(fileBytes, expandedBytes, nesting int) *Budget {
	return &Budget{
		FileBytes:     cmp.Or(max(fileBytes, 0), defaultFileBytes),
		ExpandedBytes: cmp.Or(max(expandedBytes, 0), 256<<20),
		Nesting:       cmp.Or(max(nesting, 0), 100),
	}
}

// Spend counts size * times bytes against the limit on expansion.
func (b *Budget) Spend(size, times int, at *field.Node) error {
	if times > 0 && size > (b.ExpandedBytes-b.spent)/times {
		return at.Mistakef("with aliases, tables and templates expanded, the file exceeds the limit of %d bytes",
			b.ExpandedBytes)
	}
	b.spent += size * times
	return nil
}

// checkItems rejects a file with very many small items before it is parsed, because the parser
// would first hold them all in memory, at up to a kilobyte each.
func (b *Budget) checkItems(data []byte, at *field.Node) error {
	most := max(b.FileBytes, defaultFileBytes) / 8
	count := func(mark string) int { return bytes.Count(data, []byte(mark)) }
	if max(count(",")+count("- ")+count("-\n")+count("-\r"), count("[")+count("{")) > most {
		return at.Mistakef("the file exceeds the limit of %d items, counted by commas and dashes or by brackets; "+
			"split it, or raise the limit on its size", most)
	}
	return nil
}

// Within checks a depth against the limit on nesting.
func (b *Budget) Within(depth int, at *field.Node) error {
	if depth > b.Nesting {
		return b.tooDeep(at)
	}
	return nil
}

func (b *Budget) tooDeep(at *field.Node) error {
	return at.Mistakef("the file exceeds the limit of %d levels of nesting", b.Nesting)
}
