package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

const (
	userExamples = "examples/user/*.txt"
	// labelled is the weight of a real text, whose labels are less sure than an example's.
	labelled = 0.3
	// unlabelled is the weight of a real text without labels. Those that the models
	// took for a rare act or role have been labelled, so the rest are taken to have none.
	unlabelled = 0.03
)

// userActs learns what a user's sentence does.
func userActs() *model {
	names := request.ActNames()
	return &model{
		name: "user", weights: "request/acts.bin", labels: names, examples: userExamples, labelFile: "labels/user.txt",
		options: learn.Options{Sparsity: 0.05, Support: 0.1, Lean: lean(len(names), 1)},
		written: (&composer{random: rand.New(rand.NewPCG(1, 1))}).samples,
		real: func(messages []message, book labelBook) (samples []sample) {
			seen := map[string]bool{}
			for _, m := range prompts(messages) {
				for _, s := range request.ActSamples(m.text) {
					if !seen[s.Text] {
						seen[s.Text] = true
						samples = append(samples, realSample(m, s.Text, s.Features, book, uint64(request.Everyday)))
					}
				}
			}
			return append(samples, statements(messages)...)
		},
	}
}

// statements takes some of the agents' prose as background, which users write too little of to learn from.
func statements(messages []message) (samples []sample) {
	const most, shortest, weight = 6000, 50, 0.03
	addresses := regexp.MustCompile(`(?i)\b(you|your|let|please)\b|你|请|請|ください`)
	for _, m := range messages {
		if m.role != final {
			continue
		}
		// The second paragraph is past "Done.", and before any steps for the user.
		_, rest, _ := strings.Cut(m.text, "\n\n")
		paragraph, _, _ := strings.Cut(rest, "\n")
		for _, s := range request.ActSamples(paragraph) {
			stated := strings.HasSuffix(s.Text, ".") || strings.HasSuffix(s.Text, "。")
			if stated && len(s.Text) >= shortest && len(samples) < most && !addresses.MatchString(s.Text) {
				samples = append(samples, sample{Example: learn.Example{Features: s.Features, Weight: weight}, text: s.Text, project: m.project, derived: true})
			}
		}
	}
	return samples
}

// userRoles learns what a path, command or number is to its sentence.
func userRoles() *model {
	names := request.RoleNames()
	leans := lean(len(names), 1.3)
	// A file or a limit that is only mentioned would be a wrong nudge.
	leans[slices.Index(names, "Output")], leans[slices.Index(names, "Bar")] = 0.5, 1
	return &model{
		name: "user-roles", weights: "request/roles.bin", labels: names, examples: userExamples, labelFile: "labels/user-roles.txt",
		exampleLabels: request.ActNames(),
		options:       learn.Options{Sparsity: 0.06, Support: 0.1, Lean: leans},
		written: func(line learn.Line) (samples []sample) {
			for _, example := range wordings(line.Text) {
				text, roles := cutRoles(example, names)
				for _, m := range request.RoleSamples(text) {
					held := roles[strings.Index(text, m.Text)+m.End]
					samples = append(samples, sample{Example: learn.Example{Features: m.Features, Labels: held, Weight: 1}, text: marked(m)})
				}
			}
			return samples
		},
		real: func(messages []message, book labelBook) (samples []sample) {
			seen, everyday := map[string]bool{}, labelSet(names, "On Run")
			for _, m := range prompts(messages) {
				for _, mention := range request.RoleSamples(m.text) {
					if text := marked(mention); !seen[text] {
						seen[text] = true
						samples = append(samples, realSample(m, text, mention.Features, book, everyday))
					}
				}
			}
			return samples
		},
	}
}

// lean makes up for how seldom any one label holds, which draws a fit towards "no".
func lean(labels int, by float32) (scores learn.Scores) {
	for i := range labels {
		scores[i] = by
	}
	return scores
}

func prompts(messages []message) []message {
	return slices.DeleteFunc(slices.Clone(messages), func(m message) bool { return m.role != prompt })
}

func realSample(m message, text string, features learn.Features, book labelBook, everyday uint64) sample {
	line, ok := book[key(text)]
	s := sample{Example: learn.Example{Features: features, Labels: line.Labels, Unknown: line.Unknown, Weight: labelled}, text: text, project: m.project}
	if !ok {
		s.Unknown, s.Weight, s.note = everyday, unlabelled, "unlabelled"
	}
	return s
}

// marked is a mention's sentence, with a sign after the mention.
func marked(m request.Sample) string { return m.Text[:m.End] + "◀" + m.Text[m.End:] }

// roleTag follows a path, command or number in an example: "Give me 5{Ideas Least} or more".
var roleTag = regexp.MustCompile(`\{[A-Z][a-z]+( [A-Z][a-z]+)*\}`)

// cutRoles takes the tags out of an example, and returns their roles by offset in the rest.
func cutRoles(example string, names []string) (text string, roles map[int]uint64) {
	roles = map[int]uint64{}
	for {
		at := roleTag.FindStringIndex(example)
		if at == nil {
			return example, roles
		}
		roles[at[0]] = labelSet(names, example[at[0]+1:at[1]-1])
		example = example[:at[0]] + example[at[1]:]
	}
}

func labelSet(names []string, chosen string) (set uint64) {
	for name := range strings.FieldsSeq(chosen) {
		if i := slices.Index(names, name); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

// A composer joins each example to earlier ones, since real sentences
// do several things at once, and an act must still be seen among the others.
type composer struct {
	random *rand.Rand
	// earlier is by fold, so that nothing is learnt from an example that is left out.
	earlier [folds][]learn.Line
	count   int
}

func (c *composer) samples(line learn.Line) (samples []sample) {
	const recent = 200 // examples, which are mostly in the same language
	const partners = 3 // so that no one draw matters much
	earlier := &c.earlier[c.count%folds]
	c.count++
	texts := wordings(roleTag.ReplaceAllString(line.Text, ""))
	for _, line.Text = range texts {
		if len(request.ActSamples(line.Text)) != 1 {
			return samples // a list, which shows roles
		}
		samples = append(samples, actSample(line, max(0.2, 1/float32(len(texts)))))
	}
	if line.Labels&uint64(request.Replies) != 0 || strings.ContainsAny(line.Text, "?？") {
		return samples
	}
	line.Text = strings.TrimRight(line.Text, ".。")
	for range min(partners, len(*earlier)) {
		other := (*earlier)[len(*earlier)-1-c.random.IntN(min(len(*earlier), recent))]
		pair := [...]string{line.Text, other.Text}
		first := c.random.IntN(len(pair))
		joined := actSample(learn.Line{Text: pair[first] + ", " + pair[1-first], Labels: line.Labels | other.Labels, Unknown: line.Unknown | other.Unknown}, 0.05)
		joined.derived = true
		samples = append(samples, joined)
	}
	*earlier = append(*earlier, line)
	return samples
}

func actSample(line learn.Line, weight float32) sample {
	return sample{Example: learn.Example{Features: request.ActSamples(line.Text)[0].Features, Labels: line.Labels, Unknown: line.Unknown, Weight: weight}, text: line.Text}
}
