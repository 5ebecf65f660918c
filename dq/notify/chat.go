package notify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	mentionable = regexp.MustCompile(`^[\w+][\w.@+-]{0,127}$`)
	phoneNumber = regexp.MustCompile(`^(1\d{10}|\+\d[\d-]+)$`)
)

func checkMentions(people []string) error {
	for _, person := range people {
		if !mentionable.MatchString(person) {
			return fmt.Errorf("%q cannot be mentioned; give the person's ID in the service, without an @, or notify.Everyone", person)
		}
	}
	return nil
}

// mentions sorts people for the services that take IDs and phone numbers apart.
func mentions(people []string) (ids, phones []string, everyone bool) {
	ids, phones = []string{}, []string{}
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

// coded judges the reply of a service that answers 200 to failures too: only an explicit zero is success.
func (r reply) coded(codeField, textField string, mayPass ...int) error {
	var fields map[string]json.RawMessage
	var code *int
	if json.Unmarshal(r.body, &fields) != nil || json.Unmarshal(fields[codeField], &code) != nil || code == nil {
		return r.refusal("it has no "+codeField, false)
	}
	if *code == 0 && r.status == http.StatusOK {
		return nil
	}
	var text string
	_ = json.Unmarshal(fields[textField], &text) // the code is enough
	return r.refusal(strings.TrimSpace(fmt.Sprintf("%s %d %s", codeField, *code, text)), slices.Contains(mayPass, *code))
}
