package dialect_test

import (
	"fmt"

	"github.com/assay/assay/dialect"
)

// terse is an engine that differs from the standard only in the name of its length function.
type terse struct{ dialect.Standard }

func (d terse) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpLength {
		return o.Format("len({0})"), nil
	}
	return d.Standard.Render(o)
}

func ExampleStandard() {
	var d dialect.Dialect = terse{}
	name, _ := d.Render(dialect.Operation{Op: dialect.OpName, Text: "Phone No."})
	fmt.Println(d.Render(dialect.Operation{Op: dialect.OpLength, Args: []dialect.Operand{{SQL: name}}}))
	// Output: len("Phone No.") <nil>
}
