package request

import (
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A mention is a path, identifier, command or number.
type mention struct {
	// at is its token. It stands in a row, as in "a.go, b.go and c.go" or "3 to 5", from start up to end.
	at, start, end int
	// name is empty for a number.
	name string
	role role
}

// maxMentions is more than a sentence of prose has.
const maxMentions = 24

func (s *sentence) mentions() []mention {
	var all []mention
	row := 0
	for i := 0; i < len(s.tokens) && len(all) < maxMentions; i++ {
		m := mention{at: i, start: i, end: i + 1, name: s.name(i)}
		switch last := len(all) - 1; {
		case m.name == "" && s.tokens[i].Kind != prose.Number && s.number(i) == 0:
			continue
		case m.name == "":
			if i+2 < len(s.tokens) && classOf(&s.tokens[i+1])&upTo != 0 && s.number(i+2) > s.number(i) && s.number(i) > 0 {
				m.end, i = i+3, i+2
			}
			row = len(all) + 1
		case row <= last && s.joins(all[last].end, i):
			m.start = all[row].start
			for j := row; j <= last; j++ {
				all[j].end = m.end
			}
		default:
			row = len(all)
		}
		all = append(all, m)
	}
	return all
}

// joins reports whether the tokens from start up to end are no more than a ", and the".
func (s *sentence) joins(start, end int) bool {
	joined := false
	for i := start; i < end; i++ {
		c := classOf(&s.tokens[i])
		if c&(joiner|lister|article) == 0 {
			return false
		}
		joined = joined || c&article == 0 || c&lister != 0
	}
	return joined
}

// roles returns the mentions of s that have a role.
func (r *reader) roles(s *sentence) []mention {
	// Names in what is plainly background, which is most of a plan, are not worth the time.
	const hopeless = -4.5
	background := max(s.score(orders), s.score(forbids)) < hopeless && !s.acts.any(sets|passes|forbids) && s.lead == nil
	var found []mention
	for _, m := range s.mentions() {
		if background && m.name != "" && !strings.Contains(m.name, " ") {
			continue
		}
		s.observeRole(&r.features, m)
		scores := learn.Model(roleWeights).Score(r.features)
		if m.role = role(scores.Likely()); m.role.any(bar) {
			m.role = m.role&^(atMost|atLeast) | likelierBound(&scores)
		}
		if m.role != 0 {
			found = append(found, m)
		}
	}
	return found
}

// likelierBound says which way a threshold points, as it must point one way.
func likelierBound(scores *learn.Scores) role {
	if scores[label(atMost)] > scores[label(atLeast)] {
		return atMost
	}
	return atLeast
}

// name is the path, identifier or command that token i spells, or "".
func (s *sentence) name(i int) string {
	switch t := s.tokens[i]; t.Kind {
	case prose.Code:
		return strings.TrimPrefix(strings.TrimSpace(t.Text), "@")
	case prose.Quoted:
		if isPath(t.Text) && !strings.Contains(t.Text, " ") {
			return t.Text
		}
	case prose.Name:
		if t.Start > 0 && s.Text[t.Start-1] == '*' && t.Text[0] == '.' {
			return "*" + t.Text
		}
		return s.written(i, i+1)
	case prose.Word:
		// "Dockerfile" is a file, while "license" may be any licence.
		if written := s.written(i, i+1); written != t.Text && lexicon().bareFiles[t.Text] {
			return written
		}
	}
	return ""
}

func baseName(file string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
}

func isFile(name string) bool {
	if name == "" || strings.ContainsAny(name, " *<>{}$()=,|") || strings.Contains(name, "://") || strings.HasSuffix(name, "/") {
		return false
	}
	base, l := baseName(name), lexicon()
	ext := strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case l.products[base]:
		return false
	case strings.HasPrefix(base, ".env."), strings.HasPrefix(base, "dockerfile."):
		return true
	case strings.LastIndexByte(base, '.') == 0:
		return !l.extensions[ext] || ext == "env"
	}
	// In a folder, any short ending will do, but for a version's or a host's.
	folder, _, nested := strings.Cut(strings.TrimLeft(name, "./~"), "/")
	typed := len(ext) > 0 && len(ext) <= 7 && !strings.ContainsAny(base[:1], "0123456789v") && strings.Count(base, ".") == 1
	return l.bareFiles[base] || l.extensions[ext] || nested && typed && !strings.Contains(folder, ".") && strings.HasSuffix(name, ext)
}

func isPath(name string) bool {
	return isFile(name) || strings.Contains(name, "/") && !strings.Contains(name, "://")
}
