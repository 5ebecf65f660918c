package period

import "encoding/json"

// ZoneTopic is the topic of the notes in which a history keeps the [ZoneName] of each suite.
// It is part of the stored format, as is [ZoneNoteKey].
const ZoneTopic = "zone"

// ZoneNoteKey returns the key of the note for one suite, series and period length.
func ZoneNoteKey(suite, series, length string) string {
	key, _ := json.Marshal([]string{suite, series, length})
	return string(key)
}
