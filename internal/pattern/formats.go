package pattern

import "slices"

// WhiteSpace matches one character with Unicode's White_Space property.
const WhiteSpace = `[\t-\r \x{85}\x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}]`

const (
	octet    = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	cnRegion = `(1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[12]|91)\d{4}`
	cnYear   = `(19|20|21)\d\d`
	cnSerial = `\d{3}[\dXx]`
	byFour   = `(0[48]|[2468][048]|[13579][26])` // two digits, not 00
)

// Format is a built-in format.
type Format struct {
	Name, Pattern string
	CheckWeights  []int // optional ISO 7064 MOD 11-2 weights: the weighted sum, with X as 10, is 1 mod 11
}

// Formats lists the built-in formats.
func Formats() []Format { return slices.Clone(builtIn) }

var builtIn = formats()

func formats() []Format {
	return []Format{
		{Name: "email", Pattern: `[\w%+'-]+(\.[\w%+'-]+)*@([A-Za-z0-9]+(-+[A-Za-z0-9]+)*\.)+[A-Za-z]{2,}`},
		{Name: "cn_mobile", Pattern: `(13\d|14[014-9]|15[0-35-9]|16[2567]|17[0-8]|18\d|19[0-35-9])\d{8}`},
		{Name: "cn_landline", Pattern: `0\d{2,3}-?\d{7,8}`},
		{Name: "cn_id", Pattern: cnRegion + cnYear + `(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])` + cnSerial},
		{
			Name:         "cn_id_strict",
			Pattern:      cnRegion + realDate(cnYear, `((19|20|21)`+byFour+`|2000)`) + cnSerial,
			CheckWeights: []int{7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2, 1},
		},
		{Name: "cn_postal_code", Pattern: `\d{6}`},
		{Name: "ipv4", Pattern: octet + `(\.` + octet + `){3}`},
		{Name: "uuid", Pattern: `[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`},
	}
}

// FindFormat returns the built-in format with the given name. If there is none, it returns the known names.
func FindFormat(name string) (format Format, names []string) {
	for _, f := range builtIn {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Format{}, names
}

// ChecksOut reports whether text, which matches f.Pattern, has the right check character.
func (f Format) ChecksOut(text string) bool {
	sum := 0
	for i, weight := range f.CheckWeights {
		sum += weight * min(int(text[i]-'0'), 10)
	}
	return f.CheckWeights == nil || sum%11 == 1
}

// realDate returns a pattern that matches only valid dates. A pattern means the same on every engine,
// but the engines' date parsers differ.
func realDate(year, leapYear string) string {
	const upTo28, upTo30, day31 = `(0[1-9]|1[0-2])(0[1-9]|1\d|2[0-8])`, `(0[13-9]|1[0-2])(29|30)`, `(0[13578]|1[02])31`
	return `(` + year + `(` + upTo28 + `|` + upTo30 + `|` + day31 + `)|` + leapYear + `0229)`
}
