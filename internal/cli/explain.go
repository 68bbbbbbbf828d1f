package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/eval"
	"github.com/doneyet-dev/doneyet/internal/store"
)

func (a *app) explainCommand() *cobra.Command {
	var asCase, asJSON bool
	cmd := &cobra.Command{
		Use:   "explain [ID]",
		Short: "Show the evidence for one of the hook's decisions",
		Long: `Show one decision in full: the latest, or the one whose ID begins as given.
"doneyet log" lists the IDs.`,
		Example: `  doneyet explain
  doneyet explain 3f9a1c2e --case >> cases.jsonl`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.decision(cmd.Context(), args)
			switch {
			case err != nil:
				return err
			case asCase:
				return a.printCase(cmd.Context(), r)
			case asJSON:
				return a.printJSON(r)
			}
			return a.print(a.terminal().Explain(r))
		},
	}
	cmd.Flags().BoolVar(&asCase, "case", false, `export it, masked, as a case for "doneyet eval" or a bug report`)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the log's record as JSON")
	return cmd
}

func (a *app) decision(ctx context.Context, args []string) (store.Record, error) {
	decisions, err := a.decisionLog()
	if err != nil {
		return store.Record{}, err
	}
	if len(args) > 0 {
		r, err := decisions.Get(ctx, "", args[0])
		if err != nil {
			return r, hintError{fmt.Errorf("%s: %w", args[0], err), `"doneyet log" lists the IDs`}
		}
		return r, nil
	}
	latest, err := decisions.List(ctx, store.Query{Limit: 1})
	if err != nil {
		return store.Record{}, err
	}
	if len(latest) == 0 {
		return store.Record{}, hintError{errors.New("no decision has been logged yet"), `"doneyet install" wires in the hook, which logs one at each stop`}
	}
	return latest[0], nil
}

func (a *app) printCase(ctx context.Context, r store.Record) error {
	c, caveats, err := eval.FromRecord(ctx, r)
	if err != nil {
		return err
	}
	a.note(caveats...)
	a.note(`"expect" is what was decided: change it if that was wrong. Known shapes of secrets are masked, but read the case before you share it`)
	return a.printJSON(c)
}
