package phrase

import (
	"encoding/json"
	"slices"
)

// Book keeps the texts behind some strings of a report, so that a report that was stored can be shown in another
// language. It has only those that cannot be made again from the report's causes and numbers.
type Book []Text

// With returns b with the texts that it lacks and needs. It does not change b.
func (b Book) With(texts ...Text) Book {
	for _, t := range texts {
		if t.IsTranslatable() && !slices.ContainsFunc(b, func(known Text) bool { return known.english == t.english }) {
			b = append(slices.Clip(b), t)
		}
	}
	return b
}

// Find returns the text that is shown as a string in one of the languages. Any other string, such as one that its user
// wrote, is returned as [Plain].
func (b Book) Find(shown string, languages ...Language) Text {
	for _, l := range languages {
		if i := slices.IndexFunc(b, func(t Text) bool { return t.In(l) == shown }); i >= 0 {
			return b[i]
		}
	}
	return Plain(shown)
}

// UnmarshalJSON leaves out a text that is damaged. Its string then stays in the language that it has.
func (b *Book) UnmarshalJSON(data []byte) error {
	var trees []any
	err := json.Unmarshal(data, &trees)
	*b = nil
	for _, tree := range trees {
		if t, err := fromTree(tree, 0); err == nil {
			*b = append(*b, t)
		}
	}
	return err
}

// MarshalJSON writes plain text as a string, and any other as a list of its format and its arguments.
func (t Text) MarshalJSON() ([]byte, error) { return json.Marshal(t.tree()) }

func (t Text) tree() any {
	if !t.IsTranslatable() {
		return t.english
	}
	list := []any{t.format}
	for _, arg := range t.args {
		list = append(list, arg.tree())
	}
	return list
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Text) UnmarshalJSON(data []byte) (err error) {
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		return err
	}
	*t, err = fromTree(tree, 0)
	return err
}

// deepest bounds the memory of a text that is read, in which each level has a copy of those below it.
const deepest = 64

var errDamaged = Errorf("a phrase is damaged")

func fromTree(tree any, depth int) (Text, error) {
	if plain, ok := tree.(string); ok {
		return Plain(plain), nil
	}
	list, _ := tree.([]any)
	if len(list) == 0 || depth > deepest {
		return Text{}, errDamaged
	}
	var args []Text
	for _, item := range list[1:] {
		arg, err := fromTree(item, depth+1)
		if err != nil {
			return Text{}, err
		}
		args = append(args, arg)
	}
	format, ok := list[0].(Format)
	if ok && format == "" {
		return Concat(args...), nil
	}
	if !ok || !usesEachOnce(slotsOf(format, format, len(args)), len(args)) {
		return Text{}, errDamaged
	}
	return compose(format, args), nil
}

// usesEachOnce keeps a small document from expanding into a very large text.
func usesEachOnce(slots []slot, args int) bool {
	isUsed := make([]bool, args)
	for _, s := range slots {
		if s.arg < 0 || s.arg >= args || isUsed[s.arg] {
			return false
		}
		isUsed[s.arg] = true
	}
	return len(slots) == args
}
