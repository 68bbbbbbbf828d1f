// Train fits the classifier that tells a message in mid-turn from one that ends
// a turn. Run it from the repository's root:
//
//	go run ./internal/read/train FOLDER
//
// FOLDER holds transcripts in any format that doneyet reads, with a subfolder
// for each project. Train prints figures cross-validated by subfolder, then
// writes weights fitted to all of them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/doneyet-dev/doneyet/internal/read/linear"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("train", flag.ContinueOnError)
	output := flags.String("o", "internal/read/weights.bin", "write the weights to `file`")
	testDir := flags.String("test", "", "measure on the transcripts in `folder`, and do not cross-validate")
	misses := flags.Bool("misses", false, "print the end of each message that is misjudged")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("name one folder of transcripts")
	}
	samples, err := loadFolder(ctx, flags.Arg(0), out)
	if err != nil {
		return err
	}
	training := append(writtenSamples(), samples...)
	r := report{misses: *misses}
	if *testDir == "" {
		r.crossValidate(training)
	} else {
		tests, err := loadFolder(ctx, *testDir, out)
		if err != nil {
			return err
		}
		r.measure(training, tests)
	}
	r.print(out)
	return os.WriteFile(*output, []byte(fit(training, true)), 0o644)
}

// A false nudge costs more than a missed one.
const finalWeight = 2

// fit learns from the words and layout and, if withActs, from what the patterns found.
func fit(samples []sample, withActs bool) linear.Weights {
	examples := make([]linear.Example, len(samples))
	for i, s := range samples {
		e := linear.Example{Features: s.ending.Text, Positive: s.midTurn, Weight: s.weight}
		if withActs {
			e.Features = append(e.Features[:len(e.Features):len(e.Features)], s.ending.Acts...)
		}
		if !s.midTurn {
			e.Weight *= finalWeight
		}
		examples[i] = e
	}
	return linear.Fit(examples)
}
