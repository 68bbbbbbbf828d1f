package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/eval"
	"github.com/doneyet-dev/doneyet/internal/feedback"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func (a *app) wrongCommand() *cobra.Command {
	var reset string
	cmd := a.markCommand(feedback.Wrong)
	cmd.Short = "Mark a nudge as wrong"
	cmd.Long = `Mark this project's latest nudge as wrong, or the decision whose ID begins as given.
After two such marks, the check that nudged only warns in that project. The stop
is kept, on this machine, as a case for "doneyet eval --marks".`
	cmd.Example = "  doneyet wrong\n  doneyet wrong --undo 3f9a1c2e\n  doneyet wrong --reset todos"
	cmd.Flags().StringVar(&reset, "reset", "", "let the check with this `name` nudge again in this project, and keep the cases")
	cmd.MarkFlagsMutuallyExclusive("undo", "reset")
	mark := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("reset") {
			return mark(cmd, args)
		}
		if err := atMost(0)(cmd, args); err != nil {
			return err
		}
		return a.resetCheck(strings.ToLower(reset))
	}
	return cmd
}

func (a *app) missedCommand() *cobra.Command {
	cmd := a.markCommand(feedback.Missed)
	cmd.Short = "Mark a stop that should have been nudged"
	cmd.Long = `Mark this project's latest allowed stop as unfinished, or the one whose ID begins as
given. It is kept, on this machine, as a case for "doneyet eval --marks".`
	return cmd
}

func (a *app) markCommand(kind feedback.Kind) *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:  string(kind) + " [ID]",
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.markBook()
			if err != nil {
				return err
			}
			if undo {
				return a.unmark(book, kind, args)
			}
			return a.mark(cmd.Context(), book, kind, args)
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "take a mark back: by default this project's latest")
	return cmd
}

func (a *app) markBook() (feedback.Book, error) {
	state, err := config.StateDir(a.getenv)
	return feedback.In(state), err
}

// allMarks tells the user of any mark that can't be read.
func (a *app) allMarks(book feedback.Book) feedback.Marks {
	marks, err := book.All()
	if err != nil {
		a.note(strings.Split(err.Error(), "\n")...)
	}
	return marks
}

func (a *app) mark(ctx context.Context, book feedback.Book, kind feedback.Kind, args []string) error {
	r, err := a.decisionToMark(ctx, kind, args)
	if err != nil {
		return err
	}
	m := feedback.Mark{Kind: kind, Decision: r.ID, Project: r.Project, Check: nudgingCheck(r.Verdict)}
	evalCase, err := a.markedCase(ctx, r, kind)
	if err != nil {
		return err
	}
	if err := book.Add(m, evalCase); err != nil {
		return err
	}
	a.say("Marked %.8s as %s: %s", r.ID, kind, text.Line(cmp.Or(r.Verdict.NextStep, r.Verdict.Warning, r.LastMessage), 200))
	marks, _ := book.Of(r.Project) // doctor and log report a damaged one
	switch strikes := len(marks.Against(m.Check)); {
	case strikes >= feedback.Strikes:
		a.say(`The check %q now only warns in %s. "doneyet wrong --reset %[1]s" lets it nudge again.`, m.Check, r.Project)
	case strikes > 0:
		a.say("After one more such mark, the check %q will only warn in %s.", m.Check, r.Project)
	}
	a.say(`It is kept as a case for "doneyet eval --marks". "doneyet %s --undo" takes the mark back.`, kind)
	return nil
}

