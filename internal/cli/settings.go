package cli

import (
	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// judgeFlags are the flags that outrank the settings. Empty means not given.
type judgeFlags struct{ policy, model, verify string }

func (f *judgeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policy, "policy", "", "auto, reminder, evidence or mission")
	cmd.Flags().StringVar(&f.model, "model", "", "the model to consult, or off")
}

func (f *judgeFlags) addVerify(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.verify, "verify", "", "a `command` that checks the work")
}

// settings are those that apply in dir, under the flags.
func (a *app) settings(dir string, f judgeFlags) (config.Settings, error) {
	s, err := config.Load(a.getenv, dir)
	if f.policy != "" {
		s.Policy = f.policy
	}
	return s, err
}

// judge builds the judge that s describes, with any verifier running in dir.
func (a *app) judge(s config.Settings, dir string) (pipeline.Judge, error) {
	p, err := verdict.ParsePolicy(s.Policy)
	if err != nil {
		return pipeline.Judge{}, err
	}
	m, err := model.Open(s.Model, a.getenv)
	return pipeline.Judge{Policy: p, Model: m, SkipChecks: s.SkipChecks, Limits: budget.Limits{PerGap: s.MaxPerGap, PerObjective: s.MaxNudges}}, err
}
