package field

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Choose returns the keyword that n matches. It ignores letter case, and any spaces, hyphens and underscores. It
// returns an error if no keyword or several keywords match.
func Choose(n *Node, what phrase.Format, keywords []string) (string, error) {
	return ChooseIn(nil, n, what, keywords)
}

// ChooseIn is like [Choose]. If n matches none of the keywords themselves, it may be a Chinese name of one.
func ChooseIn(chinese words.Table, n *Node, what phrase.Format, keywords []string) (string, error) {
	if !n.IsText() {
		return "", n.Wanted("a %s", phrase.Word(what))
	}
	if keyword, ok := matching(n.Text, keywords); ok {
		return keyword, nil
	}
	if chinese == nil {
		return "", n.unknown(what, nearest.Hint(n.Text, keywords))
	}
	if keyword, ok := matching(width.Fold.String(n.Text), keywords); ok {
		return keyword, nil
	}
	switch keyword, err := chinese.Find(n.Text); {
	case err != nil:
		return "", n.Mistakef("%v", err)
	case keyword != "" && slices.Contains(keywords, keyword):
		return keyword, nil
	case !words.HasChinese(n.Text):
		return "", n.unknown(what, nearest.Hint(n.Text, keywords))
	}
	names := slices.Clone(keywords)
	for i, keyword := range names {
		if name := chinese.First(keyword); name != "" {
			names[i] = name
		}
	}
	return "", n.unknown(what, words.Hint(n.Text, names))
}

func matching(text string, keywords []string) (keyword string, ok bool) {
	if slices.Contains(keywords, text) {
		return text, true
	}
	typed := fold(text)
	alike := slices.DeleteFunc(slices.Clone(keywords), func(k string) bool { return fold(k) != typed })
	if len(slices.Compact(alike)) != 1 {
		return "", false
	}
	return alike[0], true
}

func (n *Node) unknown(what phrase.Format, hint phrase.Text) error {
	return n.Mistakef("there is no %s %.80q; %s", phrase.Word(what), n.Text, hint)
}

// Spells reports whether n matches the keyword, by the same rules as [Choose].
func (n *Node) Spells(keyword string) bool { return n.IsText() && fold(n.Text) == fold(keyword) }

func fold(keyword string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, keyword)
}

func keyword[S ~string](what phrase.Format, chinese words.Table, choices ...S) codec[S] {
	c := codec[S]{shape: Text, write: writeText[S], takesWords: true}
	for _, choice := range choices {
		c.choices = append(c.choices, string(choice))
	}
	keywords := c.choices
	c.read = func(n *Node) (S, error) {
		if n.IsAbsent() || (n.IsText() && n.Text == "") {
			return "", nil
		}
		chosen, err := ChooseIn(chinese, n, what, keywords)
		return S(chosen), err
	}
	return c
}

// kind returns the codec of a rule's kind. It sets only the kind; [Typed] applies the rest of what a word means.
func kind() codec[rules.Kind] {
	var kinds []rules.Kind
	for _, k := range dq.Kinds() {
		kinds = append(kinds, k.Name)
	}
	c := keyword("kind", words.Kinds, kinds...)
	english := c.read
	c.read = func(n *Node) (rules.Kind, error) {
		switch term, err := words.FindKind(n.Text); {
		case err != nil:
			return "", n.Mistakef("%v", err)
		case term.Kind != "":
			return term.Kind, nil
		case words.HasChinese(n.Text):
			return "", n.unknown("kind", words.Hint(n.Text, words.KindNames()))
		}
		kind, err := english(n)
		if err != nil {
			err = cmp.Or(foreignName(n, foreignKinds), err)
		}
		return kind, err
	}
	c.write = func(k rules.Kind) (*Node, error) {
		if k == rules.KindFunc {
			return nil, phrase.Errorf("a rule with a Go function cannot be written to a file")
		}
		return writeText(k)
	}
	return c
}

// worded returns the codec of text that rewrite may have to translate.
func worded(rewrite func(string) (string, error)) codec[string] {
	c := text()
	c.takesWords = true
	c.read = func(n *Node) (string, error) {
		typed, err := TextOf(n)
		if err != nil {
			return "", err
		}
		if typed, err = rewrite(typed); err != nil {
			return "", n.Mistakef("%v", err)
		}
		return typed, nil
	}
	return c
}

// textOr returns the codec of any text, of which some has Chinese names.
func textOr(chinese words.Table) codec[string] {
	return worded(func(typed string) (string, error) {
		if stored, err := chinese.Find(typed); stored != "" || err != nil {
			return stored, err
		}
		return typed, nil
	})
}
