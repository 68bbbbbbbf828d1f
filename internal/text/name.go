package text

import "unicode"

// EndsName reports whether a character can be no part of a name in code.
func EndsName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
