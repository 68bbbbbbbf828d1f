package audit

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A File is one to replay.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
	// Guessed means that the file merely lay in a folder, and may be anything.
	Guessed bool
	// Err says why it can't be read.
	Err error
}

// Find lists the named files and the likely transcripts in the named folders,
// each once, in order.
func Find(paths []string) []File {
	var files []File
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			files = append(files, findIn(path)...)
		} else {
			files = append(files, newFile(filepath.Clean(path), info, err))
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
}

func findIn(dir string) []File {
	var files []File
	// The separator has a link to a folder followed.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			files = append(files, File{Path: path, Err: err})
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case HasTranscriptName(path):
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				file := newFile(path, info, err)
				file.Guessed = true
				files = append(files, file)
			}
		}
		return nil
	}) // the visitor keeps every error
	return files
}

func newFile(path string, info fs.FileInfo, err error) File {
	if err != nil {
		return File{Path: path, Err: err}
	}
	return File{Path: path, Size: info.Size(), Modified: info.ModTime()}
}

// HasTranscriptName reports whether path is named as transcripts are.
func HasTranscriptName(path string) bool {
	ext := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	return ext == ".jsonl" || ext == ".json" || ext == ".ndjson"
}

// largestFirst orders the files' indexes so that no core is left with a large one at the end.
func largestFirst(files []File) []int {
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(files[b].Size, files[a].Size) })
	return order
}
