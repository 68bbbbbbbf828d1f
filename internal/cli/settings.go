package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/feedback"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/verify"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// judgeFlags are the flags that outrank the settings. Empty means not given.
type judgeFlags struct{ policy, model, verify string }

func (f *judgeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policy, "policy", "", "the policy's `name`: auto, reminder, evidence or mission")
	cmd.Flags().StringVar(&f.model, "model", "", "the `spec` of a model to consult, such as ollama:ID, or off")
	policies := []string{string(verdict.Auto), string(verdict.Reminder), string(verdict.Evidence), string(verdict.Mission)}
	_ = cmd.RegisterFlagCompletionFunc("policy", cobra.FixedCompletions(policies, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (f *judgeFlags) addVerify(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.verify, "verify", "", "a `command` that checks the work, or off")
}

// settings are those that apply in dir, under the flags.
func (a *app) settings(dir string, f judgeFlags) (config.Settings, error) {
	s, err := config.Load(a.getenv, dir)
	for _, flag := range [][2]string{{"policy", f.policy}, {"model", f.model}, {"verify", f.verify}} {
		if key, value := flag[0], flag[1]; value != "" {
			err = cmp.Or(err, s.Set(key, value, "--"+key))
		}
	}
	if f.verify != "" {
		s.VerifyDir = dir
	}
	return s, err
}

// judge builds the judge that s describes, for live work in dir. It remembers
// its commands' results in the state folder.
func (a *app) judge(s config.Settings, dir string) (pipeline.Judge, error) {
	state, _ := config.StateDir(a.getenv) // without one, nothing is remembered
	j, err := a.judgeWithState(s, dir, state)
	return a.inProject(j, s, dir), err
}

// inProject has j look at the project that holds dir, and heed the user's marks there.
func (a *app) inProject(j pipeline.Judge, s config.Settings, dir string) pipeline.Judge {
	project := config.ProjectRoot(dir)
	if s.Workspace {
		j.Workspace = &workspace.Project{Root: project}
	}
	if state, err := config.StateDir(a.getenv); err == nil {
		marks, _ := feedback.In(state).Of(project) // doctor reports a damaged one
		j.WarnOnly = marks.WarnOnly()
	}
	return j
}

func (a *app) judgeWithState(s config.Settings, dir, state string) (pipeline.Judge, error) {
	j := pipeline.Judge{
		Policy:       verdict.Policy(s.Policy),
		SkipChecks:   s.SkipChecks,
		Limits:       budget.Limits{PerGap: s.MaxPerGap, PerObjective: s.MaxNudges},
		ContextBytes: s.ContextBytes,
		ToolRoles:    s.ToolRoles,
		Ask:          s.Ask,
	}
	command := func(line, dir string) verify.Command {
		return verify.Command{Line: line, Dir: dir, Env: os.Environ(), Timeout: s.VerifyTimeout, StateDir: state, Tree: config.ProjectRoot(dir)}
	}
	if s.Verify != "" {
		j.Verifier = command(s.Verify, cmp.Or(s.VerifyDir, dir))
	}
	if len(s.Rules) > 0 {
		j.Rules = house.Rules{List: s.Rules, Timeout: s.VerifyTimeout, Verify: func(ctx context.Context, r house.Rule) verdict.Verification {
			return command(r.Run, r.Dir).Verify(ctx)
		}}
	}
	var err error
	if j.Model, err = model.Open(s.Model, a.getenv); err != nil {
		return j, fmt.Errorf("%s: %w", cmp.Or(s.Origins["model"], "model"), err)
	}
	return j, nil
}

// replayJudge is the judge for past stops in bulk, with its deadline for each.
// It runs no verifier or rule, and asks a model only if the flags name one.
func (a *app) replayJudge(f judgeFlags) (pipeline.Judge, time.Duration, error) {
	f.model, f.verify = cmp.Or(f.model, config.Off), config.Off
	s, err := a.settings(".", f)
	if err != nil {
		return pipeline.Judge{}, 0, err
	}
	a.note(s.Notes...)
	s.Rules = nil
	j, err := a.judgeWithState(s, ".", "")
	if j.Model == nil {
		return j, 0, err
	}
	return j, s.ModelTimeout, err
}
