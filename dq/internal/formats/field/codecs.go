package field

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// TextOf returns a single value as it was typed, or "" if n is absent.
func TextOf(n *Node) (string, error) {
	switch {
	case n.IsAbsent():
		return "", nil
	case n.IsText():
		return n.Text, nil
	}
	return "", n.Mistakef("%v; if it is meant as text, put it in quotes", n.Wanted("text"))
}

func writeText[S ~string](s S) (*Node, error) { return Word(string(s)), nil }

func text() codec[string] { return codec[string]{shape: Text, read: TextOf, write: writeText[string]} }

func columnType() codec[rules.ColumnType] {
	return keyword("column type", words.ColumnTypes, rules.TypeText, rules.TypeInteger, rules.TypeNumber,
		rules.TypeBoolean, rules.TypeDate, rules.TypeTimestamp, rules.TypeAny)
}

func sensitivity() codec[expect.Sensitivity] {
	return keyword("sensitivity", words.Sensitivities,
		expect.SensitivityLow, expect.SensitivityMedium, expect.SensitivityHigh)
}

func operator() codec[rules.Operator] {
	c := keyword[rules.Operator]("op", nil, "=", "!=", "<", "<=", ">", ">=")
	read := c.read
	c.read = func(n *Node) (rules.Operator, error) {
		sign := *n
		sign.Text = words.Operator(strings.Join(strings.Fields(width.Fold.String(n.Text)), ""))
		if op, err := read(&sign); err == nil {
			return op, nil
		}
		return read(n)
	}
	return c
}

// format returns the codec of format names. A name that is not built in is kept as typed, because it may be a
// custom format.
func format() codec[rules.Format] {
	_, builtIn := pattern.FindFormat("")
	read := func(n *Node) (rules.Format, error) {
		name, err := Choose(n, "format", builtIn)
		if err != nil {
			name, err = TextOf(n)
		}
		return rules.Format(name), err
	}
	return codec[rules.Format]{shape: Text, choices: builtIn, read: read, write: writeText[rules.Format]}
}

// dateLayout reads the default layouts in any letter case. In other layouts, the case has a meaning.
func dateLayout() codec[string] {
	known := append(layout.Defaults(), layout.RFC3339)
	c := text()
	c.read = func(n *Node) (string, error) {
		if i := slices.IndexFunc(known, func(l string) bool { return strings.EqualFold(l, n.Text) }); i >= 0 {
			return known[i], nil
		}
		if _, err := layout.Parse(n.Text); err != nil {
			return "", n.Mistakef("%v", err)
		}
		return n.Text, nil
	}
	return c
}

func flag() codec[bool] { return flagIn(words.Flags) }

func flagIn(chinese words.Table) codec[bool] {
	return codec[bool]{
		shape: Flag,
		read: func(n *Node) (bool, error) {
			named, _ := chinese.Find(n.Text) // No flag is ambiguous.
			switch word := cmp.Or(named, fold(width.Fold.String(n.Text))); {
			case n.IsAbsent() || slices.Contains([]string{"false", "no", "n", "off", "0"}, word):
				return false, nil
			case slices.Contains([]string{"true", "yes", "y", "on", "1"}, word):
				return true, nil
			}
			return false, n.Wanted("true or false")
		},
		write: func(on bool) (*Node, error) { return typed(expect.ValueOf(on)), nil },
	}
}

func count() codec[int] {
	return codec[int]{
		shape: Bound, takesWords: true,
		read: func(n *Node) (int, error) {
			v, err := bound().read(n)
			if err != nil || v.IsNull() {
				return 0, err
			}
			whole, err := strconv.Atoi(v.String())
			if err != nil {
				return 0, n.Wanted("a whole number")
			}
			return whole, nil
		},
		write: func(n int) (*Node, error) { return bound().write(expect.ValueOf(n)) },
	}
}

// optional returns the codec of a setting whose zero value differs from leaving it out.
func optional[V any](c codec[V]) codec[*V] {
	read := func(n *Node) (*V, error) {
		if n.IsAbsent() {
			return nil, nil
		}
		v, err := c.read(n)
		return &v, err
	}
	return codec[*V]{c.shape, c.choices, read, func(v *V) (*Node, error) { return c.write(*v) }, c.takesWords}
}

