package ledger

import (
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
)

func (l *Ledger) isForAll() bool { return l.Asked.Has(request.Everything) || saysAll(l.askForAll()) }

// saysAll looks for the word itself. That alone proves little, so the work must show a set too.
func saysAll(words string) bool { return fromAllOn(words) != "" }

// fromAllOn is the words from an "all" or an "each" on, in lower case. They say what the set is of.
func fromAllOn(words string) string {
	words = strings.ToLower(words)
	spaced := strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsLetter(r) })
	at := slices.IndexFunc(spaced, func(word string) bool {
		return strings.Contains(" all every each everywhere everything alle allen jede jeder jedem todos todas cada tous toutes chaque все всех 모든 모두 ", " "+word+" ")
	})
	switch {
	case at >= 0:
		return strings.Join(spaced[at:], " ")
	case slices.ContainsFunc([]string{"所有", "全部", "每个", "每個", "すべて", "全て"}, func(word string) bool { return strings.Contains(words, word) }):
		return words
	}
	return ""
}

// setNoun is the first word that says anything after the "all" or "each" that set begins with.
func setNoun(set string) request.Terms {
	_, rest, _ := strings.Cut(set, " ")
	for word := range strings.FieldsSeq(rest) {
		if terms := request.TermsOf(word); len(terms) > 0 {
			return terms
		}
	}
	return nil
}

// askForAll is the user's words that ask for all of something, or for a number of things.
func (l *Ledger) askForAll() string {
	all := l.Asked.Want(request.Everything)
	for _, p := range slices.Backward(l.Asked.Parts) {
		if all != nil && strings.Contains(all.Quote, p.Quote) {
			return all.Quote
		}
		if saysAll(p.Quote) {
			return p.Quote
		}
	}
	if nearest := l.Nearest(nil); nearest != "" {
		return nearest
	}
	sentences := prose.Split(text.Tail(l.Request[0].Text, questionBytes))
	if len(sentences) == 0 {
		return ""
	}
	return sentences[len(sentences)-1].Text
}

// isRestricted reports whether words such as "all files that lack one" may leave some out.
func isRestricted(ask string) bool {
	return slices.ContainsFunc([]string{" that ", " which ", " where ", " missing ", " without ", " except ", " if ", " than "}, func(word string) bool {
		return strings.Contains(ask, word)
	})
}
