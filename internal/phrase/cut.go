package phrase

import "unicode/utf8"

// Cut shortens t to about n characters of English, and ends what it cuts with an ellipsis. It takes them from the
// arguments, the last one first, so that the rest can still be translated.
func (t Text) Cut(n int) Text {
	switch {
	case t.length() <= max(n, 0):
		return t
	case !t.IsTranslatable():
		return Plain(string([]rune(t.english)[:max(n-1, 0)]) + "…")
	}
	room := n - t.length()
	for _, arg := range t.args {
		room += arg.length()
	}
	var args []Text
	for _, arg := range t.args {
		args = append(args, arg.Cut(room))
		if room -= arg.length(); room < 0 && t.format == "" {
			return Concat(args...)
		}
	}
	return compose(t.format, args)
}

func (t Text) length() int { return utf8.RuneCountInString(t.english) }
