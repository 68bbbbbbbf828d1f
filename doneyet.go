package doneyet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Judge decides whether an agent may stop. It keeps no state, and is safe for
// concurrent use if its Model and Verifier are. The zero Judge is ready to use.
type Judge struct {
	// Policy is the judge's temper. Empty means [Auto].
	Policy Policy
	// Model is asked about what the offline checks leave open. With nil,
	// nothing is sent anywhere.
	Model Model
	// Verifier runs the project's own check, whose result outranks anything
	// that the agent or the model says about it.
	Verifier Verifier
	// Unattended says that nobody will answer, so an agent that asks leave to
	// do what was already requested is sent on.
	Unattended bool
	// SkipChecks names checks to switch off, as in Finding.Check.
	SkipChecks []string
	// Limits bound the nudges for one request.
	Limits Limits
	// ContextBytes is how much conversation the Model gets under [Reminder] and
	// [Mission]. Zero means the default.
	ContextBytes int
	// ToolRoles says what the agent's own tools do, by name, where the name does
	// not: "read", "edit", "check" (runs tests or the like) or "effect".
	ToolRoles map[string]string
}

// A Policy is a judge's temper.
type Policy string

// The policies.
const (
	Auto     Policy = "auto"     // the other three together
	Reminder Policy = "reminder" // an observer that never interrupts a question
	Evidence Policy = "evidence" // a gate that wants the work shown
	Mission  Policy = "mission"  // a stand-in for the user, for whom open todos are final
)

// Limits bound the nudges for one request. Whatever they are, a nudge that
// brought no progress is not followed by another.
type Limits struct {
	// PerGap is the most nudges about one missing thing. Zero means 3.
	PerGap int
	// PerObjective is the most nudges in all. Zero means 8.
	PerObjective int
}

// Check judges the stop at the end of r. In its findings, Line is the number of
// the cited message, counting from 1.
//
// A Model that fails, or is still thinking at ctx's deadline, is no error: the
// offline verdict returns, with a Note. After an error, let the agent stop.
func (j Judge) Check(ctx context.Context, r Request) (Verdict, error) {
	result, err := j.decide(ctx, r.read)
	return published(result.Verdict), err
}

// CheckFile is like [Judge.Check] for a transcript in any format that the
// doneyet command reads. It reads only as much of the file's end as it needs.
func (j Judge) CheckFile(ctx context.Context, path string) (Verdict, error) {
	result, err := j.decide(ctx, func(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
		return transcript.ReadFile(ctx, path, o)
	})
	return published(result.Verdict), err
}

// CheckReader is like [Judge.CheckFile] for the transcript in r.
func (j Judge) CheckReader(ctx context.Context, r io.Reader) (Verdict, error) {
	result, err := j.decide(ctx, func(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
		return transcript.Read(ctx, r, o)
	})
	return published(result.Verdict), err
}

type reader func(context.Context, transcript.Options) (*transcript.Conversation, error)

func (j Judge) decide(ctx context.Context, read reader) (pipeline.Result, error) {
	p, err := j.pipeline()
	if err != nil {
		return pipeline.Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return pipeline.Result{}, err
	}
	c, err := read(ctx, p.ReadOptions())
	if err != nil {
		return pipeline.Result{}, err
	}
	result := p.Decide(ctx, c)
	if errors.Is(ctx.Err(), context.Canceled) {
		return pipeline.Result{}, ctx.Err()
	}
	return result, nil
}

// pipeline checks j's settings.
func (j Judge) pipeline() (p pipeline.Judge, err error) {
	if j.Limits.PerGap < 0 || j.Limits.PerObjective < 0 || j.ContextBytes < 0 {
		return p, errors.New("a limit must not be negative")
	}
	for _, name := range j.SkipChecks {
		if !slices.Contains(check.Names(), name) {
			return p, fmt.Errorf("cannot skip the check %q: want one of %s", name, strings.Join(check.Names(), ", "))
		}
	}
	roles, err := transcript.ParseRoles(j.ToolRoles)
	if err != nil {
		return p, err
	}
	policy, err := verdict.ParsePolicy(string(j.Policy))
	p = pipeline.Judge{
		Policy: policy, Unattended: j.Unattended,
		SkipChecks: j.SkipChecks, Limits: budget.Limits(j.Limits), ContextBytes: j.ContextBytes, ToolRoles: roles,
	}
	if j.Model != nil {
		p.Model = callersModel{j.Model}
	}
	if j.Verifier != nil {
		p.Verifier = callersVerifier{j.Verifier}
	}
	return p, err
}
