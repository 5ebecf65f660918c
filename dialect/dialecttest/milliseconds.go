package dialecttest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	finerThanMilliseconds = regexp.MustCompile(`[.]\d{3}0*[1-9]`)
	toMilliseconds        = strings.NewReplacer(".999999", ".999", ".000001", ".001", ".500001", ".501")
)

func (e Engine) hasOnlyMilliseconds() bool { return e.Dialect.Features().MillisecondTimes }

// finest rewrites a time that is a microsecond from an edge, so that it is the engine's own finest step from it.
func (e Engine) finest(time string) string {
	if e.hasOnlyMilliseconds() {
		return toMilliseconds.Replace(time)
	}
	return time
}

// inFinestSteps applies finest to every time in the columns.
func (e Engine) inFinestSteps(columns []Column) []Column {
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].Values = slices.Clone(c.Values)
		for row, value := range c.Values {
			if time, ok := c.asTime(value); ok {
				columns[i].Values[row] = e.finest(time)
			}
		}
	}
	return columns
}

func (c Column) asTime(value any) (time string, ok bool) {
	time, ok = value.(string)
	return time, ok && c.Type.standard().Kind.IsTime()
}
