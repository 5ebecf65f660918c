package field

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/phrase"
)

// section is a setting of a suite that is a pointer to a struct, such as its calendar. It has one field that
// switches it on or off, and a nested field for each of its parts.
type section[S any] struct {
	name    string
	example string // of its parts in a suite file
	at      func(*dq.Suite) **S
}

// open returns the struct, which it creates if the suite has none.
func (s section[S]) open(suite *dq.Suite) *S {
	if *s.at(suite) == nil {
		*s.at(suite) = new(S)
	}
	return *s.at(suite)
}

// toggle returns the field that switches the section on or off. Null removes the section with its parts. False is a
// mistake once a part is set, because that part would be ignored.
func (s section[S]) toggle(write func(*S) (*Node, error), doc phrase.Format) Field[dq.Suite] {
	set := func(suite *dq.Suite, n *Node) error {
		isOn, err := flagIn(words.Switches).read(n)
		switch {
		case n.Form == Blank:
			return n.Wanted("true or false")
		case err != nil:
			return n.Wanted("true, false or settings such as %s", s.example)
		case isOn:
			s.open(suite)
		case n.Form == Null:
			*s.at(suite) = nil
		case *s.at(suite) != nil:
			return n.Mistakef("the %s is switched off, but has settings; switch it on, or remove them", s.name)
		}
		return nil
	}
	get := func(suite *dq.Suite) (*Node, error) {
		if *s.at(suite) == nil {
			return nil, nil
		}
		return write(*s.at(suite))
	}
	return Field[dq.Suite]{Name: s.name, Doc: doc, Shape: Flag, Set: set, Get: get}
}

// part turns a field of the struct into a nested field of the suite. Setting it switches the section on.
func (s section[S]) part(f Field[S]) Field[dq.Suite] {
	return Field[dq.Suite]{
		Name: s.name + "." + f.Name, Doc: f.Doc, Shape: f.Shape, Choices: f.Choices, takesWords: f.takesWords,
		Set: func(suite *dq.Suite, n *Node) error { return f.Set(s.open(suite), n) },
		Get: func(suite *dq.Suite) (*Node, error) {
			if *s.at(suite) == nil {
				return nil, nil
			}
			return f.Get(*s.at(suite))
		},
	}
}
