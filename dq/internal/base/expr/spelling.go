package expr

import (
	"encoding/json"
	"net/netip"
	"regexp"
	"strings"

	"github.com/assay/assay/dialect"
)

var uuidDigits = regexp.MustCompile(`^([0-9a-f]{8})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{12})$`)

// uuidMarks removes the prefix and the punctuation of a UUID.
var uuidMarks = strings.NewReplacer("urn:uuid:", "", "-", "", "{", "", "}", "")

// textLiteral returns a literal that equals the same value in a text column, in whichever form it was written.
// Text that is not a valid value of the column's subtype stays plain text, which then equals nothing.
func textLiteral(subtype dialect.Subtype, value string) *Expr {
	typ := dialect.Type{Kind: dialect.Text, Subtype: subtype}
	switch subtype {
	case dialect.UUID:
		digits := uuidMarks.Replace(strings.ToLower(value))
		if parts := uuidDigits.FindStringSubmatch(digits); parts != nil {
			return String(strings.Join(parts[1:], "-"))
		}
	case dialect.IPv6:
		if address, err := netip.ParseAddr(value); err == nil {
			return New(dialect.OpLiteral, typ, netip.AddrFrom16(address.As16()).String())
		}
	case dialect.JSON:
		if json.Valid([]byte(value)) {
			return New(dialect.OpLiteral, typ, value)
		}
	}
	return String(value)
}
