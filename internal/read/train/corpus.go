package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A role is a message's place in its turn.
type role uint8

const (
	prompt  role = iota // the user's
	midTurn             // the agent's, with a tool call after it
	final               // the agent's last
)

// A message is a real one, labelled by what happened after it.
type message struct {
	text, project string
	role          role
	// edits is how many the rest of the turn made.
	edits int
}

// A collector gathers each different message once.
type collector struct {
	messages []message
	seen     map[string]bool
	project  string
}

func loadMessages(ctx context.Context, dir string, out io.Writer) ([]message, error) {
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
		options := transcript.Options{Hosts: hosts.Readers(), Opens: func(e transcript.Event) bool { return !e.MidTurn }}
		if err := transcript.Replay(ctx, file, options, c.addTurn); err != nil {
			fmt.Fprintf(out, "skipped %s: %v\n", name, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", dir, err)
	}
	if len(c.messages) == 0 {
		return nil, fmt.Errorf("no messages in %s", dir)
	}
	return c.messages, nil
}

// addTurn goes back from a stop to the last thing that prompted the agent.
func (c *collector) addTurn(stop transcript.Stop) error {
	var next *transcript.Event
	events, edits := stop.Conversation.Events, 0
	for i := len(events) - 1; i >= 0; i-- {
		e := &events[i]
		switch e.Kind {
		case transcript.Thinking:
			continue
		case transcript.Action:
			if e.Call.Tool == transcript.Edit {
				edits++
			}
		case transcript.Agent:
			if next == nil && stop.Conversation.Ending == transcript.Finished {
				c.add(e.Text, final, 0)
			} else if next != nil && goesOn(next) {
				c.add(e.Text, midTurn, edits)
			}
		case transcript.User:
			c.add(e.Text, prompt, 0)
			edits = 0
		default:
			edits = 0
		}
		next = e
	}
	return nil
}

// goesOn reports whether e is a tool call, other than those that end a turn in all but name.
func goesOn(e *transcript.Event) bool {
	return e.Kind == transcript.Action && e.Call.Tool != transcript.Ask && e.Call.Tool != transcript.Plan && e.Call.Tool != transcript.Finish
}

func (c *collector) add(text string, role role, edits int) {
	if !c.seen[text] {
		c.seen[text] = true
		c.messages = append(c.messages, message{text, c.project, role, edits})
	}
}
