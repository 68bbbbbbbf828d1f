package prose

import (
	_ "embed"
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed languages.txt
var languageData string

// undetermined heads the lines of words from languages that are not read.
const undetermined = "und"

// A wordTable has, for the Key of each word, ending and letter, a bit for each
// language that it speaks for.
type wordTable struct {
	codes                   []string
	words, endings, letters map[uint64]uint32
}

const endingLength = 3

var commonWords = sync.OnceValue(func() *wordTable {
	table := &wordTable{words: make(map[uint64]uint32, 1024), endings: map[uint64]uint32{}, letters: map[uint64]uint32{}}
	for line := range strings.Lines(languageData) {
		code, entries, _ := strings.Cut(line, " ")
		if code == "#" {
			continue
		}
		for entry := range strings.FieldsSeq(entries) {
			into := table.words
			switch entry[0] {
			case '*':
				entry, into = entry[1:], table.endings
			case '+':
				entry, into = entry[1:], table.letters
			}
			key := KeyOf(entry)
			into[key] |= 1 << len(table.codes)
		}
		table.codes = append(table.codes, code)
	}
	return table
})

// languages are those that t speaks for.
func (w *wordTable) languages(t *Token) (set uint32) {
	if set = w.words[t.Key]; set != 0 {
		return set
	}
	ending, letters := len(t.Text), 0
	for i := len(t.Text); i > 0; letters++ {
		_, size := utf8.DecodeLastRuneInString(t.Text[:i])
		if i -= size; letters < endingLength {
			ending = i
		}
		if size > 1 {
			key := KeyOf(t.Text[i : i+size])
			set |= w.letters[key]
		}
	}
	if key := KeyOf(t.Text[ending:]); letters > endingLength+1 {
		set |= w.endings[key]
	}
	return set
}

// A Detector tells the language of the tokens added to it.
type Detector struct {
	votes                                     [32]int32
	han, kana, hangul, cyrillic, latin, other int
}

// Add counts one sentence's tokens.
func (d *Detector) Add(tokens []Token) {
	table := commonWords()
	for i := range tokens {
		t := &tokens[i]
		r, _ := utf8.DecodeRuneInString(t.Text)
		switch {
		case t.Kind == Mark && (r == '¿' || r == '¡'):
		case t.Kind != Word:
			continue
		case Syllabic(r):
			d.addSyllable(r)
			continue
		case r < 0x250:
			d.latin++
		case unicode.Is(unicode.Cyrillic, r):
			d.cyrillic++
		default:
			d.other++
		}
		for set := table.languages(t); set != 0; set &= set - 1 {
			d.votes[bits.TrailingZeros32(set)]++
		}
	}
}

func (d *Detector) addSyllable(r rune) {
	switch {
	case r <= 'ー':
		d.kana++
	case r >= 0xac00:
		d.hangul++
	default:
		d.han++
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
	const wordless = 14 // no English has so many words and none of the common ones
	switch {
	case codes[best] == undetermined, d.votes[best] == 0 && d.latin >= wordless:
		return ""
	case d.cyrillic > 0 && 2*d.cyrillic >= d.latin:
		return "ru"
	}
	return codes[best]
}
