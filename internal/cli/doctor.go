package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/doctor"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Check that each host is wired, trusted and answering",
		Long: `Feed a made-up stop through each installed entry, ask the model one tiny question,
and show the effective settings and the last failures. The made-up stop is not logged.

It exits with 1 if there is a problem, and gives the fix for each.`,
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, names []string) (err error) {
			x := doctor.Exam{Machine: host.Local(a.getenv), Project: config.ProjectRoot("."), Environ: os.Environ()}
			if x.Hosts, err = hostsNamed(names); err != nil {
				return err
			}
			if x.Program, err = program(x.Machine); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			r := x.Run(ctx)
			if asJSON {
				err = a.printJSON(r)
			} else {
				err = a.print(a.terminal().Doctor(r))
			}
			if err == nil && !r.OK {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	return cmd
}
