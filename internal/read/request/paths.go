package request

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/phrase"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// name is the path or identifier that token i spells, or "".
func (s sentence) name(i int) string {
	switch t := s.tokens[i]; t.Kind {
	case prose.Code, prose.Quoted:
		if !strings.ContainsAny(t.Text, " \t") {
			return strings.TrimPrefix(t.Text, "@")
		}
	case prose.Name:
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
	case strings.HasPrefix(base, ".env."):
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

// A run is names in a row, as in "a.go, b.go and c.go".
type run struct {
	phrase.Span
	names []string
}

func (s sentence) runs(accept func(string) bool) []run {
	var runs []run
	for i := range s.tokens {
		name := s.name(i)
		if name == "" || !accept(name) {
			continue
		}
		if n := len(runs) - 1; n >= 0 {
			if end, ok := s.rule("joiner").At(s.tokens[:i], runs[n].End); ok && end == i {
				runs[n].End, runs[n].names = i+1, append(runs[n].names, name)
				continue
			}
		}
		runs = append(runs, run{phrase.Span{Start: i, End: i + 1}, []string{name}})
	}
	return runs
}

func (r *Request) readPaths(s sentence, tentative bool) {
	listing := false
	for _, run := range s.runs(isPath) {
		switch {
		case s.before("protect-before", run.Start) && !s.after("partly-after", run.End) || s.after("protect-after", run.End):
			for _, name := range run.names {
				r.Protected = add(r.Protected, name, s.Text)
			}
		case !tentative && (s.before("only-before", run.Start) || s.after("only-after", run.End)):
			for _, name := range run.names {
				r.Only = add(r.Only, name, s.Text)
			}
		case tentative || s.before("input-before", run.Start) || s.after("input-after", run.End):
		case s.before("output-before", run.Start) || s.after("output-after", run.End) || listing && s.listsAnother(run) || s.introduces(run):
			listing = true
			for _, name := range run.names {
				if isFile(name) {
					r.Files, r.Change = add(r.Files, name, s.Text), true
				}
			}
		}
	}
}

// readListedFiles finds the file that opens each item under "Create these:", or stands in brackets in it.
func (r *Request) readListedFiles(sentences []sentence) {
	introduced := false
	for _, s := range sentences {
		if s.Block != prose.Item {
			introduced = s.has("lists-outputs")
			continue
		}
		runs := s.runs(isFile)
		if !introduced || !s.First || s.Indent > 1 || len(runs) == 0 || s.has("tentative") {
			continue
		}
		run := runs[0]
		bracketed := run.Start > 0 && run.End < len(s.tokens) && s.tokens[run.Start-1].Text == "(" && s.tokens[run.End].Text == ")"
		if bracketed || run.Start == 0 && !s.after("noun-after", run.End) {
			r.Files, r.Change = add(r.Files, run.names[0], s.Text), true
		}
	}
}

// introduces finds the files in "Create two files for the role: a.yml and b.yml".
func (s sentence) introduces(r run) bool {
	colon := slices.IndexFunc(s.tokens[:r.Start], func(t prose.Token) bool { return t.Text == ":" })
	if colon < 0 || s.moodOf("create") != ordered {
		return false
	}
	named := 0
	for i := colon; i < len(s.tokens); i++ {
		if isFile(s.name(i)) {
			named++
		}
	}
	counted := false
	for i := range colon {
		counted = counted || s.number(i) == named
	}
	return counted || len(r.names) > 1 && r.Start == colon+1
}

// listsAnother finds the second file in "a.sh to load it and b.sh to empty it".
func (s sentence) listsAnother(r run) bool {
	return s.before("output-again", r.Start) || s.before("joiner", r.Start) && s.after("purpose-after", r.End)
}
