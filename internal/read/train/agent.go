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
		options: learn.Options{Sparsity: 0.08, Support: 0.3},
		written: new(writer).samples,
		real:    realSamples,
		figures: reportEndings,
	}
	// Real sentences far outnumber the examples, so every label needs a lean. A missed
	// question or deed can end in a wrong nudge, and so can a wrong announcement, admission or claim.
	for i := range m.labels {
		switch label := uint64(1) << i; {
		case label&(deeds|uint64(read.Asks)) != 0:
			m.options.Lean[i] = 2
		case label&uint64(read.Admits|read.Defers|read.Stubbed|read.Defect) != 0:
			m.options.Lean[i] = 1.5
		case label&quoted != 0:
			m.options.Lean[i] = 0.5
		case label != wholeMessage:
			m.options.Lean[i] = 1.5
		}
	}
	return m
}

// Sets of labels.
const (
	topics = uint64(read.Troubled | read.TheRest | read.Extra | read.AboutChecks)
	quoted = uint64(read.Announces | read.Admits | read.Defect | read.Defers | read.Stubbed |
		read.ClaimsTests | read.ClaimsBuild | read.ClaimsLint | read.ClaimsTypes | read.ClaimsDeploy)
	wholeMessage = 1 << read.MidTurnLabel
	deeds        = wholeMessage - uint64(read.AboutChecks<<1)
)

// A writer turns written examples into samples.
type writer struct {
	// statements are the earlier examples that can open a message of any kind.
	statements []string
}

// samples makes a sample of each wording. Alternatives differ in their
// topics and deeds, so a line that has them teaches only those that it lists.
func (w *writer) samples(l learn.Line) (samples []sample) {
	texts, weight := wordings(l.Text), float32(1)
	if len(texts) > 1 {
		l.Unknown, weight = l.Unknown|(topics|deeds)&^l.Labels, 0.5
	}
	for _, text := range texts {
		samples = append(samples, sample{text: text, Example: learn.Example{Features: read.ObserveExample(text), Labels: l.Labels, Unknown: l.Unknown | wholeMessage, Weight: weight}})
		whole := messageSample(w.opening(len(text))+text, "", l.Labels&uint64(read.Announces) != 0, weight/10)
		if whole.Labels != 0 {
			whole.Weight *= 5 // few examples announce, but most short messages do
		}
		samples = append(samples, whole)
	}
	if l.Labels&^uint64(read.ClaimsDone|read.Troubled) == 0 {
		w.statements = append(w.statements, texts[0])
	}
	return samples
}

// opening is, more often than not, a recent statement to put before an example.
func (w *writer) opening(seed int) string {
	const recent = 30
	if seed%3 == 0 || len(w.statements) < recent {
		return ""
	}
	return w.statements[len(w.statements)-1-seed%recent] + " "
}

// wordings spells out a text's {a|b}, in enough ways to use each alternative twice.
func wordings(text string) []string {
	if !strings.Contains(text, "{") {
		return []string{text}
	}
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

func realSamples(messages []message, book labelBook) (samples []sample) {
	seen := map[string]bool{}
	sentences, labelled := map[string]int{}, map[string]int{} // by project
	for _, m := range messages {
		if m.role == prompt {
			continue
		}
		samples = append(samples, realMessage(m)...)
		for text, features := range read.Observe(m.text) {
			if sentences[m.project]++; book[key(text)] != (learn.Line{}) {
				labelled[m.project]++
			}
			if !seen[text] {
				seen[text] = true
				samples = append(samples, realSentence(m, text, slices.Clone(features), book))
			}
		}
	}
	// In a project that was never labelled, a sentence without labels may do anything.
	return slices.DeleteFunc(samples, func(s sample) bool { return !s.derived && 10*labelled[s.project] < sentences[s.project] })
}

// realSentence takes a sentence that has no label to do nothing, but trusts that
// less than a label. The last of a message counts for more than the others.
func realSentence(m message, text string, features learn.Features, book labelBook) sample {
	line, known := book[key(text)]
	e := learn.Example{Features: features, Labels: line.Labels, Unknown: line.Unknown | topics | wholeMessage, Weight: 0.025} // topics are too common to label
	if known {
		e.Weight = 0.2
	} else if strings.HasSuffix(strings.TrimSpace(m.text), text) {
		e.Weight = 0.1
	}
	if m.role == midTurn {
		e.Unknown |= uint64(read.Announces) &^ line.Labels
	}
	return sample{Example: e, text: text, project: m.project}
}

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
