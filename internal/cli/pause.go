package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/pause"
)

func (a *app) pauseCommand() *cobra.Command {
	var all bool
	var span string
	cmd := &cobra.Command{
		Use:   "pause",
		Short: "Stop nudging in this project",
		Long: `Let every agent in this project stop, until "doneyet resume". Stops are still
logged, but no model is asked and no verifier is run. The first stop of a pause
tells the user about it.`,
		Example: "  doneyet pause\n  doneyet pause --all --for 1h",
		Args:    atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var until time.Time
			if cmd.Flags().Changed("for") {
				length, ok := parseLength(span)
				if !ok || length == 0 {
					return errors.New(`--for wants a time such as "30m", "2h" or "1d"`)
				}
				until = time.Now().Add(length)
			}
			state, err := config.StateDir(a.getenv)
			if err != nil {
				return err
			}
			p, err := pause.Begin(state, pauseScope(all), until)
			if err == nil {
				a.say(`Paused %s. Run "doneyet resume" to end the pause.`, p)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "pause in every project")
	cmd.Flags().StringVar(&span, "for", "", "resume after this `time`, such as 30m, 2h or 1d")
	return cmd
}

func pauseScope(all bool) string {
	if all {
		return ""
	}
	return config.ProjectRoot(".")
}
