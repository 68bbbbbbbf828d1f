package jsonedit

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// decode returns a file's text, and the encoding that turns it back into the same bytes.
func decode(data []byte) (encoding.Encoding, []byte, error) {
	decoded := text.UTF8(data)
	for _, e := range []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.Equal(encode(e, decoded), data) {
			return e, decoded, nil
		}
	}
	return nil, nil, errors.New("the file is neither UTF-8 nor sound UTF-16")
}

func encode(e encoding.Encoding, decoded []byte) []byte {
	data, _ := e.NewEncoder().Bytes(decoded) // these can encode anything
	return data
}