// timeout needs a unit, because a plain number could mean seconds or minutes.
func timeout() codec[time.Duration] {
	return codec[time.Duration]{
		shape: Bound, takesWords: true,
		read: func(n *Node) (time.Duration, error) {
			v, err := bound().read(n)
			d, ok := v.Duration()
			if n.Form != Null && (err != nil || !ok || d <= 0) {
				return 0, n.Wanted("a duration above 0 with its unit, such as 30s or 10m,")
			}
			return d, nil
		},
		write: func(d time.Duration) (*Node, error) { return bound().write(expect.ValueOf(d)) },
	}
}

func condition() codec[expect.Condition] {
	return codec[expect.Condition]{
		shape: Text,
		read: func(n *Node) (expect.Condition, error) {
			if n.Form == Null {
				return expect.Condition{}, nil
			}
			if !n.IsText() || strings.TrimSpace(n.Text) == "" { // With a blank condition, the rule could never fail.
				return expect.Condition{}, n.Wanted("a condition such as value > 0")
			}
			c, err := expect.Parse(n.Text)
			if err != nil {
				return c, n.Mistakef("%v", err)
			}
			return c, nil
		},
		write: func(c expect.Condition) (*Node, error) { return Word(c.String()), c.Validate() },
	}
}

// listOf returns the codec of a list of items.
func listOf[V any](shape Shape, item codec[V]) codec[[]V] {
	read := func(n *Node) ([]V, error) {
		switch {
		case n.Form == Null && shape != Values:
			return nil, nil
		case n.Form == Plain && shape != Fragments && strings.ContainsAny(n.Text, ",，"):
			return nil, n.Mistakef("%.80q could be one value or several; "+
				"write a list in [ ], or put the one value in quotes", n.Text)
		}
		var list []V
		var errs []error
		for _, one := range n.AsList() {
			v, err := item.read(one)
			if one.Form == Blank || (one.Form == Null && shape != Values) {
				err = one.Wanted("an item of the list")
			}
			if err != nil {
				errs = append(errs, err)
			} else {
				list = append(list, v)
			}
		}
		return list, errors.Join(errs...)
	}
	write := func(list []V) (*Node, error) {
		n := &Node{Form: List}
		for _, v := range list {
			one, err := item.write(v)
			if err != nil {
				return nil, err
			}
			if shape == Values && one.Type == "" && joinedParts(one, len(n.Items), len(list)) != nil {
				one.Form = Quoted // so that it reads back without a warning
			}
			n.Items = append(n.Items, one)
		}
		if shape == Fragments && len(list) == 1 {
			return n.Items[0], nil
		}
		return n, nil
	}
	return codec[[]V]{shape, item.choices, read, write, false}
}

// mapOf returns the codec of a map from names to items.
func mapOf[V any](shape Shape, item codec[V]) codec[map[string]V] {
	read := func(n *Node) (map[string]V, error) {
		if n.Form != Map && !n.IsAbsent() {
			return nil, n.Wanted("a mapping such as {name: value}")
		}
		if len(n.Entries) == 0 {
			return nil, nil
		}
		m := make(map[string]V, len(n.Entries))
		var errs []error
		for _, e := range n.Entries {
			v, err := item.read(e.Value)
			if e.Value.Form == Blank {
				err = e.Key.Mistakef("%.80q has no value; "+
					"write it as name: value, and put text with a comma in quotes", e.Key.Text)
			}
			m[e.Key.Text] = v
			errs = append(errs, err)
		}
		return m, errors.Join(errs...)
	}
	write := func(m map[string]V) (*Node, error) {
		n := &Node{Form: Map}
		for _, name := range slices.Sorted(maps.Keys(m)) {
			one, err := item.write(m[name])
			if err != nil {
				return nil, phrase.Errorf("%s: %w", name, err)
			}
			n.Add(name, one)
		}
		return n, nil
	}
	return codec[map[string]V]{shape, item.choices, read, write, false}
}
