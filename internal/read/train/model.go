package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
)

// A model says how one file of weights is made. Paths are below internal/read.
type model struct {
	name, weights string
	// labels are the names of the labels, in order.
	labels []string
	// examples is a pattern for the files of model-written examples.
	examples string
	// exampleLabels, if set, are what those lines begin with in place of labels.
	exampleLabels []string
	// labelFile gives real texts their labels. Its lines hold keys in place of text.
	labelFile string
	options   learn.Options
	// written makes the samples for one example.
	written func(learn.Line) []sample
	// real makes the samples for real messages.
	real func([]message, labelBook) []sample
	// figures, if set, prints more, given for each project a model that never saw it.
	figures func(out io.Writer, messages []message, leftOut func(project string) learn.Model)
}

// A sample is an example, and where it came from.
type sample struct {
	learn.Example
	text string
	// project is empty for a written sample.
	project string
	// note says more of it in a dump.
	note string
	// derived marks a variant of another sample, which is learnt from but never measured.
	derived bool
	// fold is the part of the samples that it is left out with, and score is what a model fitted to the others gave it.
	fold  int
	score learn.Scores
}

const folds = 3

// A labelBook has the labels of real texts, by key. The repository holds none of their text.
type labelBook map[string]learn.Line

func key(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:6]
}

// train writes the weights, prints the figures, and returns the samples with their left-out scores.
func (m *model) train(out io.Writer, root string, messages []message) ([]sample, error) {
	samples, book, stamp, err := m.committed(root)
	if err != nil {
		return nil, err
	}
	foldOf := foldsOf(messages)
	for _, s := range m.real(messages, book) {
		s.fold = foldOf[s.project]
		samples = append(samples, s)
	}
	options := m.options
	options.Labels, options.Stamp = len(m.labels), stamp
	examples := make([]learn.Example, len(samples))
	for i := range samples {
		examples[i] = samples[i].Example
	}
	problem := learn.NewProblem(examples, options)
	var leftOut [folds]learn.Model
	for fold := range leftOut {
		leftOut[fold] = problem.Fit(func(i int) bool { return samples[i].fold == fold })
	}
	for i := range samples {
		s := &samples[i]
		s.score = leftOut[s.fold].Score(s.Features)
	}
	m.report(out, samples)
	if m.figures != nil {
		m.figures(out, messages, func(project string) learn.Model { return leftOut[foldOf[project]] })
	}
	return samples, os.WriteFile(filepath.Join(root, m.weights), []byte(problem.Fit(nil)), 0o644)
}

// committed reads what the repository holds for the model. The stamp changes
// with the options, the labels, the examples and the features seen in them.
func (m *model) committed(root string) (samples []sample, book labelBook, stamp uint64, err error) {
	names := m.labels
	if m.exampleLabels != nil {
		names = m.exampleLabels
	}
	examples, err := readLines(root, m.examples, names)
	if err != nil {
		return nil, nil, 0, err
	}
	labels, err := readLines(root, m.labelFile, m.labels)
	if err != nil {
		return nil, nil, 0, err
	}
	sum := fnv.New64a()
	fmt.Fprintln(sum, m.labels, m.options, examples, labels)
	for i, line := range examples {
		for _, s := range m.written(line) {
			s.fold = i % folds
			samples = append(samples, s)
			var features uint32
			for _, f := range s.Features {
				features += f.Hash * uint32(f.Value*100+0.123) // the offset keeps round values clear of rounding
			}
			fmt.Fprintln(sum, features, s.Weight)
		}
	}
	book = labelBook{}
	for _, line := range labels {
		for k := range strings.FieldsSeq(line.Text) {
			book[k] = learn.Line{Labels: book[k].Labels | line.Labels, Unknown: book[k].Unknown | line.Unknown}
		}
	}
	return samples, book, sum.Sum64(), nil
}

func readLines(root, pattern string, labels []string) (all []learn.Line, err error) {
	if pattern == "" {
		return nil, nil
	}
	names, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("no file matches %s in %s", pattern, root)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		lines, err := learn.ParseLines(string(data), labels)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, lines...)
	}
	return all, nil
}

// foldsOf deals the projects, the largest first, each to the fold that has least so far.
func foldsOf(messages []message) map[string]int {
	sizes := map[string]int{}
	for _, m := range messages {
		sizes[m.project]++
	}
	projects := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	foldOf, filled := map[string]int{}, make([]int, folds)
	for _, project := range projects {
		fold := slices.Index(filled, slices.Min(filled))
		foldOf[project], filled[fold] = fold, filled[fold]+sizes[project]
	}
	return foldOf
}
