package prose

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed languages.txt
var languageData string

// undetermined heads the line of words from languages that have no patterns.
const undetermined = "und"

type wordTable struct {
	codes []string
	// languages has a bit for each index in codes.
	languages map[string]uint32
}

var commonWords = sync.OnceValue(func() wordTable {
	table := wordTable{languages: make(map[string]uint32, 256)}
	for line := range strings.Lines(languageData) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		for _, w := range words[1:] {
			table.languages[w] |= 1 << len(table.codes)
		}
		table.codes = append(table.codes, words[0])
	}
	return table
})

// A Detector tells the language of the tokens added to it.
type Detector struct {
	votes                                     [32]int
	han, kana, hangul, cyrillic, latin, other int
}

// Add counts one sentence's tokens.
func (d *Detector) Add(tokens []Token) {
	table := commonWords()
	for _, t := range tokens {
		if t.Kind != Word {
			continue
		}
		switch r, _ := utf8.DecodeRuneInString(t.Text); {
		case r < 0x250:
			d.latin++
		case unicode.Is(unicode.Cyrillic, r):
			d.cyrillic++
		case !Syllabic(r):
			d.other++
		case r <= 'ー':
			d.kana++
		case r >= 0xac00:
			d.hangul++
		default:
			d.han++
		}
		for i, set := 0, table.languages[t.Text]; set != 0; i, set = i+1, set>>1 {
			d.votes[i] += int(set & 1)
		}
	}
}

// Language is an ISO 639-1 code, or empty for a language that is not known.
// Latin text with no telling word, such as "Done.", counts as English.
func (d *Detector) Language() string {
	// Technical writing in any script is full of English terms, so Latin words count for little.
	switch syllables := d.han + d.kana + d.hangul; {
	case syllables > 0 && 2*syllables >= d.latin:
		switch {
		case d.hangul > d.han+d.kana:
			return "ko"
		case 8*d.kana > d.han:
			return "ja"
		}
		return "zh"
	case d.other > 0 && 2*d.other >= d.latin+d.cyrillic:
		return ""
	}
	codes, best := commonWords().codes, 0
	for i := range codes {
		if d.votes[i] > d.votes[best] {
			best = i
		}
	}
	switch {
	case codes[best] == undetermined:
		return ""
	case d.cyrillic > 0 && 2*d.cyrillic >= d.latin:
		return "ru"
	}
	return codes[best]
}
