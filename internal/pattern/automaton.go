package pattern

import (
	"fmt"
	"math"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Automaton matches ASCII text with one table lookup for each byte. It is several times faster than package
// regexp, which would otherwise take most of the time for a row. It builds its states as it reads text, and
// returns no answer if it would need too many. It is not safe for concurrent use.
type Automaton struct {
	program *syntax.Prog
	states  []state // the first is where matching starts
	known   map[string]uint8
}

// state is the instructions of the program that are waiting for the next character, or for the end.
type state struct {
	next    [utf8.RuneSelf]uint8 // 0 until it is known; no character leads back to the start
	decided bool                 // the rest of the text cannot change the result
	matches bool                 // if the text ends here
	waiting []uint32
}

const maxInstructions = 5000

// NewAutomaton returns nil for a pattern that is large, needs backtracking, or tests the
// characters around a position, as \b does.
func NewAutomaton(pattern string) *Automaton {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || copies(tree) > maxInstructions {
		return nil
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxInstructions || slices.ContainsFunc(program.Inst, testsNeighbours) {
		return nil
	}
	a := &Automaton{program: program, known: map[string]uint8{}}
	a.addState(a.follow([]uint32{uint32(program.Start)}, syntax.EmptyBeginText), syntax.EmptyBeginText)
	return a
}

// copies counts the leaves of a tree with its repeats written out, which is far cheaper than compiling them.
func copies(tree *syntax.Regexp) int {
	n := 0
	for _, sub := range tree.Sub {
		n += copies(sub)
	}
	if tree.Op == syntax.OpRepeat {
		n *= max(tree.Min, tree.Max)
	}
	return max(n, 1)
}

// testsNeighbours reports whether i is an empty-width test other than the start or end of the text.
func testsNeighbours(i syntax.Inst) bool {
	return i.Op == syntax.InstEmptyWidth && syntax.EmptyOp(i.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
}

// Match reports whether the text matches. If ok is false, it has no answer. A nil Automaton never has one.
func (a *Automaton) Match(text string) (matched, ok bool) {
	if a == nil {
		return false, false
	}
	var at uint8
	for i := 0; i < len(text) && !a.states[at].decided; i++ {
		c := text[i]
		if c >= utf8.RuneSelf {
			return false, false
		}
		next := a.states[at].next[c]
		if next == 0 {
			next = a.transition(at, c)
			if next == 0 {
				return false, false
			}
		}
		at = next
	}
	return a.states[at].matches, true
}

// transition computes and stores the state that follows a character. It returns 0 if there are too many states.
func (a *Automaton) transition(from, c uint8) uint8 {
	if len(a.states) > math.MaxUint8 {
		return 0
	}
	moved := []uint32{uint32(a.program.Start)} // a match may start anywhere, unless it is anchored
	for _, pc := range a.states[from].waiting {
		if inst := &a.program.Inst[pc]; inst.Op != syntax.InstEmptyWidth && inst.MatchRune(rune(c)) {
			moved = append(moved, inst.Out)
		}
	}
	waiting := a.follow(moved, 0)
	key := fmt.Sprint(waiting)
	if a.known[key] == 0 {
		a.known[key] = uint8(len(a.states))
		a.addState(waiting, 0)
	}
	a.states[from].next[c] = a.known[key]
	return a.known[key]
}

func (a *Automaton) addState(waiting []uint32, place syntax.EmptyOp) {
	isMatch := func(pc uint32) bool { return a.program.Inst[pc].Op == syntax.InstMatch }
	a.states = append(a.states, state{
		waiting: waiting,
		decided: len(waiting) == 0 || slices.ContainsFunc(waiting, isMatch),
		matches: slices.ContainsFunc(a.follow(slices.Clone(waiting), place|syntax.EmptyEndText), isMatch),
	})
}

// follow runs every instruction that reads no character, and returns the instructions at which it stops.
func (a *Automaton) follow(pending []uint32, place syntax.EmptyOp) (waiting []uint32) {
	seen := map[uint32]bool{}
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if unmet := syntax.EmptyOp(inst.Arg) &^ place; unmet == 0 {
				pending = append(pending, inst.Out)
			} else if unmet == syntax.EmptyEndText {
				waiting = append(waiting, pc)
			}
		default:
			waiting = append(waiting, pc)
		}
	}
	slices.Sort(waiting)
	return waiting
}
