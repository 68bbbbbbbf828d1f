package transcript

import (
	"cmp"
	"slices"
)

// A history is a past that was read forwards. It forgets what no window can reach.
type history struct {
	file    *file
	options Options
	records []*Record
	// aged counts the records to which each tier has been applied.
	aged   [len(tiers)]int
	weight int
	// tidied is where in the text, and needed how many records, the last tidying left.
	tidied  int64
	needed  int
	dropped bool
}

// add appends r. No window will be asked for that ends before settled.
func (h *history) add(r *Record, settled int64) {
	h.records = append(h.records, r)
	h.weight += r.weight()
	if r.end.Offset-h.tidied < maxRewind/2 || h.file.format == nil {
		return
	}
	h.tidied = r.end.Offset
	h.age(settled)
	if len(h.records) > h.needed+h.needed/4 { // so that one long turn is not walked over and over
		// A rewind may yet bring back the conversation as it stood maxRewind ago.
		then := h.upTo(settled - maxRewind)
		h.drop(max(0, len(then.records)-h.file.window(then, settled, h.options).depth))
		h.needed = len(h.records)
	}
	for h.weight > maxKept+maxKept/8 {
		h.drop(len(h.records)/16 + 1)
	}
}

func (h *history) drop(n int) {
	for _, r := range h.records[:n] {
		h.weight -= r.weight()
	}
	for i := range h.aged {
		h.aged[i] = max(0, h.aged[i]-n)
	}
	h.records, h.dropped = slices.Delete(h.records, 0, n), h.dropped || n > 0
}

// summarise puts one Summary in the place of the agent's first work from offset
// from on, and of all that follows it before offset to.
func (h *history) summarise(from, to int64) {
	i, j := len(h.upTo(from).records), len(h.upTo(to).records)
	for i < j && !h.records[i].Has(Agent, Thinking, Action) && !h.records[i].isGap {
		i++
	}
	if i >= j {
		return
	}
	last := h.records[j-1]
	gap := &Record{pos: h.records[i].pos, end: last.end, ID: last.ID, isGap: true, Items: []Item{{Kind: Summary, Text: "Earlier turns are left out."}}}
	h.weight += gap.weight()
	for _, r := range h.records[i:j] {
		h.weight -= r.weight()
	}
	for t := range h.aged {
		h.aged[t] = min(h.aged[t], i)
	}
	h.records = slices.Replace(h.records, i, j, gap)
}

func (h *history) age(end int64) {
	for t := range tiers {
		for ; h.aged[t] < len(h.records); h.aged[t]++ {
			r := h.records[h.aged[t]]
			if end-r.end.Offset <= tiers[t].distance {
				break
			}
			h.weight -= r.weight()
			r.age(end)
			h.weight += r.weight()
		}
	}
}

// upTo returns the past as it stood when the text had the given size.
func (h *history) upTo(size int64) prefix {
	n, _ := slices.BinarySearchFunc(h.records, size, func(r *Record, size int64) int { return cmp.Compare(r.pos.Offset, size) })
	return prefix{h.records[:n], !h.dropped}
}

func (h *history) window(size int64) *window {
	h.age(size)
	return h.file.window(h.upTo(size), size, h.options)
}

// final returns the window at the end of the text.
func (h *history) final(size int64) *window {
	w := h.window(size)
	w.trailer = h.file.header
	return w
}

// A prefix is a past in memory, oldest first.
type prefix struct {
	records []*Record
	whole   bool
}

func (p prefix) at(i int, floor int64) *Record {
	if i >= len(p.records) {
		return nil
	}
	return p.records[len(p.records)-1-i].above(floor)
}

func (p prefix) startsAt(i int) bool { return i >= len(p.records) && p.whole }
