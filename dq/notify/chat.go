package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

var (
	mentionable = regexp.MustCompile(`^[\w+][\w.@+-]{0,127}$`)
	phoneNumber = regexp.MustCompile(`^(1\d{10}|\+\d[\d-]+)$`)
)

func checkMentions(people []string) error {
	for _, person := range people {
		if !mentionable.MatchString(person) {
			fix := phrase.Word("give the person's ID in the service, without an @, or notify.Everyone")
			return phrase.Errorf("%q cannot be mentioned; %s", person, fix)
		}
	}
	return nil
}

// mentions splits people into IDs and phone numbers, which some services take in separate fields.
func mentions(people []string) (ids, phones []string, everyone bool) {
	ids = []string{}
	phones = []string{}
	for _, person := range people {
		switch {
		case person == Everyone:
			everyone = true
		case phoneNumber.MatchString(person):
			phones = append(phones, person)
		default:
			ids = append(ids, person)
		}
	}
	return ids, phones, everyone
}

// codes describes the replies of a service that also answers 200 to failures.
type codes struct {
	field, textField string

	temporary []int
	minute    []int // the limit for one minute is used up, so an earlier retry would fail too
	doubtful  []int // the same as minute, but the code can also mean a bad request
}

// check returns the error in a reply. Only an explicit code of 0 is a success.
func (c codes) check(r reply) error {
	var fields map[string]json.RawMessage
	var code *int
	if json.Unmarshal(r.body, &fields) != nil || json.Unmarshal(fields[c.field], &code) != nil || code == nil {
		return r.refusal(phrase.New("reply|it has no %s", c.field), false)
	}
	if *code == 0 && r.status == http.StatusOK {
		return nil
	}
	var text string
	_ = json.Unmarshal(fields[c.textField], &text) // the code is enough
	detail := strings.TrimSpace(fmt.Sprintf("%s %d %s", c.field, *code, text))
	err := r.refusal(phrase.Plain(detail), slices.Contains(c.temporary, *code))
	doubtful := slices.Contains(c.doubtful, *code)
	if !doubtful && !slices.Contains(c.minute, *code) {
		return err
	}
	wait := max(r.retryAfter(), time.Minute)
	// A status such as 429 removes the doubt.
	return temporaryError{error: err, after: wait, doubtful: doubtful && !errors.Is(err, errTemporary)}
}
