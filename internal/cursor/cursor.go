// Package cursor has the sizes of pages, and the position of an item in a list of runs or results.
package cursor

import (
	"cmp"
	"encoding/base64"
	"encoding/json"

	"github.com/assay/assay/internal/phrase"
)

const (
	defaultPage = 50
	largestPage = 10_000
)

// PageSize checks the size that was asked for, and returns the default in place of 0.
func PageSize(size int) (int, error) {
	if size < 0 || size > largestPage {
		return 0, phrase.Errorf("a page has up to %d items, not %d", largestPage, size)
	}
	return cmp.Or(size, defaultPage), nil
}

// Position is the last item of a page. Times are microseconds since 1970.
type Position struct {
	BusinessTime int64  `json:"b"`
	Started      int64  `json:"s"`
	Sequence     int64  `json:"q,omitzero"` // of the run, if the store numbers its runs
	RunID        []byte `json:"r,omitzero"` // otherwise
	Result       int32  `json:"i,omitzero"` // the position within the run
	Count        int    `json:"n"`          // of the whole list, so that only the first page has to count it
}

// String returns text that is safe in a URL.
func (p Position) String() string {
	text, _ := json.Marshal(p)
	return base64.RawURLEncoding.EncodeToString(text)
}

// Parse returns nil for the empty text, which stands for the start of the list.
func Parse(text string) (*Position, error) {
	if text == "" {
		return nil, nil
	}
	var p Position
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &p) != nil || p.Count < 1 {
		return nil, phrase.Errorf("the cursor is not the Next of an earlier page")
	}
	return &p, nil
}
