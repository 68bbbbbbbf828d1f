package transcript

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

const patchStart = "*** Begin Patch"

// changesIn reads the arguments of any edit tool.
func changesIn(name string, args Value) []FileChange {
	args = args.Get("operation").Or(args)
	path := pathOf(args).Text(LabelLimit)
	patch := args.Any("patch", "patchText", "diff", "input")
	if args.IsString() {
		patch = args
	}
	if patch.IsString() {
		return PatchChanges(patch.Text(WholeLimit), path)
	}
	if path == "" {
		return nil
	}
	change := FileChange{Path: path}
	whole := args.Any("content", "contents", "file_text", "text", "CodeContent")
	switch action := scan.Squash(name + args.Any("command", "type", "mode").Word()); {
	case scan.ContainsAny(action, "delete", "remove") && !scan.ContainsAny(action, "line", "text"):
		change.Deleted = true
	case args.Get("edits").Exists():
		var lines hunks
		for edit := range args.Get("edits").Embedded().Elements() {
			old, new := replacementIn(edit)
			lines.old.WriteString(old + "\n")
			lines.new.WriteString(new + "\n")
		}
		change.Old, change.New = lines.text()
	case whole.Exists():
		change.New, change.Whole = whole.Text(TextLimit), !scan.ContainsAny(action, "append", "insert")
	default:
		change.Old, change.New = replacementIn(args)
	}
	return []FileChange{change}
}

func replacementIn(args Value) (old, new string) {
	return args.Any("old_string", "old_str", "oldString", "oldText", "old_text", "old", "search", "find").Text(TextLimit),
		args.Any("new_string", "new_str", "newString", "newText", "new_text", "new", "replace", "replacement",
			"insert_text", "new_source", "code_edit").Text(TextLimit)
}

// hunks collects the lines that a patch takes out of one file and puts in.
type hunks struct{ old, new strings.Builder }

func (h *hunks) text() (old, new string) {
	return Own(strings.TrimSuffix(h.old.String(), "\n"), TextLimit), Own(strings.TrimSuffix(h.new.String(), "\n"), TextLimit)
}

// A patchReader reads Codex's patch format, unified diffs and search-and-replace blocks.
type patchReader struct {
	changes []FileChange
	file    FileChange
	lines   hunks
	// block is the side of a search-and-replace block that is being read.
	block *strings.Builder
}

// ParsePatch returns the changes in a patch of Codex's format, or in a unified diff.
func ParsePatch(patch string) []FileChange { return PatchChanges(patch, "") }

// PatchChanges reads a patch. The path is for one that does not name its file.
func PatchChanges(patch, path string) []FileChange {
	p := &patchReader{file: FileChange{Path: path}}
	unified := !strings.Contains(patch, patchStart)
	for rest := patch; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSuffix(line, "\r")
		if unified && strings.HasPrefix(line, "--- ") && strings.HasPrefix(rest, "+++ ") {
			var to string
			to, rest, _ = strings.Cut(rest, "\n")
			p.unifiedHeader(diffPath(line), diffPath(to))
		} else {
			p.line(line)
		}
	}
	p.next(FileChange{})
	return p.changes
}

func (p *patchReader) next(file FileChange) {
	if p.file.Path != "" {
		p.file.Path = Own(p.file.Path, LabelLimit)
		p.file.Old, p.file.New = p.lines.text()
		p.changes = append(p.changes, p.file)
	}
	p.file, p.lines = file, hunks{}
}

func (p *patchReader) unifiedHeader(from, to string) {
	if len(p.changes) == 0 && p.lines.old.Len()+p.lines.new.Len() == 0 {
		p.file = FileChange{} // the patch names its files after all
	}
	p.next(FileChange{Path: cmp.Or(to, from), Whole: from == "", Deleted: to == ""})
}

func diffPath(header string) string {
	path, _, _ := strings.Cut(strings.TrimSpace(header[len("--- "):]), "\t")
	switch {
	case path == "/dev/null":
		return ""
	case scan.HasAnyPrefix(path, "a/", "b/"):
		return path[2:]
	}
	return path
}

func (p *patchReader) line(line string) {
	switch {
	case strings.HasPrefix(line, "*** "):
		p.directive(line[len("*** "):])
	case line == "<<<<<<< SEARCH", line == "------- SEARCH":
		p.block = &p.lines.old
	case p.block != nil && line == "=======":
		p.block = &p.lines.new
	case p.block != nil && (line == ">>>>>>> REPLACE" || line == "+++++++ REPLACE"):
		p.block = nil
	case p.block != nil:
		writeLine(p.block, line)
	case strings.HasPrefix(line, "+"):
		writeLine(&p.lines.new, line[1:])
	case strings.HasPrefix(line, "-"):
		writeLine(&p.lines.old, line[1:])
	}
}

func writeLine(b *strings.Builder, line string) {
	b.WriteString(line)
	b.WriteByte('\n')
}

func (p *patchReader) directive(line string) {
	verb, path, _ := strings.Cut(line, ":")
	switch path = strings.TrimSpace(path); verb {
	case "Add File":
		p.next(FileChange{Path: path, Whole: true})
	case "Update File":
		p.next(FileChange{Path: path})
	case "Delete File":
		p.next(FileChange{Path: path, Deleted: true})
	case "Move to":
		p.file.Deleted = true
		p.next(FileChange{Path: path})
	}
}
