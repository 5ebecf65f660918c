package postgres

import (
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
)

// shape avoids a regular expression, because PostgreSQL rebuilds its automaton for each value. LIKE checks
// the fixed characters. For each run of other positions, trimming the allowed characters must leave nothing.
func (p postgres) shape(o dialect.Operation) string {
	bytes := func(text string) string { return p.literal(strings.ReplaceAll(text, `\`, `\\`)) }
	text := o.Args[0].SQL
	positions := strings.Split(o.Text, "\n")
	tests := []string{fmt.Sprintf("octet_length(%s) = %d", text, len(positions))}
	var like strings.Builder
	var runs []string
	for start, end := 0, 0; start < len(positions); start = end {
		allowed := positions[start]
		for end < len(positions) && positions[end] == allowed {
			end++
		}
		if len(allowed) == 1 {
			escaped := strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(allowed)
			like.WriteString(strings.Repeat(escaped, end-start))
			continue
		}
		like.WriteString(strings.Repeat("_", end-start))
		run := "textsend(" + text + ")"
		if end-start < len(positions) {
			run = fmt.Sprintf("substr(%s, %d, %d)", run, start+1, end-start)
		}
		runs = append(runs, fmt.Sprintf("btrim(%s, %s) = ''", run, bytes(allowed)))
	}
	if pattern := like.String(); strings.Trim(pattern, "_") != "" {
		tests = append(tests, text+" LIKE "+p.literal(pattern))
	}
	return "(" + strings.Join(append(tests, runs...), " AND ") + ")"
}
