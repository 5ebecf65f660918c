package prestohttp

import (
	"encoding/json"
	"slices"
)

// incomplete has the warnings with which Presto answers from only some of the rows.
var incomplete = []string{"PARTIAL_RESULT_WARNING", "PARTITION_NOT_READABLE", "SAMPLED_FIELDS"}

type warning struct {
	Code struct {
		Name string `json:"name"`
	} `json:"warningCode"`
	Message string `json:"message"`
}

// failIfIncomplete turns such a warning into the page's error, because a rule could pass on the rows that are left.
func failIfIncomplete(page map[string]json.RawMessage) (err error) {
	if page["warnings"] == nil || page["error"] != nil {
		return nil
	}
	var warnings []warning
	if err := json.Unmarshal(page["warnings"], &warnings); err != nil {
		return err
	}
	at := slices.IndexFunc(warnings, func(w warning) bool { return slices.Contains(incomplete, w.Code.Name) })
	if at < 0 {
		return nil
	}
	w := warnings[at]
	delete(page, "data")
	page["error"], err = json.Marshal(map[string]string{
		"errorName": w.Code.Name, "errorType": w.Code.Name,
		"message": "the server did not read every row: " + w.Message,
	})
	return err
}
