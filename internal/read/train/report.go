package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
)

// A tally counts one label's samples.
type tally struct{ labelled, found, right int }

func (t tally) String() string {
	return fmt.Sprintf("%d\t%s\t%s", t.labelled, share(t.right, t.found), share(t.right, t.labelled))
}

func share(n, of int) string {
	if of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(n)/float64(of))
}

// report prints each label's precision and recall on samples that were left out.
func (m *model) report(out io.Writer, samples []sample) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\treal\tprecision\trecall\twritten\tprecision\trecall\n", m.name)
	for label, name := range m.labels {
		var fromProjects, written tally
		for i := range samples {
			s, t := &samples[i], &fromProjects
			if s.derived || s.Unknown>>label&1 != 0 {
				continue
			}
			if s.project == "" {
				t = &written
			}
			holds := int(s.Labels >> label & 1)
			if t.labelled += holds; s.score[label] > 0 {
				t.found, t.right = t.found+1, t.right+holds
			}
		}
		if fromProjects.labelled+written.labelled > 0 {
			fmt.Fprintf(table, "%s\t%v\t%v\n", name, fromProjects, written)
		}
	}
	table.Flush()
}

// dump writes what is needed to find the samples whose labels are worth a second look.
func (m *model) dump(file string, samples []sample) error {
	const unlikely = -4
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	for i := range samples {
		s := &samples[i]
		labels, scores := []string{}, map[string]float32{}
		for label, name := range m.labels {
			if s.Unknown>>label&1 != 0 {
				labels = append(labels, "?"+name)
			} else if s.Labels>>label&1 != 0 {
				labels = append(labels, name)
			}
			if s.score[label] > unlikely {
				scores[name] = s.score[label]
			}
		}
		row := map[string]any{"key": key(s.text), "text": s.text, "project": s.project, "note": s.note, "derived": s.derived, "labels": labels, "scores": scores}
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return os.WriteFile(file, data.Bytes(), 0o600)
}
