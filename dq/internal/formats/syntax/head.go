package syntax

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
)

// The YAML parser holds a whole document in memory, at up to a kilobyte an item, before anything can be
// checked. The number of items does not show whether a file is valid, so the start (the head) of a large
// file is parsed and checked first. A head that cannot be parsed, or has no mistakes, proves nothing.
const (
	firstHeadItems = 110_000 // a few more than a list may hold by default
	headGrowth     = 4
)

// Screen checks a document of which perhaps only the start is known. It returns the mistakes that no later
// text could correct. Each scalar is complete, but the last lists and mappings may not be, and merges are left out.
type Screen func(root *field.Node, file []byte) []error

// screenHeads reports whether the whole file should be parsed.
func (p *parser) screenHeads(text *source, screen Screen) bool {
	for head := range heads(text.data) {
		budget := *p.budget
		trial := &parser{budget: &budget, skipsMerges: true}
		roots := trial.parse(&source{name: text.name, data: head})
		var fatal []error
		for i, root := range roots {
			if i == len(roots)-1 { // the others are complete
				root = withoutOpenEnd(root)
			}
			if root != nil && len(fatal) == 0 {
				fatal = screen(root, text.data)
			}
		}
		if trial.Stopped || len(fatal) > 0 {
			p.Mistakes = append(trial.Mistakes, fatal...)
			p.Stopped = true
			return false
		}
	}
	return true
}

// withoutOpenEnd returns a copy of n without the last scalar, which may be truncated, and without the
// enclosing collections that are too short to show what they are. It returns nil if nothing is left.
func withoutOpenEnd(n *field.Node) *field.Node {
	trimmed := *n
	var last *field.Node
	if i := len(n.Items) - 1; i >= 0 {
		trimmed.Items = n.Items[:i:i]
		last = withoutOpenEnd(n.Items[i])
		if last != nil {
			trimmed.Items = append(trimmed.Items, last)
		}
	} else if i := len(n.Entries) - 1; i >= 0 {
		trimmed.Entries = n.Entries[:i:i]
		last = withoutOpenEnd(n.Entries[i].Value)
		if last != nil {
			trimmed.Entries = append(trimmed.Entries, field.Entry{Key: n.Entries[i].Key, Value: last})
		}
	}
	if last == nil && len(trimmed.Items)+len(trimmed.Entries) < 2 {
		return nil
	}
	return &trimmed
}

// heads yields longer and longer prefixes of the first half of a file, each cut between two items and with its
// brackets closed. It only approximates YAML's rules, which is safe because each head is then parsed.
func heads(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var closers []byte
		previous := byte('\n') // the last character that is not a space
		for i, items, due := 0, 0, firstHeadItems; i < len(data)/2; i++ {
			c := data[i]
			inFlow := len(closers) > 0
			startsValue := strings.IndexByte("\r\n:-?,[{", previous) >= 0
			switch {
			case c == ' ' || c == '\t':
				continue
			case c == '#' && (i == 0 || data[i-1] <= ' '):
				i = lineEnd(data, i) - 1
				continue
			case c == '&' && startsValue: // an anchor comes before its value
				for i+1 < len(data) && data[i+1] > ' ' && data[i+1] != ',' {
					i++
				}
				continue
			case (c == '"' || c == '\'') && (startsValue || previous == '\''):
				i = closingQuote(data, i)
			case (c == '[' || c == '{') && startsValue:
				closers = append(closers, map[byte]byte{'[': ']', '{': '}'}[c])
				items++
			case (c == ']' || c == '}') && inFlow:
				closers = closers[:len(closers)-1]
			case inFlow && c == ',', !inFlow && (c == '\n' || c == '\r') && previous != '\r':
				items++
				if items >= due {
					if !yield(closed(data[:i], closers)) {
						return
					}
					due *= headGrowth
				}
			case !inFlow && !startsValue && c != ':': // plain text, in which brackets and quotes are ordinary
				c = 'a'
			}
			previous = c
		}
	}
}

func closed(head, closers []byte) []byte {
	whole := slices.Concat(head, []byte("\n"), closers)
	slices.Reverse(whole[len(head)+1:])
	return whole
}

func lineEnd(data []byte, from int) int {
	if i := bytes.IndexAny(data[from:], "\r\n"); i >= 0 {
		return from + i
	}
	return len(data)
}

func closingQuote(data []byte, opening int) int {
	quote := data[opening]
	for i := opening + 1; i < len(data); i++ {
		if data[i] == quote {
			return i
		} else if data[i] == '\\' && quote == '"' {
			i++
		}
	}
	return len(data)
}
