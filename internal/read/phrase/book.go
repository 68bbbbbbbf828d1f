// Package phrase matches sentences against patterns kept as data, one file per
// language. Unlike regular expressions, they cost next to nothing to load.
//
// A file is a series of rules. A rule is a line "= name", then one pattern a
// line. A line that begins "- " is a veto: the rule matches nowhere in a
// sentence that the veto matches. A line that begins "// " is a comment.
//
//	word       that word, in any letter case; so too punctuation and CJK text
//	stem* *ing a word with that beginning or ending
//	(a|b c)    one of the alternatives
//	[a|b c]    the same, or nothing
//	@name      any pattern of another rule, without its vetoes
//	_          any one token that does not end a clause
//	~ ~N       up to 3, or N, such tokens
//	~~         up to 40 tokens of any kind
//	#          a number
//	`          a code span, quotation, path or identifier
//	^ ^^       the start of the sentence; of a clause
//	$ $$       the end of the sentence, but for punctuation; of a clause
//	!x         x does not come next
//	\x         the character x
//
// Code spans and quotations are single tokens, so words never match inside them.
package phrase

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// A Book is a folder of pattern files named for their languages, such as en.txt.
type Book struct {
	languages map[string]func() *Language
}

// Open lists the pattern files in dir. Each is read when first used.
func Open(files fs.FS, dir string) *Book {
	b := &Book{languages: map[string]func() *Language{}}
	entries, _ := fs.ReadDir(files, dir) // an embedded folder, whose tests call Check
	for _, e := range entries {
		b.languages[strings.TrimSuffix(e.Name(), ".txt")] = sync.OnceValue(func() *Language {
			data, _ := fs.ReadFile(files, path.Join(dir, e.Name()))
			return newLanguage(string(data))
		})
	}
	return b
}

// Language returns the rules of one language, or nil, whose rules match nothing.
func (b *Book) Language(code string) *Language {
	if load := b.languages[code]; load != nil {
		return load()
	}
	return nil
}

// Codes lists the languages in order.
func (b *Book) Codes() []string { return slices.Sorted(maps.Keys(b.languages)) }

// Check compiles every rule and returns the first mistake. Outside tests, a
// pattern with a mistake is left out.
func (b *Book) Check() error {
	if len(b.languages) == 0 {
		return errors.New("no pattern files")
	}
	for code, load := range b.languages {
		l := load()
		if l.repeated != "" {
			return fmt.Errorf("%s: rule %s is defined twice", code, l.repeated)
		}
		for name, r := range l.rules {
			r.patterns.compile()
			r.vetoes.compile()
			if err := errors.Join(r.patterns.err, r.vetoes.err); err != nil {
				return fmt.Errorf("%s: rule %s: %w", code, name, err)
			}
		}
	}
	return nil
}

// A Language is the rules of one file.
type Language struct {
	rules    map[string]*Rule
	repeated string
}

func newLanguage(data string) *Language {
	l := &Language{rules: map[string]*Rule{}}
	for _, section := range strings.Split("\n"+data, "\n= ")[1:] {
		name, source, _ := strings.Cut(section, "\n")
		name = strings.TrimSpace(name)
		if l.rules[name] != nil {
			l.repeated = name
		}
		l.rules[name] = &Rule{part{language: l, source: source}, part{language: l, source: source, vetoes: true}}
	}
	return l
}

// Rule returns the named rule, or nil, which matches nothing.
func (l *Language) Rule(name string) *Rule {
	if l == nil {
		return nil
	}
	return l.rules[name]
}

// A Rule is a set of patterns. Rules must not refer to each other in a circle.
type Rule struct{ patterns, vetoes part }

// A part is a rule's patterns or its vetoes. Each is parsed when first needed,
// and indexed only if a sentence is searched for it.
type part struct {
	language *Language
	source   string
	vetoes   bool

	parse  sync.Once
	choice *choice
	err    error

	build sync.Once
	index *index
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (r *part) compile() *choice {
	r.parse.Do(func() {
		p := parsers.Get().(*parser)
		defer parsers.Put(p)
		p.language = r.language
		r.choice, r.err = p.lines(r.source, r.vetoes)
	})
	return r.choice
}
