package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// A wordList is word classes, and the table that they are compiled to. Paths are below internal/read.
type wordList struct {
	// sources is a pattern. Each file is named for its language, but for the one that all languages share.
	sources, shared string
	compiled        string
	inUse           *learn.Table
}

func wordLists() []wordList {
	return []wordList{
		{"classes/*.txt", "en", "classes.bin", &read.Classes},
		{"request/thesaurus.txt", "thesaurus", "request/classes.bin", &request.Classes},
	}
}

// compile returns "" if there are no sources.
func (w wordList) compile(root string) (learn.Table, error) {
	names, err := filepath.Glob(filepath.Join(root, w.sources))
	if len(names) == 0 {
		return "", err
	}
	texts := map[string]string{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		language := strings.TrimSuffix(filepath.Base(name), ".txt")
		if language == w.shared {
			language = ""
		}
		texts[language] = string(data)
	}
	return learn.CompileClasses(texts), nil
}

// writeClasses compiles the word classes, and puts them to use in this run.
func writeClasses(root string) error {
	for _, w := range wordLists() {
		table, err := w.compile(root)
		if err == nil && table != "" {
			*w.inUse, err = table, os.WriteFile(filepath.Join(root, w.compiled), []byte(table), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
