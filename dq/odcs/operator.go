package odcs

import (
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
)

const operatorKeys = `mustBe mustNotBe mustBeGreaterThan mustBeGreaterOrEqualTo
	mustBeLessThan mustBeLessOrEqualTo mustBeBetween mustNotBeBetween`

type operandReader func(*field.Node) (expect.Value, error)

func readNumber(n *field.Node) (expect.Value, error) {
	v, err := expect.TypeNumber.Parse(strings.TrimSpace(text(n)))
	if err != nil {
		return v, n.Wanted("a number such as 1234.5")
	}
	return v, nil
}

func readPercent(n *field.Node) (expect.Value, error) {
	v, err := expect.TypePercent.Parse(strings.TrimSuffix(strings.TrimSpace(text(n)), "%") + "%")
	if err != nil {
		return v, n.Wanted("a number such as 0.5")
	}
	return v, nil
}

// readResult reads what a query's result is compared with. A boolean result counts as 1 or 0.
func readResult(n *field.Node) (expect.Value, error) {
	switch word, _ := oneOf(n, "true", "false"); word {
	case "true":
		return expect.ValueOf(1), nil
	case "false":
		return expect.ValueOf(0), nil
	}
	return readNumber(n)
}

func (q quality) hasOperator() bool { return q.fields.first(strings.Fields(operatorKeys)...) != nil }

// condition joins all of the entry's operators.
func (q quality) condition(metric string, read operandReader) (expect.Condition, error) {
	if !q.hasOperator() {
		return expect.Condition{}, q.at.Mistakef("it has no operator, such as mustBe, so it could never fail")
	}
	var all []expect.Condition
	for _, operator := range strings.Fields(operatorKeys) {
		if n := q.fields[operator]; n != nil {
			c, err := test(operator, n, read)
			if err != nil {
				return c, err
			}
			all = append(all, c)
		}
	}
	return expect.Metric(metric, all...), nil
}

func test(operator string, n *field.Node, read operandReader) (expect.Condition, error) {
	if strings.HasSuffix(operator, "Between") {
		return rangeTest(operator == "mustBeBetween", n, read)
	}
	v, err := read(n)
	return map[string]func(expect.Value) expect.Condition{
		"mustBe": expect.Equal[expect.Value], "mustNotBe": expect.NotEqual[expect.Value],
		"mustBeGreaterThan": expect.Above[expect.Value], "mustBeGreaterOrEqualTo": expect.AtLeast[expect.Value],
		"mustBeLessThan": expect.Below[expect.Value], "mustBeLessOrEqualTo": expect.AtMost[expect.Value],
	}[operator](v), err
}

// rangeTest excludes both ends, because the standard defines mustBeBetween as greater than and less than.
func rangeTest(inside bool, n *field.Node, read operandReader) (c expect.Condition, err error) {
	if len(n.Items) != 2 {
		return c, n.Mistakef("a range is a list of two numbers")
	}
	var ends [2]expect.Value
	for i, item := range n.Items {
		ends[i], err = read(item)
		if err != nil {
			return c, err
		}
	}
	switch low, high := ends[0], ends[1]; {
	case low.Rat().Cmp(high.Rat()) >= 0:
		return c, n.Mistakef("a range's first number must be below its second")
	case inside:
		return expect.And(expect.Above(low), expect.Below(high)), nil
	default:
		return expect.Or(expect.AtMost(low), expect.AtLeast(high)), nil
	}
}
