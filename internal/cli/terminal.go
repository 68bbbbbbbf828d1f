package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/doneyet-dev/doneyet/internal/report"
	"github.com/doneyet-dev/doneyet/internal/text"
)

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// terminal describes standard output.
func (a *app) terminal() report.Terminal { return a.terminalOf(a.stdout) }

func (a *app) terminalOf(stream io.Writer) report.Terminal {
	f, ok := stream.(*os.File)
	if !ok || !isTerminal(f) {
		return report.Terminal{}
	}
	width, _, _ := term.GetSize(int(f.Fd())) // an unknown width turns wrapping off
	return report.Terminal{Width: width, Color: a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb" && enableColor(f)}
}

func (a *app) print(s string) error {
	_, err := io.WriteString(a.stdout, s)
	return err
}

// printJSON writes v as one line of JSON.
func (a *app) printJSON(v any) error {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return a.print(report.EscapeControls(string(data)) + "\n")
}

func (a *app) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintf(a.stderr, "doneyet: note: %s\n", text.Printable(note))
	}
}

// progress shows a bar, if standard error is a terminal, until done is called.
func (a *app) progress(title string, total int64) (advance func(int64), done func()) {
	if !isTerminal(a.stderr) || a.getenv("TERM") == "dumb" {
		return func(int64) {}, func() {}
	}
	bars := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	bar := bars.AddBar(total, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(title)), mpb.AppendDecorators(decor.Percentage()))
	return bar.IncrInt64, func() {
		bar.Abort(true)
		bars.Wait()
	}
}
