package request

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed lexicon.txt
var lexiconData string

// words are the lists that serve all languages at once.
type words struct {
	common, extensions, bareFiles, products map[string]bool
	endings                                 []string
	numbers                                 map[string]int
	// units is ordered so that the first spelling to match is the right one.
	units []unit
}

type unit struct {
	spelling string
	Quantity
}

var lexicon = sync.OnceValue(func() *words {
	w := &words{
		common: make(map[string]bool, 1024), extensions: make(map[string]bool, 160),
		bareFiles: map[string]bool{}, products: map[string]bool{}, numbers: make(map[string]int, 160),
	}
	sets := map[string]map[string]bool{"common": w.common, "extension": w.extensions, "file": w.bareFiles, "product": w.products}
	for line := range strings.Lines(lexiconData) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] == "//" {
			continue
		}
		switch list, entries := fields[0], fields[1:]; list {
		case "ending":
			w.endings = append(w.endings, entries...)
		case "number":
			n, _ := strconv.Atoi(entries[0])
			for _, word := range entries[1:] {
				w.numbers[word] = n
			}
		case "unit":
			factor, _ := strconv.ParseFloat(entries[1], 64)
			for _, spelling := range entries[2:] {
				w.units = append(w.units, unit{spelling, Quantity{factor, Dimension(entries[0])}})
			}
		default:
			for _, word := range entries {
				sets[list][word] = true
			}
		}
	}
	return w
})
