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
			const fix = "give the person's ID in the service, without an @, or notify.Everyone"
			return fmt.Errorf("%q cannot be mentioned; %s", person, fix)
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

// checkCode checks the reply of a service that also answers 200 to failures. Only an explicit code of 0 is a success.
func (r reply) checkCode(codeField, textField string, temporaryCodes ...int) error {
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
	detail := strings.TrimSpace(fmt.Sprintf("%s %d %s", codeField, *code, text))
	return r.refusal(detail, slices.Contains(temporaryCodes, *code))
}
