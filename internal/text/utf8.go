package text

import (
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder goes by a byte order mark, and drops it. Text with no mark passes as it is.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// UTF8 returns a file's content as UTF-8 with no byte order mark.
func UTF8(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf { // spares a copy
		return data
	}
	decoded, _, _ := transform.Bytes(decoder(), data) // what is invalid is replaced, never refused
	return decoded
}

// UTF8Reader is UTF8 for a stream.
func UTF8Reader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }
