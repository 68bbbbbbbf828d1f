package plan

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

const extensions = " go py pyi js jsx mjs cjs ts tsx mts vue svelte astro rs java kt kts scala cs fs rb erb php c h cc cpp hpp swift ex exs dart lua zig " +
	"sh bash zsh ps1 sql proto graphql tf nix html css scss md mdx rst txt tex json jsonc jsonl yaml yml toml ini cfg conf xml csv ipynb gradle prisma "

// Paths returns the files that a text names, each once.
func Paths(text string) []string {
	var paths []string
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		if !strings.Contains(word, ".") && !strings.Contains(word, "file") {
			continue
		}
		word = strings.TrimRight(strings.TrimLeft(word, "(["), ".:)]!?")
		word, _, _ = strings.Cut(word, "](")
		if file, _, _ := strings.Cut(word, ":"); isPath(file) {
			word = file // "main.go:41"
		}
		word = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), "@"), "./")
		if isPath(word) && !seen[word] {
			paths, seen[word] = append(paths, word), true
		}
	}
	return paths
}

// Beside returns the files that a text names in one row with a member, as in "a.go, b.go and c.go".
func Beside(text string, isMember func(file string) bool) (row []string) {
	for _, file := range Paths(text) {
		gap, rest, _ := strings.Cut(text, file)
		if text = rest; !slices.Contains(strings.Split(also, "|"), strings.Trim(gap, " `")) {
			if slices.ContainsFunc(row, isMember) && len(row) > 1 {
				break
			}
			row = nil
		}
		row = append(row, file)
	}
	if !slices.ContainsFunc(row, isMember) {
		return nil
	}
	return row
}

// targets returns the files that a step names, up to any words that turn to a source or a model.
func targets(step string) []string {
	const turns = " like | see |(see | as in | following | similar to | based on | pattern | per | according to | matching | mirror| using | via | with `| from | against | instead of | not |n't "
	for turn := range strings.SplitSeq(turns, "|") {
		step, _, _ = strings.Cut(step, turn)
	}
	return Paths(step)
}

func endsPath(r rune) bool {
	return r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Cyrillic) || unicode.IsSpace(r) || strings.ContainsRune("`'\",;|", r)
}

func isPath(word string) bool {
	if strings.ContainsAny(word, "*<>{}$=") || strings.Contains(word, "://") || strings.Contains(word, "...") {
		return false
	}
	name := path.Base(word)
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), strings.TrimPrefix(path.Ext(name), ".")
	if extension == "js" && name == word && stem != strings.ToLower(stem) && stem[1:] == strings.ToLower(stem[1:]) {
		return false // "Node.js", "Next.js"
	}
	return stem != "" && extension != "" && strings.Contains(extensions, " "+strings.ToLower(extension)+" ") ||
		slices.Contains([]string{"Makefile", "Dockerfile", "Gemfile", "Justfile", "go.mod", ".gitignore", ".env.example"}, name)
}

// leadsWithPath reports whether a line is about a file: it names one within its first words.
func leadsWithPath(line string) bool {
	line = Plain(line)
	words := strings.Fields(line)
	return !beginsWith(line, "(|（|None|No ") && len(targets(strings.Join(words[:min(len(words), 3)], " "))) > 0
}

// commands returns the lines of a shell listing, or the code spans that are command lines.
func (b *block) commands() []string {
	if b.shape != listing {
		return Commands(b.text)
	}
	if !slices.Contains([]string{"", "sh", "bash", "zsh", "shell", "console", "powershell"}, b.language) {
		return nil
	}
	var commands []string
	for line := range strings.Lines(strings.ReplaceAll(b.text, "\\\n", " ")) {
		line, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "$ "), " #")
		if line = strings.TrimSpace(line); isCommand(line) {
			commands = append(commands, line)
		}
	}
	return commands
}

// Commands returns the code spans of a line that have the shape of a command, or
// with no spans the words after "run". Plain words have that shape too, so the caller must know the program.
func Commands(line string) []string {
	var commands []string
	parts := strings.Split(line, "`")
	if len(parts) == 1 {
		return bareCommand(line)
	}
	for i := 1; i < len(parts)-1; i += 2 {
		if span := strings.TrimPrefix(strings.TrimSpace(parts[i]), "$ "); isCommand(span) {
			commands = append(commands, span)
		}
	}
	return commands
}

// bareCommand finds the command in "Run make test before you stop."
func bareCommand(line string) []string {
	words := strings.Fields(line)
	start := 1 + slices.IndexFunc(words, func(w string) bool { return strings.EqualFold(strings.TrimSuffix(w, ":"), "run") })
	if start == 0 {
		return nil
	}
	var command []string
	for _, word := range words[start:] {
		if strings.Contains(" the all it them a and or to before after when until once at on in for with so ", " "+word+" ") || word[0] == '(' {
			break
		}
		bare := strings.TrimRight(word, ",;:!")
		if !strings.HasSuffix(bare, "...") && bare != "." {
			bare = strings.TrimSuffix(bare, ".")
		}
		if command = append(command, bare); bare != word {
			break
		}
	}
	if line = strings.Join(command, " "); !isCommand(line) {
		return nil
	}
	return []string{line}
}

func isCommand(line string) bool {
	words := strings.Fields(line)
	for len(words) > 1 && strings.Contains(words[0], "=") {
		words = words[1:] // a variable for the command
	}
	if len(words) == 0 || len(words) > 1 && slices.Contains([]string{"=", ":=", "==", "=>", "->"}, words[1]) {
		return false
	}
	program := words[0]
	if strings.HasPrefix(program, "./") || strings.HasSuffix(program, ".sh") {
		return true
	}
	return !isPath(program) && unicode.IsLower(rune(program[0])) && strings.Trim(program, "abcdefghijklmnopqrstuvwxyz0123456789-/.") == ""
}
