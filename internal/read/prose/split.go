package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Block is the kind of Markdown block that a sentence stands in.
type Block uint8

// The kinds of block. Fence and Quote are not the writer's own words.
const (
	Paragraph Block = iota
	Item
	Heading
	Row // a whole row of a table
	Fence
	Quote
)

// A Sentence is a piece of a text. A Row, Fence or Quote line is never divided.
type Sentence struct {
	// Text is as written, without list and heading markers.
	Text  string
	Block Block
	// Line counts the text's lines from 0, and First marks a line's first sentence.
	Line  int
	First bool
	// Marker is a list item's bullet or number, and Indent its depth in spaces.
	Marker string
	Indent int
	// Unticked marks an item that begins with an empty box.
	Unticked bool
	// Unclosed marks a Fence that the text ends inside.
	Unclosed bool
}

// Own reports whether the sentence is the writer's own prose.
func (s Sentence) Own() bool { return s.Block != Fence && s.Block != Quote }

// Split cuts Markdown into sentences. No sentence crosses a line end.
func Split(text string) []Sentence {
	var out []Sentence
	for line := 0; text != ""; line++ {
		var raw string
		raw, text, _ = strings.Cut(text, "\n")
		body := strings.TrimSpace(raw)
		s := Sentence{Line: line, First: true, Indent: len(raw) - len(strings.TrimLeft(raw, " \t"))}
		if fence := fenceOf(body); fence != "" {
			s.Block = Fence
			s.Text, text, s.Unclosed = cutFence(text, fence)
			if s.Unclosed && endsInProse(s.Text) {
				text = s.Text // a stray or nested fence, which would swallow the rest
				continue
			}
			line += strings.Count(s.Text, "\n") + 1
			out = append(out, s)
			continue
		}
		if strings.Trim(body, "-=*_|: ─━`") == "" {
			continue
		}
		s.Text = s.takeMarker(body)
		if s.Block == Row || s.Block == Quote {
			out = append(out, s)
			continue
		}
		for rest := s.Text; rest != ""; s.First = false {
			end := sentenceEnd(rest)
			s.Text, rest = rest[:end], strings.TrimSpace(rest[end:])
			out = append(out, s)
		}
	}
	return out
}

func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

func cutFence(text, fence string) (code, rest string, unclosed bool) {
	for rest = text; rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		if line = strings.TrimSpace(line); strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			return text[:len(text)-len(rest)], after, false
		}
		rest = after
	}
	return text, "", true
}

// endsInProse reports whether text ends with a whole sentence at the margin.
func endsInProse(text string) bool {
	text = strings.TrimRight(text, " \t\r\n*")
	line := text[strings.LastIndexByte(text, '\n')+1:]
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "*"))
	last, _ := utf8.DecodeLastRuneInString(line)
	return (unicode.IsUpper(first) || Syllabic(first)) && strings.ContainsRune(".!?。！？", last)
}

// takeMarker sets the block from the line's start and returns what follows.
func (s *Sentence) takeMarker(line string) string {
	switch {
	case line[0] == '>':
		s.Block = Quote
		return strings.TrimLeft(line, "> ")
	case line[0] == '|':
		s.Block = Row
		return line
	case line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
		s.Block = Heading
		return strings.TrimLeft(line, "# ")
	}
	if s.Marker = listMarker(line); s.Marker == "" {
		return line
	}
	s.Block = Item
	line = strings.TrimSpace(line[len(s.Marker):])
	for _, box := range [...]string{"[ ]", "[x]", "[X]"} {
		if rest, ok := strings.CutPrefix(line, box); ok {
			s.Unticked = box == "[ ]"
			return strings.TrimSpace(rest)
		}
	}
	return line
}

func listMarker(line string) string {
	for _, bullet := range [...]string{"- ", "* ", "+ ", "•", "・"} {
		if strings.HasPrefix(line, bullet) {
			return strings.TrimSpace(bullet)
		}
	}
	rest := strings.TrimLeft(line, "0123456789")
	digits := len(line) - len(rest)
	if digits == 0 || digits > 3 {
		return ""
	}
	for _, mark := range [...]string{".", ")", "、", "）", "．"} {
		if after, ok := strings.CutPrefix(rest, mark); ok && after != "" && !isDigit(after[0]) {
			return line[:digits+len(mark)]
		}
	}
	return ""
}

// sentenceEnd is the length of the first sentence of a line.
func sentenceEnd(s string) int {
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch r {
		case '。', '！', '？':
			return closersEnd(s, i+size)
		case '.', '!', '?':
			end := closersEnd(s, i+size)
			next, _ := utf8.DecodeRuneInString(s[end:])
			if (unicode.IsSpace(next) || Syllabic(next)) && (r != '.' || !abbreviates(s[:i])) {
				return end
			}
			size = end - i
		case '`', '"', '“', '„', '«', '「', '『':
			if end, _ := spanEnd(s, i); end > 0 {
				size = end - i
			}
		}
		i += size
	}
	return len(s)
}

func closersEnd(s string, i int) int {
	return len(s) - len(strings.TrimLeft(s[i:], ".!?。！？)）*_"))
}

// abbreviates reports whether a full stop after before marks an abbreviation
// or a number in a run-in list, rather than the end of a sentence.
func abbreviates(before string) bool {
	start := strings.LastIndexAny(before, " (*") + 1
	switch word := before[start:]; word {
	case "e.g", "i.e", "E.g", "vs", "cf", "approx", "incl", "z.B", "bzw", "ggf", "p.ej", "т.е":
		return true
	default:
		return start <= 2 && len(word) <= 2 && word != "" && isDigit(word[0])
	}
}
