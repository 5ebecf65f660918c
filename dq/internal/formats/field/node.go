package field

import (
	"fmt"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// Form is how a [Node] was written.
type Form int

// The forms.
const (
	Blank  Form = iota // nothing at all
	Null               // the word for NULL
	Plain              // text that may represent a number, boolean or time
	Quoted             // text that stays text, unless its field needs a number or time
	List
	Map
)

// Node is the content of a file or a cell, independent of its syntax. Nodes may be shared, so never modify one.
type Node struct {
	Form    Form
	Text    string
	Items   []*Node // the items of a List
	Entries []Entry // the entries of a Map, in order

	// Type is set on a Plain node from [Field.Get] if the node must be written without quotes.
	Type expect.Type

	File         string
	Line, Column int
}

// Entry is a key of a Map and its value.
type Entry struct{ Key, Value *Node }

// Word returns a Plain node.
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

// AsList returns the items of a List. A Blank has no items, and any other node is a list of one item.
func (n *Node) AsList() []*Node {
	if n.Form == List || n.Form == Blank {
		return n.Items
	}
	return []*Node{n}
}

// Mistake is an error at a node.
type Mistake struct {
	At      *Node
	Message string // in English
	text    phrase.Text
}

func (m *Mistake) Error() string { return m.Message }

// Text returns the message for any language.
func (m *Mistake) Text() phrase.Text { return m.text }

func (n *Node) mistake(format phrase.Format, args ...any) *Mistake {
	text := phrase.New(format, args...)
	return &Mistake{n, text.String(), text}
}

// Mistakef returns a [Mistake] at n.
func (n *Node) Mistakef(format phrase.Format, args ...any) error { return n.mistake(format, args...) }

var formWords = [...]phrase.Format{Blank: "found|nothing", Null: "found|null", List: "a list", Map: "a mapping"}

// Wanted returns a [Mistake] that says what was found at n and what was expected there.
func (n *Node) Wanted(what phrase.Format, args ...any) error {
	found := phrase.Word(formWords[n.Form])
	if n.IsText() {
		found = phrase.Plain(fmt.Sprintf("%.80q", n.Text))
	}
	return n.Mistakef("found %s where %s should be", found, phrase.New(what, args...))
}
