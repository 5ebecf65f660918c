package period

import (
	"encoding/json"
	"time"
)

// ZoneTopic is the topic of the notes in which a history keeps the [ZoneName] of each suite.
// It is part of the stored format, as is [ZoneNoteKey].
const ZoneTopic = "zone"

// ZoneNoteKey returns the key of the note for one suite, series and period length.
func ZoneNoteKey(suite, series, length string) string {
	key, _ := json.Marshal([]string{suite, series, length})
	return string(key)
}

// ParseNoteKey undoes [ZoneNoteKey]. It reports false for any other text.
func ParseNoteKey(key string) (suite, series, length string, ok bool) {
	var parts []string
	if json.Unmarshal([]byte(key), &parts) != nil || len(parts) != 3 {
		return "", "", "", false
	}
	return parts[0], parts[1], parts[2], true
}

// Zones loads each stored name of a time zone once. It is not safe for concurrent use.
type Zones map[string]*time.Location

// Named returns nil for an empty name, and for a zone that this machine lacks.
func (z Zones) Named(name string) *time.Location {
	if _, loaded := z[name]; !loaded && name != "" {
		z[name], _ = LoadZone(name)
	}
	return z[name]
}

// Locate returns the start of a stored period in a time zone in which a period of that length starts then.
// It prefers the named zone.
func (z Zones) Locate(start time.Time, length, name string) time.Time {
	const day = 24 * time.Hour
	local := start
	if zone := z.Named(name); zone != nil {
		local = start.In(zone)
	}
	parsed, err := Parse(length)
	if err != nil {
		return start
	}
	if parsed.Floor(local).Equal(start) {
		return local
	}
	// The run is older than the recorded zone. A day starts at midnight, which reveals any offset up to
	// +12:00. An earlier hour means a zone west of UTC, and then UTC already shows the same date.
	offset := start.Truncate(day).Add(day).Sub(start)
	if parsed.Step() >= day && offset <= day/2 && offset%(15*time.Minute) == 0 {
		return start.In(time.FixedZone("", int(offset.Seconds())))
	}
	return start
}