func (a *app) decisionToMark(ctx context.Context, kind feedback.Kind, args []string) (store.Record, error) {
	nudged := func(r store.Record) bool { return r.Verdict.Decision == verdict.Continue }
	if len(args) > 0 {
		r, err := a.decision(ctx, args)
		switch {
		case err != nil:
		case kind == feedback.Missed && nudged(r):
			err = hintError{fmt.Errorf("%s was judged unfinished", args[0]), `if it was not, run "doneyet wrong ` + args[0] + `"`}
		case kind == feedback.Wrong && !nudged(r) && r.Verdict.Warning == "":
			err = hintError{fmt.Errorf("%s neither nudged nor warned", args[0]), `if it should have, run "doneyet missed ` + args[0] + `"`}
		}
		return r, err
	}
	decisions, err := a.decisionLog()
	if err != nil {
		return store.Record{}, err
	}
	project := config.ProjectRoot(".")
	records, err := decisions.List(ctx, store.Query{Project: project})
	if err != nil {
		return store.Record{}, err
	}
	// A nudge is seldom the latest decision: the agent's next stop follows it.
	if i := slices.IndexFunc(records, func(r store.Record) bool { return nudged(r) == (kind == feedback.Wrong) }); i >= 0 {
		return records[i], nil
	}
	what := map[feedback.Kind]string{feedback.Wrong: "nudge", feedback.Missed: "allowed stop"}[kind]
	return store.Record{}, hintError{fmt.Errorf("no %s is logged for %s", what, project), `"doneyet log" lists the IDs of all projects' decisions`}
}

// nudgingCheck is empty where the agent was let go, or where only a model sent it back.
func nudgingCheck(v verdict.Verdict) string {
	byModelAlone := v.Model != nil && v.Model.RulesDecision != verdict.Continue
	if v.Decision != verdict.Continue || byModelAlone || len(v.Findings) == 0 || !slices.Contains(check.Names(), v.Findings[0].Check) {
		return ""
	}
	return v.Findings[0].Check
}

func (a *app) markedCase(ctx context.Context, r store.Record, kind feedback.Kind) ([]byte, error) {
	c, caveats, err := eval.FromRecord(ctx, r)
	if err != nil {
		return nil, err
	}
	a.note(caveats...)
	c.Set, c.Label, c.Source, c.Why = "marks", string(kind), filepath.Base(r.Project), "You marked it as "+string(kind)+"."
	for policy := range c.Expect {
		c.Expect[policy] = map[feedback.Kind]verdict.Decision{feedback.Wrong: verdict.Stop, feedback.Missed: verdict.Continue}[kind]
	}
	data, err := json.Marshal(c, jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

func (a *app) unmark(book feedback.Book, kind feedback.Kind, args []string) error {
	marks := a.allMarks(book).Only(kind)
	if len(args) == 0 {
		project := config.ProjectRoot(".")
		marks = slices.DeleteFunc(marks, func(m feedback.Mark) bool { return m.Project != project })
	} else if marks = marks.On(strings.ToLower(args[0])); len(marks) > 1 {
		return fmt.Errorf("%s: %w", args[0], store.ErrAmbiguous)
	}
	if len(marks) == 0 {
		return hintError{fmt.Errorf("there is no such mark of %q to take back", kind), `"doneyet log" shows the marks`}
	}
	m := marks[len(marks)-1]
	before, _ := book.Of(m.Project) // allMarks has reported a damaged one
	if err := book.Remove(m); err != nil {
		return err
	}
	a.say("%.8s is no longer marked as %s.", m.Decision, kind)
	if len(before.Against(m.Check)) == feedback.Strikes && !m.Reset {
		a.say("The check %q nudges again in %s.", m.Check, m.Project)
	}
	return nil
}

func (a *app) resetCheck(name string) error {
	book, err := a.markBook()
	if err != nil {
		return err
	}
	project := config.ProjectRoot(".")
	counted, err := book.Reset(project, name)
	if err != nil {
		return err
	}
	if counted == 0 {
		return hintError{fmt.Errorf("no mark counts against a check %q in %s", name, project), `"doneyet doctor" names the checks that only warn`}
	}
	a.say("The check %q nudges again in %s. Its cases are kept.", name, project)
	return nil
}

// markedCaseFiles lists the cases of every mark.
func (a *app) markedCaseFiles() ([]string, error) {
	book, err := a.markBook()
	if err != nil {
		return nil, err
	}
	var files []string
	for _, m := range a.allMarks(book) {
		files = append(files, book.CaseFile(m))
	}
	if len(files) == 0 {
		return nil, hintError{errors.New("no decision has been marked"), `"doneyet wrong" and "doneyet missed" mark one`}
	}
	return files, nil
}
