package learn

// A table gives the class of each key. It is built at every stop and asked about
// every word, and does both several times faster than a map.
type table struct {
	// keys is open-addressed, and never more than two thirds full.
	keys []uint64
	// places has the index in classes for each of keys, and 0 where there is none.
	places  []uint16
	classes []uint64
	used    int
}

func newTable(size int) *table {
	size += size/2 + 2
	return &table{keys: make([]uint64, size), places: make([]uint16, size), classes: []uint64{0}}
}

// slot is where key is, or would go.
func (t *table) slot(key uint64) int {
	i := int(mix(0, key) >> 32 * uint64(len(t.keys)) >> 32)
	for t.places[i] != 0 && t.keys[i] != key {
		if i++; i == len(t.keys) {
			i = 0
		}
	}
	return i
}

func (t *table) get(key uint64) (class uint64) { return t.classes[t.places[t.slot(key)]] }

// addClass returns the place by which set knows a class.
func (t *table) addClass(class uint64) (place uint16) {
	t.classes = append(t.classes, class)
	return uint16(len(t.classes) - 1)
}

func (t *table) set(key uint64, place uint16) {
	if 3*(t.used+1) > 2*len(t.keys) {
		t.grow()
	}
	i := t.slot(key)
	if t.places[i] == 0 {
		t.used++
	}
	t.keys[i], t.places[i] = key, place
}

func (t *table) grow() {
	larger := newTable(2 * len(t.keys))
	larger.classes = t.classes
	for i, place := range t.places {
		if place != 0 {
			larger.set(t.keys[i], place)
		}
	}
	*t = *larger
}
