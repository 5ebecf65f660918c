package field_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/suitefile"
)

func TestEachAnswerToAnotherToolsCheckIsAValidRule(t *testing.T) {
	needsNoColumn := regexp.MustCompile(`columns: \[|row_count|schema`)
	for _, rule := range field.ForeignKinds {
		if !needsNoColumn.MatchString(rule) {
			rule += ", column: a"
		}
		_, err := suitefile.Read(strings.NewReader("suites: [{table: t, rules: [{" + rule + "}]}]"))
		assert.NoError(t, err, rule)
	}
}
