package learn

import (
	"encoding/binary"
	"maps"
	"slices"
)

// A Table gives the class of each word's key. Like a Model it is used where it
// lies. It is a row of 8-byte cells: the number of slots, the slots, which are
// open-addressed, and the classes. A slot is most of a key's hash, and a class's cell.
type Table string

const (
	cellBytes = 8
	cellMask  = 1<<16 - 1
)

func (t Table) cell(i uint64) uint64 {
	b := t[i*cellBytes:][:cellBytes]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

func firstSlot(hash, slots uint64) uint64 { return 1 + hash>>32*slots>>32 }

func (t Table) get(key uint64) (class uint64) {
	if t == "" {
		return 0
	}
	hash, slots := mix(0, key), t.cell(0)
	for i := firstSlot(hash, slots); ; i++ {
		if i > slots {
			i = 1
		}
		switch slot := t.cell(i); {
		case slot == 0:
			return 0
		case slot^hash <= cellMask:
			return t.cell(slot & cellMask)
		}
	}
}

func newTable(classes map[uint64]uint64) Table {
	slots := uint64(2*len(classes) + 1)
	cells, cellOf := make([]uint64, 1+slots), map[uint64]uint64{}
	cells[0] = slots
	for _, key := range slices.Sorted(maps.Keys(classes)) {
		class, hash := classes[key], mix(0, key)
		if cellOf[class] == 0 {
			cellOf[class], cells = uint64(len(cells)), append(cells, class)
		}
		i := firstSlot(hash, slots)
		for cells[i] != 0 {
			i = i%slots + 1
		}
		cells[i] = hash&^cellMask | cellOf[class]
	}
	if len(cells) > cellMask {
		panic("learn: too many words for a table")
	}
	var data []byte
	for _, cell := range cells {
		data = binary.LittleEndian.AppendUint64(data, cell)
	}
	return Table(data)
}
