package cli

import "github.com/spf13/cobra"

func (a *app) evalCommand() *cobra.Command { return &cobra.Command{Use: "eval"} }
