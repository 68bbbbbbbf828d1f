package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/pause"
)

func (a *app) resumeCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "resume",
		Short: "End a pause",
		Long:  `End each pause that covers this project, also one made with "doneyet pause --all".`,
		Args:  atMost(0),
		RunE: func(*cobra.Command, []string) error {
			state, err := config.StateDir(a.getenv)
			if err != nil {
				return err
			}
			lifted, err := pause.Lift(state, pauseScope(all), time.Now())
			if err != nil {
				return err
			}
			for _, p := range lifted {
				p.Until = time.Time{}
				a.say("Resumed %s.", p)
			}
			if len(lifted) == 0 {
				a.say("There was no pause to end.")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "end the pauses of other projects too")
	return cmd
}
