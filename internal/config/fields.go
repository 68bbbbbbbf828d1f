package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A field ties a key to the value that it sets.
type field struct {
	key   string
	value value
}

// A value reads itself from text, whether a file, a variable or a flag gave it.
type value interface {
	fmt.Stringer
	set(text string) error
}

func (s *Settings) fields() []field {
	return []field{
		{"policy", policyName{&s.Policy}},
		{"mode", either{&s.Mode, "nudge", "observe"}},
		{"model", optional{&s.Model, Off}},
		{"ask", either{&s.Ask, "likely", "open"}},
		{"model_timeout", duration{&s.ModelTimeout, MaxModelTimeout}},
		{"context_bytes", number{&s.ContextBytes, 4 << 10, 4 << 20}},
		{"verify", optional{&s.Verify, ""}},
		{"verify_timeout", duration{&s.VerifyTimeout, MaxVerifyTimeout}},
		{"max_nudges", number{&s.MaxNudges, 1, 100}},
		{"max_per_gap", number{&s.MaxPerGap, 1, 100}},
		{"skip_checks", checkNames{&s.SkipChecks}},
		{"subagents", boolean{&s.Subagents}},
		{"workspace", boolean{&s.Workspace}},
	}
}

func (s *Settings) has(key string) bool {
	return slices.ContainsFunc(s.fields(), func(f field) bool { return f.key == key })
}

// The longest timeouts that can be set.
const (
	MaxModelTimeout  = 10 * time.Minute
	MaxVerifyTimeout = time.Hour
)

type policyName struct{ to *string }

func (v policyName) String() string { return *v.to }

func (v policyName) set(text string) error {
	p, err := verdict.ParsePolicy(text)
	if err == nil {
		*v.to = string(p)
	}
	return err
}

// either is one of two words.
type either struct {
	to            *string
	first, second string
}

func (v either) String() string { return *v.to }

func (v either) set(text string) error {
	name := strings.ToLower(text)
	if name != v.first && name != v.second {
		return fmt.Errorf("want %s or %s, not %q", v.first, v.second, text)
	}
	*v.to = name
	return nil
}

// optional is text that can be switched off, which stores none.
type optional struct {
	to   *string
	none string
}

func (v optional) String() string { return cmp.Or(*v.to, Off) }

func (v optional) set(text string) error {
	if text == "" || strings.EqualFold(text, Off) {
		text = v.none
	}
	*v.to = text
	return nil
}

type duration struct {
	to   *time.Duration
	most time.Duration
}

func (v duration) String() string { return v.to.String() }

func (v duration) set(text string) error {
	spelled := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	d, err := time.ParseDuration(spelled)
	if err != nil || d <= 0 || d > v.most {
		return fmt.Errorf(`want a time such as "90s" or "5m", up to %.0f minutes, not %q`, v.most.Minutes(), text)
	}
	*v.to = d
	return nil
}

type number struct {
	to          *int
	least, most int
}

func (v number) String() string { return strconv.Itoa(*v.to) }

func (v number) set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < v.least || n > v.most {
		return fmt.Errorf("want a whole number from %d to %d, not %q", v.least, v.most, text)
	}
	*v.to = n
	return nil
}

type boolean struct{ to *bool }

func (v boolean) String() string { return strconv.FormatBool(*v.to) }

func (v boolean) set(text string) error {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		*v.to = true
	case "false", "no", Off, "0":
		*v.to = false
	default:
		return fmt.Errorf("want true or false, not %q", text)
	}
	return nil
}

type checkNames struct{ to *[]string }

func (v checkNames) String() string { return strings.Join(*v.to, ", ") }

func (v checkNames) set(text string) error {
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(text), ",", " "))
	for _, name := range names {
		if !slices.Contains(check.Names(), name) {
			return unknown("check", name, check.Names())
		}
	}
	*v.to = names
	return nil
}
