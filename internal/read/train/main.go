// Train fits every model of the reader. Run it from the repository's root:
//
//	go run ./internal/read/train FOLDER
//
// FOLDER holds transcripts in any format that doneyet reads, with a subfolder
// for each project. Train prints figures for projects and examples that were
// left out of the fit, then writes weights fitted to all of them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// models lists what is trained, in order.
func models() []*model {
	return []*model{agentModel(), userActs(), userRoles()}
}

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("train", flag.ContinueOnError)
	root := flags.String("root", "internal/read", "the `folder` of the examples, labels and weights")
	only := flags.String("only", "", "train only the models whose `name` begins so: agent or user")
	dump := flags.String("dump", "", "write each model's samples, with their left-out scores, to `folder`/NAME.jsonl")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("name one folder of transcripts")
	}
	if err := writeClasses(*root); err != nil {
		return err
	}
	messages, err := loadMessages(ctx, flags.Arg(0), out)
	if err != nil {
		return err
	}
	for _, m := range models() {
		if !strings.HasPrefix(m.name, *only) {
			continue
		}
		samples, err := m.train(out, *root, messages)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		if *dump != "" {
			if err := m.dump(filepath.Join(*dump, m.name+".jsonl"), samples); err != nil {
				return err
			}
		}
	}
	return nil
}
