package jsonedit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
)

// An encoding is UTF-8, or with an order, UTF-16.
type encoding struct {
	mark  string
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
}

func encodingOf(data []byte) encoding {
	for _, e := range []encoding{{"\xef\xbb\xbf", nil}, {"\xff\xfe", binary.LittleEndian}, {"\xfe\xff", binary.BigEndian}} {
		if bytes.HasPrefix(data, []byte(e.mark)) {
			return e
		}
	}
	// JSON begins with an ASCII character, which gives unmarked UTF-16 away.
	switch bytes.IndexByte(data[:min(2, len(data))], 0) {
	case 0:
		return encoding{order: binary.BigEndian}
	case 1:
		return encoding{order: binary.LittleEndian}
	}
	return encoding{}
}

func decode(data []byte) (encoding, []byte, error) {
	e := encodingOf(data)
	text := data[len(e.mark):]
	if e.order == nil {
		return e, text, nil
	}
	units := make([]uint16, len(text)/2)
	for i := range units {
		units[i] = e.order.Uint16(text[2*i:])
	}
	text = []byte(string(utf16.Decode(units)))
	if !bytes.Equal(e.encode(text), data) {
		return e, nil, errors.New("the file is neither UTF-8 nor sound UTF-16")
	}
	return e, text, nil
}

func (e encoding) encode(text []byte) []byte {
	data := append([]byte{}, e.mark...)
	if e.order == nil {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		data = e.order.AppendUint16(data, unit)
	}
	return data
}
