package workbook

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// remarksField holds the author's own columns. It has no header, because each of its keys is one.
const remarksField = "remarks"

// remarkKeys gives each own column of a header row a different key. It counts the uses of each key.
type remarkKeys map[string]int

func (used remarkKeys) next(header xlsx.Cell) string {
	name := typedText(header.Shown())
	if exact, ok := readText(strings.TrimPrefix(name, "#")); ok {
		name = exact
	}
	key := name
	for used[key] > 0 {
		used[name]++
		key = fmt.Sprintf("%s (%d)", name, used[name])
	}
	used[key]++
	return key
}

// ownCell is a cell in a column of the author's own.
type ownCell struct{ key, text string }

// readRemarks reads the own cells of a row. Nothing in them is a mistake.
func readRemarks(cells []ownCell) (remarks map[string]string) {
	for len(cells) > 0 {
		text, parts := wholeRemark(cells)
		if text = typedText(text); text != "" {
			if remarks == nil {
				remarks = map[string]string{}
			}
			remarks[cells[0].key], _ = readText(text)
		}
		cells = cells[parts:]
	}
	return remarks
}

// wholeRemark joins the first cell with those that continue it, and returns how many cells that takes.
func wholeRemark(cells []ownCell) (text string, parts int) {
	if mark := partMark.FindStringSubmatch(cells[0].text); mark != nil && mark[1] == "1" {
		parts, _ = strconv.Atoi(mark[2])
	}
	if parts > 1 && parts <= len(cells) {
		if whole, err := join(lists.Map(cells[:parts], func(c ownCell) string { return c.text })); err == nil {
			return whole, parts
		}
	}
	return cells[0].text, 1
}

func (d *draft) addRemarks(remarks map[string]string) {
	for key, text := range remarks {
		if d.remarks == nil {
			d.remarks = map[string][]string{}
		}
		d.remarks[key] = append(d.remarks[key], text)
	}
}

// joinedRemarks puts the remarks of several rows on lines of their own.
func (d *draft) joinedRemarks() map[string]string {
	if d.remarks == nil {
		return nil
	}
	joined := map[string]string{}
	for key, texts := range d.remarks {
		joined[key] = strings.Join(lists.Distinct(texts), "\n")
	}
	return joined
}

// remarkPrefix starts the name under which a row that is being written has a remark.
const remarkPrefix = remarksField + "."

func (cells row) addRemarks(remarks map[string]string) {
	for key, text := range remarks {
		cells[remarkPrefix+key] = writeText(text)
	}
}

// remarkHeaders returns a header for each key of the rows' remarks.
func (w *writer) remarkHeaders(rows []row) (headers []*header) {
	misleads := map[string]bool{} // by key
	for _, cells := range rows {
		for name, text := range cells {
			if key, ok := strings.CutPrefix(name, remarkPrefix); ok {
				misleads[key] = misleads[key] || w.misleads(key, text, cells)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(misleads)) {
		title := key
		if misleads[key] || !w.readsAsOwn(key) {
			title = "#" + exactly(key)
		}
		headers = append(headers, &header{name: remarkPrefix + key, ownTitle: title})
	}
	return headers
}

// readsAsOwn reports whether a header is read as an own column with the same key.
func (v *vocabulary) readsAsOwn(key string) bool {
	_, isExact := readText(strings.TrimPrefix(key, "#"))
	known, _ := v.find(key)
	return !isExact && writeText(key) == key && known == nil && v.resembles(key) == nil
}

// misleads reports whether reading would take a remark for a misplaced part of its row's rule.
func (v *vocabulary) misleads(key, text string, cells row) bool {
	kind := cells[kindHeader]
	if h := v.later[laterKey("rule", key)]; h != nil && !isOwn(key) && !v.isVersion1Kind(kind) &&
		slices.Contains(v.kindOf(kind).Args, h.name) {
		return true
	}
	return !isOwn(key) && kind+cells[templateHeader]+cells[elementHeader] == "" && v.isVersion1Kind(text)
}

// likeCondition matches a short cell that starts like a condition.
var likeCondition = regexp.MustCompile(`^\s*\p{Han}{0,8}\s*(?:[<>＜＞≤≥][=＝]?|不?(?:[大小高低少]于|超过)(?:等于)?)` +
	`\s*[-+±]?[\d０-９].{0,40}$|^\s*(?:[\d.]+\s*[~～]\s*[\d.]+[万亿%]?|动态阈值)\s*$`)

// checkStrayConditions reports a condition in a column of the author's own, if the row's rule has no other. The rule
// would run without it, and might never fail. For a kind of version 1 this is only a warning, as in checkUnprefixed.
func (s *sheetReader) checkStrayConditions(rec *record, row xlsx.Row, cells []xlsx.Cell) {
	kind, isRule := rec.find(kindHeader)
	hasOwn := slices.ContainsFunc(rec.entries, func(e entry) bool {
		return slices.Contains([]string{"expect", "alert_if", "warn_if", "min", "max"}, e.name)
	})
	if !isRule || hasOwn || len(cells) == 0 {
		return
	}
	message := phrase.New("%.80q looks like a condition, but its column is not read; move it under %q (%s) or, %s",
		cells[0].Text, "expect", Chinese.header(s.named["expect"]), ownAdvice)
	if s.isVersion1Kind(kind.cell.Text) {
		s.addWarning(s.at(row, cells[0]), message)
	} else {
		s.addText(s.at(row, cells[0]), message)
		rec.incomplete = true
	}
}
