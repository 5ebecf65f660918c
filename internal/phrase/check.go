package phrase

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Check returns an error if a translation is missing, or if its arguments differ from those of its format.
func Check(format Format, translation string) error {
	english := withoutContext(format)
	for i, s := range verbs(english) {
		if s.arg != i || strings.Contains(english[s.start:s.end], "[") {
			return errors.New("an English format must use each argument once, and in order")
		}
	}
	if translation == "" {
		return errors.New("the translation is missing")
	}
	if want, got := arguments(english), arguments(translation); !slices.Equal(want, got) {
		return fmt.Errorf("the translation has the arguments %v instead of %v", got, want)
	}
	return nil
}

// arguments lists the number and the verb of each argument, or else the names in braces.
func arguments(template string) (list []string) {
	for _, s := range verbs(template) {
		list = append(list, fmt.Sprintf("%d%c", s.arg+1, template[s.end-1]))
	}
	for _, s := range names(template) {
		list = append(list, s.name)
	}
	slices.Sort(list)
	return list
}
