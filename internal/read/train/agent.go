package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
)

// agentModel says what each of the agent's sentences does.
func agentModel() *model {
	m := &model{
		name: "agent", weights: "weights.bin", labels: read.Labels(),
		examples: "examples/agent/*.txt", labelFile: "labels/agent.txt",
		options: learn.Options{Sparsity: 0.05, Support: 0.3},
		written: writtenSentences,
		real:    realSentences,
		figures: reportEndings,
	}
	for i := range m.labels {
		m.options.Lean[i] = 1.5
	}
	for name, lean := range map[string]float32{"Asks": 2, "Announces": 0.5, "MidTurn": 0} {
		m.options.Lean[slices.Index(m.labels, name)] = lean
	}
	return m
}

// topics are too common to label in real sentences.
const topics = uint64(read.Troubled | read.TheRest | read.Extra | read.AboutChecks)

// writtenSentences makes a sample of each wording. Alternatives differ in their
// topics and deeds, so a line that has them teaches only those that it lists.
func writtenSentences(l learn.Line) (samples []sample) {
	texts, weight := wordings(l.Text), float32(0.5)
	if len(texts) > 1 {
		const deeds = ^uint64(read.AboutChecks<<1 - 1)
		l.Unknown, weight = l.Unknown|(topics|deeds)&^l.Labels, 0.3
	}
	for _, text := range texts {
		samples = append(samples, sample{text: text, Example: learn.Example{Features: read.ObserveExample(text), Labels: l.Labels, Unknown: l.Unknown | wholeMessage, Weight: weight}})
		samples = append(samples, messageSample(text, "", l.Labels&uint64(read.Announces) != 0, weight/10))
	}
	return samples
}

// wordings spells out a text's {a|b}, in enough ways to use each alternative twice.
func wordings(text string) []string {
	choice := regexp.MustCompile(`\{[^{}]*\|[^{}]*\}`)
	most := 0
	for _, c := range choice.FindAllString(text, -1) {
		most = max(most, strings.Count(c, "|")+1)
	}
	var texts []string
	for i := range max(1, 2*most) {
		place := 0
		texts = append(texts, choice.ReplaceAllStringFunc(text, func(c string) string {
			alternatives := strings.Split(c[1:len(c)-1], "|")
			place++
			return alternatives[(i+i/len(alternatives)*(place-1))%len(alternatives)]
		}))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// realSentences takes a sentence that has no label to do nothing, but trusts that
// less than a label. In mid-turn, it may well announce.
func realSentences(messages []message, book labelBook) (samples []sample) {
	const labelled, unlabelled = 0.1, 0.025
	seen := map[string]bool{}
	for _, m := range messages {
		if m.role == prompt {
			continue
		}
		samples = append(samples, realMessage(m)...)
		for text, features := range read.Observe(m.text) {
			if seen[text] {
				continue
			}
			seen[text] = true
			line, ok := book[key(text)]
			s := sample{text: text, project: m.project, Example: learn.Example{Features: slices.Clone(features), Labels: line.Labels, Unknown: line.Unknown, Weight: unlabelled}}
			if ok {
				s.Weight = labelled
			}
			s.Unknown |= topics | wholeMessage
			if m.role == midTurn {
				s.note = "mid-turn"
				s.Unknown |= uint64(read.Announces) &^ line.Labels
			}
			if strings.HasSuffix(strings.TrimSpace(m.text), text) {
				s.note += " last"
				s.Weight = labelled
			}
			samples = append(samples, s)
		}
	}
	return samples
}

const wholeMessage = 1 << read.MidTurnLabel

// realMessage also takes a final message's first paragraph for a short answer.
// Real ones are so rare that brevity alone would otherwise seem to mean mid-turn.
func realMessage(m message) []sample {
	const weight = 0.05
	if m.role == midTurn {
		if m.edits == 0 {
			return nil // often a result, with housekeeping after it
		}
		return []sample{messageSample(m.text, m.project, true, weight)}
	}
	samples := []sample{messageSample(m.text, m.project, false, 3*weight)} // a false nudge costs more
	if first, _, more := strings.Cut(strings.TrimSpace(m.text), "\n\n"); more && strings.TrimRight(first, ".。") != first {
		samples = append(samples, messageSample(first, m.project, false, weight/2))
	}
	return samples
}

func messageSample(text, project string, goesOn bool, weight float32) sample {
	s := sample{text: text, project: project, derived: true, Example: learn.Example{Features: read.ObserveMessage(text), Unknown: ^uint64(wholeMessage), Weight: weight}}
	if goesOn {
		s.Labels = wholeMessage
	}
	return s
}

// reportEndings counts how many final messages, and how many that two or more edits followed, end on a step to come.
func reportEndings(out io.Writer, messages []message, leftOut func(project string) learn.Model) {
	var counts [final + 1]struct{ all, pending, maybe int }
	for _, m := range messages {
		if m.role != final && m.edits < 2 {
			continue
		}
		c, got := &counts[m.role], read.ReadMessageWith(leftOut(m.project), m.text)
		c.all++
		switch {
		case got.Pending != nil:
			c.pending++
		case got.MaybePending != nil:
			c.maybe++
		}
	}
	for role, kind := range []string{midTurn: "messages before two or more edits", final: "final messages"} {
		if c := counts[role]; c.all > 0 {
			percent := 100 / float64(c.all)
			fmt.Fprintf(out, "of %d %s, %d (%.2f%%) are pending and %d (%.2f%%) may be\n",
				c.all, kind, c.pending, float64(c.pending)*percent, c.maybe, float64(c.maybe)*percent)
		}
	}
}
