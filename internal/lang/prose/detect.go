package prose

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed languages.txt
var languageData string

// undetermined heads the lines of words from languages that have no patterns.
const undetermined = "und"

type wordTable struct {
	codes []string
	// languages has, for a word's Key, a bit for each index in codes.
	languages map[uint64]uint32
}

var commonWords = sync.OnceValue(func() wordTable {
	table := wordTable{languages: make(map[uint64]uint32, 1024)}
	for line := range strings.Lines(languageData) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		for _, w := range words[1:] {
			key, _ := Keys(w)
			table.languages[key] |= 1 << len(table.codes)
		}
		table.codes = append(table.codes, words[0])
	}
	return table
})

// A Detector tells the language of the tokens added to it.
type Detector struct {
	votes                                     [32]int32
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
		for i, set := 0, table.languages[t.Key]; set != 0; i, set = i+1, set>>1 {
			d.votes[i] += int32(set & 1)
		}
	}
}

// Merge adds what other has counted.
func (d *Detector) Merge(other *Detector) {
	for i, votes := range other.votes {
		d.votes[i] += votes
	}
	d.han, d.kana, d.hangul = d.han+other.han, d.kana+other.kana, d.hangul+other.hangul
	d.cyrillic, d.latin, d.other = d.cyrillic+other.cyrillic, d.latin+other.latin, d.other+other.other
}

// Within is the language of a sentence in a text whose language is whole. Agents
// slip into English and out again, but one sentence is thin evidence, so it
// takes another script or a clear lead in words to differ from the whole.
func (d *Detector) Within(whole string) string {
	own := d.Language()
	switch {
	case own == whole || whole == "":
		return whole
	case d.han+d.kana+d.hangul > 0 && syllabic(whole), d.cyrillic > 0 && whole == "ru":
		return whole
	case !latin(own) && own != "" || !latin(whole):
		return own
	}
	const lead = 2
	if codes := commonWords().codes; own != "" && d.votes[slices.Index(codes, own)] >= d.votes[slices.Index(codes, whole)]+lead {
		return own
	}
	return whole
}

func syllabic(language string) bool { return language == "zh" || language == "ja" || language == "ko" }

func latin(language string) bool { return language != "" && language != "ru" && !syllabic(language) }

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
