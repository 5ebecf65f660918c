package syntax

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/assay/assay/dq/internal/formats/field"
)

// parseJSON parses valid JSON. A YAML parser would refuse some, such as an escaped surrogate pair.
func (p *parser) parseJSON(text *source) []*field.Node {
	tokens := json.NewDecoder(bytes.NewReader(text.data))
	tokens.UseNumber()
	if root := p.fromJSON(tokens, text, 0); !root.IsAbsent() && !p.Stopped {
		return []*field.Node{root}
	}
	return nil
}

func (p *parser) fromJSON(tokens *json.Decoder, text *source, depth int) *field.Node {
	n := text.at(len(text.data) - len(bytes.TrimLeft(text.data[tokens.InputOffset():], " \t\r\n,:")))
	token, _ := tokens.Token() // the text is known to be valid
	switch token := token.(type) {
	case nil:
		n.Form = field.Null
	case string:
		n.Form = field.Quoted
		n.Text = token
	case json.Delim:
		n.Form = field.List
		if token == '{' {
			n.Form = field.Map
		}
		for p.within(depth+1, n) && tokens.More() {
			if first := p.fromJSON(tokens, text, depth+1); n.Form == field.List {
				n.Items = append(n.Items, first)
			} else {
				n.Entries = append(n.Entries, field.Entry{Key: first, Value: p.fromJSON(tokens, text, depth+1)})
			}
		}
		_, _ = tokens.Token() // the closing bracket
		n.Entries = p.distinct(n.Entries)
	default:
		n.Form = field.Plain
		n.Text = fmt.Sprint(token)
	}
	return n
}
