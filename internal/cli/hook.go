package cli

import "github.com/spf13/cobra"

func (a *app) hookCommand() *cobra.Command { return &cobra.Command{Use: "hook"} }

func (a *app) hook(args []string) {}
