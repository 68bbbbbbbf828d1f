package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A sample is one message, labelled by what happened after it.
type sample struct {
	text    string
	ending  read.Ending
	midTurn bool
	// edits is how many edits the rest of the turn made.
	edits  int
	weight float64
	// project is the subfolder that it came from, and is empty for written samples.
	project string
	// derived marks a piece of a message, which is learnt from but never measured.
	derived bool
}

//go:embed examples/*.txt
var exampleFiles embed.FS

// writtenSamples are model-written, for the languages and the kinds of short
// answer that transcripts lack. A line is + (mid-turn) or - (final), then the text.
func writtenSamples() (samples []sample) {
	const weight = 2
	names, _ := fs.Glob(exampleFiles, "examples/*.txt") // embedded, so neither call can fail
	for _, name := range names {
		data, _ := exampleFiles.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			text := strings.ReplaceAll(strings.TrimSpace(line[1:]), `\n`, "\n")
			samples = append(samples, sample{text: text, ending: read.ReadEnding(text), midTurn: line[0] == '+', weight: weight})
		}
	}
	return samples
}

// A collector gathers each different message once.
type collector struct {
	samples []sample
	seen    map[string]bool
	project string
}

func loadFolder(ctx context.Context, dir string, out io.Writer) ([]sample, error) {
	c := collector{seen: map[string]bool{}}
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := folder.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		c.project, _, _ = strings.Cut(name, "/")
		if err := c.addTranscript(ctx, file); err != nil {
			fmt.Fprintf(out, "skipped %s: %v\n", name, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", dir, err)
	}
	if len(c.samples) == 0 {
		return nil, fmt.Errorf("no agent messages in %s", dir)
	}
	return c.samples, nil
}

func (c *collector) addTranscript(ctx context.Context, r io.Reader) error {
	options := transcript.Options{Opens: func(e transcript.Event) bool { return !e.MidTurn }}
	return transcript.Replay(ctx, r, options, func(stop transcript.Stop) error {
		c.addTurn(stop.Conversation)
		return nil
	})
}

// addTurn goes back from a stop to the last thing that prompted the agent.
func (c *collector) addTurn(conversation *transcript.Conversation) {
	var next *transcript.Event
	edits := 0
	for i := len(conversation.Events) - 1; i >= 0; i-- {
		switch e := &conversation.Events[i]; e.Kind {
		case transcript.Action:
			if next = e; e.Call.Tool == transcript.Edit {
				edits++
			}
		case transcript.Agent:
			if next == nil && conversation.Ending == transcript.Finished {
				c.addFinal(e.Text)
			} else if next != nil && next.Kind == transcript.Action {
				c.addMidTurn(e.Text, next.Call.Tool, edits)
			}
			next = e
		case transcript.Thinking:
		default:
			next, edits = e, 0
		}
	}
}

func (c *collector) addMidTurn(text string, next transcript.Tool, edits int) {
	switch next {
	case transcript.Ask, transcript.Plan, transcript.Finish: // these end a turn in all but name
	default:
		// Where no edit follows, the message is often a result with housekeeping after it.
		weight := 1.0
		if edits == 0 {
			weight = 0.3
		}
		c.add(sample{text: text, midTurn: true, edits: edits, weight: weight})
	}
}

// addFinal also adds the first paragraph by itself, as a short answer. Real ones
// are so rare that brevity alone would otherwise be learnt to mean mid-turn.
func (c *collector) addFinal(text string) {
	c.add(sample{text: text, weight: 1})
	first, _, more := strings.Cut(strings.TrimSpace(text), "\n\n")
	if !more || !strings.HasSuffix(first, ".") && !strings.HasSuffix(first, "。") {
		return
	}
	if m := read.ReadMessage(first); m.Find(read.Announces) == nil {
		c.add(sample{text: first, weight: 0.3, derived: true})
	}
}

func (c *collector) add(s sample) {
	if c.seen[s.text] {
		return
	}
	c.seen[s.text] = true
	s.project, s.ending = c.project, read.ReadEnding(s.text)
	c.samples = append(c.samples, s)
}
