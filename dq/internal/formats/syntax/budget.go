package syntax

import (
	"bytes"
	"cmp"

	"github.com/assay/assay/dq/internal/formats/field"
)

// NodeBytes is what a value is taken to cost beside its text, when it is repeated.
const NodeBytes = 16

const defaultFileBytes = 32 << 20

// Budget holds the files that are read together to their limits.
type Budget struct {
	FileBytes, ExpandedBytes, Nesting int

	spent int // of ExpandedBytes
}

// NewBudget gives each limit that is not above zero its default.
func NewBudget(fileBytes, expandedBytes, nesting int) *Budget {
	return &Budget{
		FileBytes:     cmp.Or(max(fileBytes, 0), defaultFileBytes),
		ExpandedBytes: cmp.Or(max(expandedBytes, 0), 256<<20),
		Nesting:       cmp.Or(max(nesting, 0), 100),
	}
}

// Spend counts bytes, so many times over, against the limit on expansion.
func (b *Budget) Spend(size, times int, at *field.Node) error {
	if times > 0 && size > (b.ExpandedBytes-b.spent)/times {
		return at.Mistakef("with aliases, tables and templates written out, the file passes the limit of %d bytes", b.ExpandedBytes)
	}
	b.spent += size * times
	return nil
}

// holdItems refuses a file of very many tiny items before it is parsed, since the parser
// would first hold them all, at up to a kilobyte each.
func (b *Budget) holdItems(data []byte, at *field.Node) error {
	if most := max(b.FileBytes, defaultFileBytes) / 8; bytes.Count(data, []byte(","))+bytes.Count(data, []byte("- ")) > most {
		return at.Mistakef("the file passes the limit of %d items, counted by commas and dashes; split it, or raise the limit on its size", most)
	}
	return nil
}

// Within holds a depth to the limit on nesting.
func (b *Budget) Within(depth int, at *field.Node) error {
	if depth > b.Nesting {
		return b.tooDeep(at)
	}
	return nil
}

func (b *Budget) tooDeep(at *field.Node) error {
	return at.Mistakef("the file passes the limit of %d levels of nesting", b.Nesting)
}
