package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/eval"
)

type evalOptions struct {
	judgeFlags
	filter              eval.Filter
	run, skip           string
	jobs                int
	marks, misses, json bool
}

func (a *app) evalCommand() *cobra.Command {
	var o evalOptions
	cmd := &cobra.Command{
		Use:   "eval [FILE...]",
		Short: "Score a policy and model on labelled cases",
		Long: `Judge each labelled case in the files, and show how many unfinished stops were
caught and how many others were nudged. No model is asked unless --model names one.`,
		Example: `  doneyet eval testdata/cases/rules.jsonl --misses
  doneyet eval cases.jsonl --policy mission --model ollama:qwen3 --sample 100`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.eval(cmd, files, o) },
	}
	o.add(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&o.filter.Sets, "set", nil, "score only the sets with these `names`")
	flags.StringSliceVar(&o.filter.Sources, "source", nil, "score only the sources with these `names`")
	flags.StringSliceVar(&o.filter.SkipSources, "skip-source", nil, "leave out the sources with these `names`")
	flags.StringVar(&o.run, "run", "", "score only the cases whose SET/ID matches this `regexp`")
	flags.StringVar(&o.skip, "skip", "", "leave out the cases whose SET/ID matches this `regexp`")
	flags.IntVar(&o.filter.Sample, "sample", 0, "score `n` cases drawn at random")
	flags.Uint64Var(&o.filter.Seed, "seed", 1, "the `number` that decides which cases --sample draws")
	flags.IntVar(&o.jobs, "jobs", 0, "judge `n` cases at once (default: one per core)")
	flags.BoolVar(&o.marks, "marks", false, `score the stops that you marked with "doneyet wrong" and "doneyet missed"`)
	flags.BoolVar(&o.misses, "misses", false, "list each wrong answer")
	flags.BoolVar(&o.json, "json", false, "print the score as JSON")
	return cmd
}

func (a *app) eval(cmd *cobra.Command, files []string, o evalOptions) error {
	if o.jobs < 0 || o.filter.Sample < 0 {
		return errors.New("--jobs and --sample can't be negative")
	}
	judge, timeout, err := a.replayJudge(o.judgeFlags)
	if err != nil {
		return err
	}
	o.filter.Policy = judge.Policy
	if o.marks {
		marked, err := a.markedCaseFiles()
		if err != nil {
			return err
		}
		files = append(files, marked...)
	}
	cases, err := o.cases(files)
	if err != nil {
		return err
	}
	advance, done := a.progress(fmt.Sprintf("Judging %d cases", len(cases)), int64(len(cases)))
	runner := eval.Runner{Judge: judge, Timeout: timeout, Jobs: o.jobs, Progress: func() { advance(1) }}
	ctx, stop := interruptible(cmd.Context(), judge)
	defer stop()
	score := eval.Score(runner.Run(ctx, cases))
	done()
	if ctx.Err() != nil {
		return errInterrupted
	}
	if !o.misses {
		score.Misses = nil
	}
	if o.json {
		return a.printJSON(score)
	}
	return a.print(a.terminal().Score(score))
}

func (o evalOptions) cases(files []string) (cases []eval.Case, err error) {
	if len(files) == 0 {
		return nil, hintError{errors.New("no file of cases was given"), `run "doneyet eval FILE", or "doneyet eval --marks"`}
	}
	if o.filter.Run, err = optionalRegexp("--run", o.run); err != nil {
		return nil, err
	}
	if o.filter.Skip, err = optionalRegexp("--skip", o.skip); err != nil {
		return nil, err
	}
	all, err := eval.Load(files...)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no case in %s", strings.Join(files, ", "))
	}
	if cases = o.filter.Apply(all); len(cases) == 0 {
		return nil, fmt.Errorf("none of the %d cases passes the filters and has a label for the policy %s", len(all), o.filter.Policy)
	}
	return cases, nil
}

func optionalRegexp(flag, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return re, nil
}
