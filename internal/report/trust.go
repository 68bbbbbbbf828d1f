package report

import (
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/config"
)

// ProjectFile shows what trusting a project's settings would approve.
func (t Terminal) ProjectFile(file config.ProjectFile, entries []config.Entry) string {
	s := t.sheet()
	s.heading(file.Path)
	if file.Standing == config.Edited {
		s.line(span{yellow, "It has changed since you trusted it."})
	}
	if len(entries) == 0 {
		s.line(span{dim, indent + "It sets nothing."})
	}
	for _, e := range entries {
		// Quoted whole, so that no part of a command can hide.
		s.line(span{text: indent + e.Key + " = "}, span{bold, strconv.Quote(e.Value)})
	}
	warned := map[string]bool{"": true}
	for _, e := range entries {
		if warning := risk(e); !warned[warning] {
			warned[warning] = true
			s.line()
			s.paragraph(span{}, span{yellow, warning})
		}
	}
	return s.String()
}

func risk(e config.Entry) string {
	switch {
	case strings.HasPrefix(e.Key, "rule."):
		return "A rule's command runs as you, outside the agent's sandbox, and its message is given to the agent as yours."
	case e.Value == config.Off:
		return ""
	case e.Key == "verify":
		return "The verifier runs as you, outside the agent's sandbox, and so does any code that the agent has edited and that it runs."
	case e.Key == "model" && strings.HasPrefix(strings.ToLower(e.Value), "exec:"):
		return "The model is a command. It runs as you, outside the agent's sandbox, and is given parts of your conversations."
	case e.Key == "model":
		return "Parts of your conversations in this project will be sent to this model."
	}
	return ""
}
