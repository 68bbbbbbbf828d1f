package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/feedback"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

type logOptions struct {
	query        store.Query
	status       string
	limit        uint
	follow, json bool
}

func (a *app) logCommand() *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the hook's decisions, and what its nudges led to",
		Example: `  doneyet log --project . --since 7d
  doneyet log --status unfinished --follow`,
		Args: atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.log(cmd.Context(), o) },
	}
	flags := cmd.Flags()
	flags.Var(sinceFlag{&o.query.Since}, "since", sinceUsage)
	flags.StringVar(&o.query.Project, "project", "", "only decisions in the project that this `folder` lies in")
	flags.StringVar(&o.query.Host, "host", "", "only decisions for the host with this `name`")
	flags.StringVar(&o.query.Session, "session", "", "only decisions in the session with this `id`")
	flags.StringVar(&o.status, "status", "", "only decisions with this `status`, such as unfinished")
	flags.UintVarP(&o.limit, "limit", "n", 20, "list the latest `n`; 0 for all")
	flags.BoolVarP(&o.follow, "follow", "f", false, "go on listing decisions as they are made")
	flags.BoolVar(&o.json, "json", false, "print each decision as a line of JSON")
	return cmd
}

func (a *app) decisionLog() (*file.Store, error) {
	dir, err := config.StateDir(a.getenv)
	if err != nil {
		return nil, err
	}
	return file.New(dir), nil
}

func (a *app) log(ctx context.Context, o logOptions) error {
	q, err := o.fullQuery()
	if err != nil {
		return err
	}
	decisions, err := a.decisionLog()
	if err != nil {
		return err
	}
	book, err := a.markBook()
	if err != nil {
		return err
	}
	marks := a.allMarks(book)
	if o.follow {
		q.Limit = int(o.limit)
		return decisions.Follow(ctx, q, func(r store.Record) error {
			d := withMark(audit.Decision{Record: r}, marks)
			if o.json {
				return a.printJSON(d)
			}
			return a.print(a.terminal().LogLine(d))
		})
	}
	// What a nudge led to shows in the next stop, whatever its status.
	status := q.Status
	q.Status = ""
	records, err := decisions.List(ctx, q)
	if err != nil {
		return err
	}
	return a.printLog(slices.DeleteFunc(audit.Hindsight(records), func(d audit.Decision) bool {
		return status != "" && d.Verdict.Status != status
	}), marks, o)
}

func withMark(d audit.Decision, marks feedback.Marks) audit.Decision {
	if i := slices.IndexFunc(marks, func(m feedback.Mark) bool { return m.Decision == d.ID }); i >= 0 {
		d.Mark = string(marks[i].Kind)
	}
	return d
}

func (o logOptions) fullQuery() (q store.Query, err error) {
	q = o.query
	if _, err := os.Stat(q.Project); err == nil {
		q.Project = config.ProjectRoot(q.Project)
	} else if q.Project != "" {
		// It may have been deleted, but it is not the project that lies around it.
		if q.Project, err = filepath.Abs(q.Project); err != nil {
			return q, err
		}
	}
	if h, err := hosts.Named(q.Host); err == nil {
		q.Host = h.Name
	}
	q.Status, err = verdict.ParseStatus(o.status)
	return q, err
}

func (a *app) printLog(decisions []audit.Decision, marks feedback.Marks, o logOptions) error {
	if len(decisions) == 0 {
		a.note(`no decisions match; the hook logs one at each stop, once "doneyet install" has wired it in`)
		return nil
	}
	projects := map[string]bool{}
	for i, d := range decisions {
		decisions[i], projects[d.Project] = withMark(d, marks), true
	}
	if !o.json {
		listed := slices.DeleteFunc(marks.Summaries(), func(s feedback.Summary) bool { return !projects[s.Project] })
		return a.print(a.terminal().Log(decisions, int(o.limit)) + a.terminal().Marks(listed))
	}
	for _, d := range slices.Backward(decisions[:min(len(decisions), cmp.Or(int(o.limit), len(decisions)))]) {
		if err := a.printJSON(d); err != nil {
			return err
		}
	}
	return nil
}
