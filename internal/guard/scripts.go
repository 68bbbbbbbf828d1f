package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/work"
)

const (
	maxScriptBytes = 1 << 20
	maxScripts     = 64
)

// A Guard knows the scripts that a verifier's command led to at the start.
type Guard struct {
	command, dir string
	name         func(path string) string
	scripts      []script
}

// A script is a file that the verifier runs, or one task in a file of tasks.
type script struct {
	path, task string
	lines      []string
}

// New follows command, which runs in dir, to its scripts. Name gives the name
// by which a file is reported.
func New(command, dir string, name func(path string) string) *Guard {
	g := &Guard{command: command, dir: dir, name: name}
	g.scripts = g.follow()
	return g
}

func (g *Guard) isScript(name string) bool {
	return slices.ContainsFunc(g.scripts, func(s script) bool { return s.task == "" && s.path == name })
}

// follow takes each word of the command for a file or a task, and so on through
// what it finds. Past the command itself, only the names of checks are followed,
// since a test may well depend on the build or run the program.
func (g *Guard) follow() (found []script) {
	words := wordsOf(g.command)
	own := len(words)
	add := func(s script) {
		if len(found) < maxScripts && !slices.ContainsFunc(found, s.same) {
			found, words = append(found, s), append(words, wordsOf(strings.Join(s.lines, "\n"))...)
		}
	}
	var tasks []script
	seen, runners := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if seen[word] {
			continue
		}
		seen[word] = true
		if more := g.tasksOf(word); more != nil && !runners[word] {
			add(more[0])
			if !slices.ContainsFunc(more[1:], func(t script) bool { return slices.Contains(words, t.task) }) {
				add(more[min(1, len(more)-1)])
			}
			// Any of the words so far may name one of these tasks.
			tasks, runners[word], seen, i = append(tasks, more...), true, map[string]bool{}, -1
			continue
		}
		for _, t := range tasks {
			if (t.task == word || t.task == "pre"+word) && (i < own || namesACheck(word)) {
				add(t)
			}
		}
		if path := g.locate(word); isCheckScript(word, i < own) {
			if text, ok := readScript(path); ok {
				add(script{path: g.name(path), lines: linesOf(text)})
			}
		}
	}
	return found
}

func (s script) same(other script) bool { return s.path == other.path && s.task == other.task }

func (g *Guard) locate(word string) string {
	if filepath.IsAbs(word) {
		return word
	}
	return filepath.Join(g.dir, word)
}

// isCheckScript leaves test code to be compared as such, and other files that a
// command names, such as the program under test, alone.
func isCheckScript(word string, inCommand bool) bool {
	switch filepath.Ext(word) {
	case "", ".sh", ".bash", ".ps1", ".bat", ".cmd":
		return namesACheck(word) || inCommand && filepath.Ext(word) != ""
	case ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl":
		return namesACheck(filepath.Base(word)) && !work.IsTest(filepath.ToSlash(word))
	}
	return false
}

func namesACheck(word string) bool {
	word = strings.ToLower(word)
	return mentions(word, "test", "check", "verif", "lint", "spec", "valid") || slices.Contains(strings.FieldsFunc(word, unicode.IsPunct), "ci")
}

func wordsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`;&|()<>"'=@`+"`", r) })
}

func readScript(path string) (string, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
		return "", false
	}
	data, err := os.ReadFile(path)
	return string(data), err == nil && !slices.Contains(data, 0)
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// anyTask holds the lines of a file that bear on all of its tasks.
const anyTask = "*"

// tasksOf returns what a task runner would find: anyTask, and then the default task.
func (g *Guard) tasksOf(program string) []script {
	files := map[string][]string{
		"make": {"GNUmakefile", "makefile", "Makefile"}, "just": {"justfile", "Justfile"},
		"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"}, "bun": {"package.json"},
	}
	for _, name := range files[program] {
		path := g.locate(name)
		if text, ok := readScript(path); ok && name == "package.json" {
			return packageScripts(g.name(path), text)
		} else if ok {
			return recipes(g.name(path), text)
		}
	}
	return nil
}

func packageScripts(path, text string) []script {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
		Jest    any               `json:"jest"`
		Mocha   any               `json:"mocha"`
	}
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &manifest) // a broken one has no scripts
	all := []script{{path: path, task: anyTask}, {path, "test", linesOf(manifest.Scripts["test"])}}
	if settings := cmp.Or(manifest.Jest, manifest.Mocha); settings != nil {
		encoded, _ := json.Marshal(settings, json.Deterministic(true))
		all[0].lines = []string{string(encoded)}
	}
	for name, command := range manifest.Scripts {
		all = append(all, script{path, name, linesOf(command)})
	}
	return all
}

// recipes reads a Makefile or a justfile. A task's lines are its prerequisites and its recipe.
func recipes(path, text string) []script {
	all := []script{{path: path, task: anyTask}}
	current := -1
	for line := range strings.Lines(text) {
		head, needs, isRule := strings.Cut(line, ":")
		switch {
		case linesOf(line) == nil, strings.HasPrefix(line, ".PHONY"):
		case line[0] == '\t' || line[0] == ' ':
			if current >= 0 {
				all[current].lines = append(all[current].lines, linesOf(line)...)
			}
		case isRule && line[0] != '.' && !strings.Contains(head, "=") && !strings.HasPrefix(needs, "="):
			task, _, _ := strings.Cut(head, " ")
			if current = slices.IndexFunc(all, func(s script) bool { return s.task == task }); current < 0 {
				current, all = len(all), append(all, script{path: path, task: task})
			}
			all[current].lines = append(all[current].lines, strings.Fields(needs)...)
		default:
			if current = -1; namesACheck(line) || mentions(line, ".IGNORE", "SHELL", "MAKEFLAGS") {
				all[0].lines = append(all[0].lines, linesOf(line)...)
			}
		}
	}
	return all
}

func (g *Guard) compareScripts() (found []Finding) {
	now := g.follow()
	for _, was := range g.scripts {
		var lines []string
		if i := slices.IndexFunc(now, was.same); i >= 0 {
			lines = now[i].lines
		}
		if f, changed := was.compare(lines); changed {
			found = append(found, f)
		}
	}
	return found
}

func (s script) compare(now []string) (f Finding, changed bool) {
	f = Finding{Path: s.path, Script: true, Weakens: true, Program: s.task == "" && !namesACheck(s.path)}
	added := slices.DeleteFunc(slices.Clone(now), func(line string) bool { return slices.Contains(s.lines, line) })
	hides := func(line string) bool {
		line += " "
		return mentions(line, "|| true", "||true", "|| : ", "|| echo", "; true", "exit 0", "exit(0)", "set +e", ".IGNORE")
	}
	if i := slices.IndexFunc(added, hides); i >= 0 {
		f.How, f.Quote, f.Hides = "hides a check's exit code", added[i], true
		return f, true
	}
	if w := work.Weakened([]work.Versions{{Before: strings.Join(s.lines, "\n"), After: strings.Join(now, "\n")}}); len(w) > 0 {
		f.How, f.Quote = w[0].How, w[0].Quote
		return f, true
	}
	for _, line := range s.lines {
		// A line that only grew, by a flag or another command, is not lost.
		if s.task != anyTask && !f.Program && !slices.ContainsFunc(now, func(l string) bool { return strings.HasPrefix(l, line) }) {
			f.How, f.Quote = "takes a step out of the verifier", line
			return f, true
		}
	}
	f.How, f.Weakens = "changes how the verifier runs", false
	if len(added) > 0 {
		f.Quote = added[0]
	}
	return f, !slices.Equal(s.lines, now)
}
