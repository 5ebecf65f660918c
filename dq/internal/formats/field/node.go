package field

import (
	"fmt"

	"github.com/assay/assay/expect"
)

// Form is how a [Node] was written.
type Form int

// The forms.
const (
	Blank  Form = iota // nothing at all
	Null               // the word for NULL
	Plain              // text that may stand for a number, boolean or time
	Quoted             // text that stays text, unless its field needs a number or time
	List
	Map
)

// Node is what a file or a cell holds, apart from its syntax. Nodes may be shared, so never change one.
type Node struct {
	Form    Form
	Text    string
	Items   []*Node // of a List
	Entries []Entry // of a Map, in order

	// Type is set on the Plain nodes of [Field.Get] that must not be quoted.
	Type expect.Type

	File         string
	Line, Column int
}

// Entry is a key of a Map and its value.
type Entry struct{ Key, Value *Node }

// Word gives a Plain node.
func Word(text string) *Node { return &Node{Form: Plain, Text: text} }

// Add appends an entry to a Map that is being built.
func (n *Node) Add(key string, value *Node) *Node {
	n.Entries = append(n.Entries, Entry{Word(key), value})
	return n
}

// IsAbsent reports whether n sets nothing.
func (n *Node) IsAbsent() bool { return n.Form == Blank || n.Form == Null }

// IsText reports whether n is one value, and not NULL.
func (n *Node) IsText() bool { return n.Form == Plain || n.Form == Quoted }

// AsList gives the items of a List. Anything else but a Blank is a list of one.
func (n *Node) AsList() []*Node {
	if n.Form == List || n.Form == Blank {
		return n.Items
	}
	return []*Node{n}
}

// Mistake is what is wrong with a node.
type Mistake struct {
	At      *Node
	Message string
}

func (m *Mistake) Error() string { return m.Message }

// Mistakef gives a [Mistake] at n.
func (n *Node) Mistakef(format string, args ...any) error {
	return &Mistake{n, fmt.Sprintf(format, args...)}
}

// Wanted gives the [Mistake] of n standing where something else should.
func (n *Node) Wanted(what string) error {
	found := [...]string{Blank: "nothing", Null: "null", List: "a list", Map: "a mapping"}[n.Form]
	if n.IsText() {
		found = fmt.Sprintf("%.80q", n.Text)
	}
	return n.Mistakef("found %s where %s should be", found, what)
}
