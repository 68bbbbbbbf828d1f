package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/report"
)

const replayGCPercent = 400

type auditOptions struct {
	judgeFlags
	auditor audit.Auditor
	html    string
	limit   uint
	json    bool
}

func (a *app) auditCommand() *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit [PATH...]",
		Short: "Replay past sessions, and show where the agent stopped too early",
		Long: `Judge every stop in past transcripts as it stood then. With no PATH, those of
every supported host are found. Nothing is changed and no verifier is run, and
nothing is sent anywhere unless --model names a model.`,
		Example: `  doneyet audit
  doneyet audit --since 4w --project . --html audit.html
  doneyet audit examples/transcripts --json`,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.audit(cmd.Context(), paths, o) },
	}
	o.add(cmd)
	flags := cmd.Flags()
	flags.Var(sinceFlag{&o.auditor.Since}, "since", sinceUsage)
	flags.StringVar(&o.auditor.Project, "project", "", "only stops in this `folder`, or in a folder of this name")
	flags.StringVar(&o.html, "html", "", "also write the audit to this `file`, as one web page")
	flags.UintVar(&o.limit, "limit", 3, "quote the latest `n` stops of each sort; 0 for all")
	flags.BoolVar(&o.json, "json", false, "print the audit, with every stop, as JSON")
	return cmd
}

func (a *app) audit(ctx context.Context, paths []string, o auditOptions) (err error) {
	auditor := o.auditor
	auditor.Brief = !o.json && o.html == ""
	if auditor.Judge, auditor.Timeout, err = a.replayJudge(o.judgeFlags); err != nil {
		return err
	}
	files, err := a.auditFiles(paths)
	if err != nil {
		return err
	}
	if err := checkPageTarget(o.html, files); err != nil {
		return err
	}
	if auditor.Judge.Model != nil && !a.agreeToCalls(ctx, auditor, files, o.model) {
		return errors.New("nothing was sent")
	}
	ctx, stop := interruptible(ctx, auditor.Judge)
	defer stop()
	r := a.replay(ctx, auditor, files)
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case len(r.Stops) == 0 && len(r.Unreadable)+len(r.OtherFiles) == len(files):
		first := slices.Concat(r.Unreadable, r.OtherFiles)[0]
		return fmt.Errorf("no transcript could be read: %s: %s", first.File, first.Error)
	}
	return a.printAudit(r, o)
}

func (a *app) auditFiles(paths []string) ([]audit.File, error) {
	if len(paths) == 0 {
		for _, h := range hosts.All() {
			paths = append(paths, h.Transcripts(host.Local(a.getenv))...)
		}
	}
	files := audit.Find(paths)
	if len(files) == 0 {
		return nil, hintError{errors.New("found no transcripts"), `name files, or a folder of .jsonl, .json or .gz files: "doneyet audit PATH"`}
	}
	return files, nil
}

// checkPageTarget catches "--html *.jsonl", where the shell would make a
// transcript the page's name, and a missing folder, before any work is spent.
func checkPageTarget(page string, files []audit.File) error {
	if _, err := os.Stat(filepath.Dir(page)); page != "" && err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	target, err := os.Stat(page)
	isTarget := func(f audit.File) bool {
		info, err := os.Stat(f.Path)
		return err == nil && os.SameFile(info, target)
	}
	if err == nil && (audit.HasTranscriptName(page) || slices.ContainsFunc(files, isTarget)) {
		return hintError{fmt.Errorf("--html would overwrite %s", page), "give the page's own name: --html audit.html"}
	}
	return nil
}

// agreeToCalls counts the model calls with an offline pass, and asks if it can.
func (a *app) agreeToCalls(ctx context.Context, auditor audit.Auditor, files []audit.File, model string) bool {
	auditor.Judge.Model, auditor.Brief = nil, true
	calls := a.replay(ctx, auditor, files).Total.NeedsModel
	a.note(fmt.Sprintf("model calls to make: %d, to %s (a faulty answer is asked for once more)", calls, model))
	return calls == 0 || !isTerminal(a.stdin) || a.confirm("Go on?")
}

func (a *app) replay(ctx context.Context, auditor audit.Auditor, files []audit.File) audit.Report {
	// Little stays live while much is allocated, so collecting less often is cheap.
	defer debug.SetGCPercent(debug.SetGCPercent(replayGCPercent))
	var size int64
	for _, f := range files {
		size += f.Size
	}
	advance, done := a.progress(fmt.Sprintf("Replaying %d files", len(files)), size)
	defer done()
	auditor.Progress = advance
	return auditor.Run(ctx, files)
}

func (a *app) printAudit(r audit.Report, o auditOptions) (err error) {
	if o.json {
		err = a.printJSON(r)
	} else {
		err = a.print(a.terminal().Audit(r, int(o.limit)))
	}
	if i := slices.IndexFunc(r.Stops, func(s audit.Stop) bool { return s.Note != "" }); i >= 0 {
		a.note("not every stop was judged in full: " + r.Stops[i].Note)
	}
	if err != nil || o.html == "" {
		return err
	}
	page, err := report.Page(r)
	if err != nil {
		return err
	}
	if err := os.WriteFile(o.html, page, 0o600); err != nil {
		return err
	}
	a.note("wrote " + o.html)
	return nil
}
