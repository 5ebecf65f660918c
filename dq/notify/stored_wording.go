package notify

import (
	"encoding/json"

	"github.com/assay/assay/internal/lists"
)

// The JSON of a Finding or a Message is what a webhook sends, so the state stores their wordings beside them.

type (
	bareAlert   openAlert
	storedAlert struct {
		bareAlert
		Wording wording `json:"wording,omitzero"`
	}
)

func (a openAlert) MarshalJSON() ([]byte, error) {
	return encode(storedAlert{bareAlert(a), a.Latest.wording}), nil
}

func (a *openAlert) UnmarshalJSON(data []byte) error {
	var stored storedAlert
	err := json.Unmarshal(data, &stored)
	*a = openAlert(stored.bareAlert)
	a.Latest.wording = stored.Wording
	return err
}

type (
	bareUnsent   unsent
	storedUnsent struct {
		bareUnsent
		Wording  wording   `json:"wording,omitzero"`
		Wordings []wording `json:"wordings,omitempty"` // one for each finding
	}
)

func (m unsent) MarshalJSON() ([]byte, error) {
	wordings := lists.Map(m.Findings, func(f Finding) wording { return f.wording })
	return encode(storedUnsent{bareUnsent(m), m.wording, wordings}), nil
}

func (m *unsent) UnmarshalJSON(data []byte) error {
	var stored storedUnsent
	err := json.Unmarshal(data, &stored)
	*m = unsent(stored.bareUnsent)
	m.wording = stored.Wording
	for i := range min(len(m.Findings), len(stored.Wordings)) {
		m.Findings[i].wording = stored.Wordings[i]
	}
	return err
}
