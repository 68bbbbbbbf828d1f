package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/server"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/version"
)

// Secrets can come from the environment, where other users cannot list them.
const (
	tokensVariable   = "DONEYETD_TOKENS"
	databaseVariable = "DONEYETD_DATABASE"
)

type options struct {
	listen, stateDir, database, tokenFile string
	policy, model, skipChecks, logLevel   string
	retention                             time.Duration
}

// command reads and checks the flags, and hands start a Config that lacks only its store.
func command(getenv func(string) string, start func(context.Context, options, server.Config) error) *cobra.Command {
	var o options
	c := server.Config{Limits: server.DefaultLimits()}
	cmd := &cobra.Command{
		Use:   "doneyetd",
		Short: "Judge AI agents' stops over HTTP",
		Example: `  doneyetd
  doneyetd --listen :7433 --token-file tokens.txt --database postgres://doneyet@db/doneyet`,
		Version:       version.String(),
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.chooseStore(getenv, cmd.Flags().Changed("retention")); err != nil {
				return err
			}
			if err := o.configure(&c, getenv); err != nil {
				return err
			}
			return start(cmd.Context(), o, c)
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf(`%w; see "doneyetd --help"`, err) })
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&o.listen, "listen", "127.0.0.1:7433", "the `address` to listen on; beyond loopback it takes a token")
	f.StringVar(&o.tokenFile, "token-file", "", "a `file` of bearer tokens, one TOKEN or NAME:TOKEN a line (also $"+tokensVariable+")")
	f.StringVar(&o.stateDir, "state-dir", "", "the embedded store's `folder` (default \"service\" in doneyet's state folder)")
	f.StringVar(&o.database, "database", "", "a PostgreSQL `URL`, in place of the embedded store (or $"+databaseVariable+")")
	f.DurationVar(&o.retention, "retention", 30*24*time.Hour, "how long the database keeps decisions; 0 is for ever")
	f.StringVar(&o.policy, "policy", "auto", "the policy for requests that name none")
	f.StringVar(&o.model, "model", "off", "the model to consult, such as anthropic:ID")
	f.StringVar(&o.skipChecks, "skip-checks", "", "the `names` of checks to switch off, separated by commas")
	f.IntVar(&c.Judge.Limits.PerObjective, "max-nudges", budget.DefaultPerObjective, "the most nudges for one request of a user")
	f.IntVar(&c.Judge.Limits.PerGap, "max-per-gap", budget.DefaultPerGap, "the most nudges about one missing thing")
	f.Int64Var(&c.Limits.BodyBytes, "max-body", c.Limits.BodyBytes, "the largest body, in `bytes`")
	f.Int64Var(&c.Limits.InFlightBytes, "max-in-flight", c.Limits.InFlightBytes, "the most `bytes` of all bodies together")
	f.IntVar(&c.Limits.Concurrent, "max-concurrent", c.Limits.Concurrent, "the most requests served at once")
	f.DurationVar(&c.Limits.Timeout, "timeout", c.Limits.Timeout, "the time for a body to arrive, and again for judging it")
	f.StringVar(&o.logLevel, "log-level", "info", "debug, info, warn or error")
	return cmd
}

func (o *options) chooseStore(getenv func(string) string, retentionGiven bool) error {
	o.database = cmp.Or(o.database, getenv(databaseVariable))
	switch {
	case o.retention < 0:
		return errors.New("--retention must not be negative")
	case o.database != "" && o.stateDir != "":
		return errors.New("both a database and --state-dir are set: choose one")
	case o.database == "" && retentionGiven:
		return errors.New("--retention needs a database: the embedded store is bounded by size")
	case o.database == "" && o.stateDir == "":
		dir, err := config.StateDir(getenv)
		if err != nil {
			return fmt.Errorf("choose a folder with --state-dir: %w", err)
		}
		o.stateDir = filepath.Join(dir, "service")
	}
	return nil
}

func (o options) configure(c *server.Config, getenv func(string) string) (err error) {
	for _, limit := range []struct {
		flag  string
		value int64
	}{
		{"max-nudges", int64(c.Judge.Limits.PerObjective)}, {"max-per-gap", int64(c.Judge.Limits.PerGap)},
		{"max-body", c.Limits.BodyBytes}, {"max-in-flight", c.Limits.InFlightBytes},
		{"max-concurrent", int64(c.Limits.Concurrent)}, {"timeout", int64(c.Limits.Timeout)},
	} {
		if limit.value <= 0 {
			return fmt.Errorf("--%s must be more than 0", limit.flag)
		}
	}
	var level slog.Level
	if level.UnmarshalText([]byte(o.logLevel)) != nil {
		return fmt.Errorf("unknown log level %q: want debug, info, warn or error", o.logLevel)
	}
	c.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	if c.Judge.Policy, err = verdict.ParsePolicy(o.policy); err != nil {
		return err
	}
	named := config.Defaults()
	if err := named.Set("skip_checks", o.skipChecks, "--skip-checks"); err != nil {
		return err
	}
	c.Judge.SkipChecks = named.SkipChecks
	if c.Judge.Model, err = model.Open(o.model, getenv); err != nil {
		return err
	}
	c.Tokens, err = o.tokens(getenv)
	return err
}

func (o options) tokens(getenv func(string) string) (tokens server.Tokens, err error) {
	if o.tokenFile != "" {
		data, err := os.ReadFile(o.tokenFile)
		if err != nil {
			return nil, fmt.Errorf("read tokens: %w", err)
		}
		if err := tokens.Add(data); err != nil {
			return nil, fmt.Errorf("%s: %w", o.tokenFile, err)
		}
		if len(tokens) == 0 {
			return nil, fmt.Errorf("%s holds no token", o.tokenFile)
		}
	}
	if err := tokens.Add([]byte(getenv(tokensVariable))); err != nil {
		return nil, fmt.Errorf("%s: %w", tokensVariable, err)
	}
	return tokens, nil
}
