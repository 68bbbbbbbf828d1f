package text

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 returns a file's content as UTF-8 with no byte order mark. Content with
// no mark comes back as it is.
func UTF8(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef {
		return data
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil {
		return data
	}
	return decoded
}
