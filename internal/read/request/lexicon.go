package request

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

//go:embed lexicon.txt
var lexiconData string

// words are the lists that serve all languages at once.
type words struct {
	common, extensions, bareFiles, products map[string]bool
	endings                                 []string
	numbers                                 map[string]int
	// classes is by the key of a word or mark.
	classes map[uint64]class
	// units is ordered so that the first spelling to match is the right one.
	units []unit
}

// A class is a set of the small closed groups that a word belongs to, in the order of classNames.
type class uint16

const (
	negator class = 1 << iota
	condition
	enquiry
	speaker
	relative
	joiner
	contrast
	polite
	lister
	article
	upTo
	outOf
	// binder ties its words to those before.
	binder
	// hedge speaks of another time, or of being ready for something.
	hedge

	// scopes colour the rest of their clause.
	scopes     = negator | condition | enquiry | speaker | relative
	classNames = "negator condition enquiry speaker relative joiner contrast polite lister article up-to out-of binder hedge"
)

func classOf(t *prose.Token) class { return lexicon().classes[t.Key] }

type unit struct {
	spelling string
	Quantity
}

var lexicon = sync.OnceValue(func() *words {
	w := &words{
		common: make(map[string]bool, 1024), extensions: make(map[string]bool, 160),
		bareFiles: map[string]bool{}, products: map[string]bool{}, numbers: make(map[string]int, 160),
		classes: make(map[uint64]class, 400),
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
		case "class":
			c := class(1) << slices.Index(strings.Fields(classNames), entries[0])
			for _, word := range entries[1:] {
				w.classes[prose.KeyOf(word)] |= c
			}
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
