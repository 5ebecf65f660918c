package pattern

import (
	"errors"
	"regexp/syntax"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

// syntaxMistakes are the messages of package syntax that the catalogue has.
var syntaxMistakes = []phrase.Format{
	phrase.Format(syntax.ErrInvalidCharRange),
	phrase.Format(syntax.ErrInvalidEscape),
	phrase.Format(syntax.ErrInvalidNamedCapture),
	phrase.Format(syntax.ErrInvalidPerlOp),
	phrase.Format(syntax.ErrInvalidRepeatOp),
	phrase.Format(syntax.ErrInvalidRepeatSize),
	phrase.Format(syntax.ErrInvalidUTF8),
	phrase.Format(syntax.ErrMissingBracket),
	phrase.Format(syntax.ErrMissingParen),
	phrase.Format(syntax.ErrMissingRepeatArgument),
	phrase.Format(syntax.ErrTrailingBackslash),
	phrase.Format(syntax.ErrUnexpectedParen),
	phrase.Format(syntax.ErrNestingDepth),
	phrase.Format(syntax.ErrLarge),
}

// notParsed returns the error for a pattern that one of the matchers has refused.
func notParsed(err error) error {
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		if i := slices.Index(syntaxMistakes, string(mistake.Code)); i >= 0 {
			text := phrase.New("error parsing regexp: %s: `%s`", phrase.Word(syntaxMistakes[i]), mistake.Expr)
			err = phrase.Reword(err, text)
		}
	}
	return phrase.Errorf("the pattern does not parse: %w", err)
}
