package pattern

import (
	"regexp/syntax"
	"slices"
)

// Shape lists the characters that are allowed at each position, if the pattern matches only values that
// have a fixed number of printable ASCII characters. Otherwise it returns nil.
func (p *Pattern) Shape() []string {
	if p.tree == nil || p.tree.Op != syntax.OpConcat {
		return nil
	}
	parts := p.tree.Sub
	if len(parts) < 3 || parts[0].Op != syntax.OpBeginText || parts[len(parts)-1].Op != syntax.OpEndText {
		return nil
	}
	for len(parts) > 0 && parts[0].Op == syntax.OpBeginText {
		parts = parts[1:]
	}
	for len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText {
		parts = parts[:len(parts)-1]
	}
	return positions(parts...)
}

const (
	maxPositions = 64
	maxRuns      = 8 // runs of different character sets; with more, a regular expression is just as fast
)

func positions(parts ...*syntax.Regexp) (all []string) {
	for _, re := range parts {
		var more []string
		switch {
		case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
			more = positions(re.Sub...)
		case re.Op == syntax.OpRepeat && re.Min == re.Max:
			more = slices.Repeat(positions(re.Sub...), re.Min)
		case re.Op == syntax.OpCharClass:
			more = []string{printable(re.Rune...)}
		case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
			for _, r := range re.Rune {
				more = append(more, printable(r, r))
			}
		}
		all = append(all, more...)
		if len(more) == 0 || slices.Contains(more, "") || len(all) > maxPositions {
			return nil
		}
	}
	runs := slices.DeleteFunc(slices.Compact(slices.Clone(all)), func(allowed string) bool { return len(allowed) == 1 })
	if len(runs) > maxRuns {
		return nil
	}
	return all
}

// printable lists the characters in ranges, which holds pairs of first and last character.
// It returns "" if any of them is not printable ASCII.
func printable(ranges ...rune) string {
	var all []rune
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] < ' ' || ranges[i+1] > '~' {
			return ""
		}
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			all = append(all, r)
		}
	}
	return string(all)
}
