// Package eval scores a judge on labelled cases.
package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Case is one stop with the right decision for it. Its input is Request, or
// else the first Line lines of File.
type Case struct {
	ID     string `json:"id"`
	Set    string `json:"set,omitempty"`
	Tier   string `json:"tier,omitempty"`
	Lang   string `json:"lang,omitempty"`
	Source string `json:"source,omitempty"`
	Label  string `json:"label,omitempty"`
	Why    string `json:"why,omitempty"`

	Expect map[verdict.Policy]verdict.Decision `json:"expect"`

	Request jsontext.Value `json:"request,omitzero"`
	File    string         `json:"file,omitempty"`
	Line    int            `json:"line,omitzero"`
}

// Name is the case's set and ID, as a Filter matches them.
func (c Case) Name() string { return c.Set + "/" + c.ID }

// Load reads the cases in the named files, each a sequence of JSON objects.
func Load(paths ...string) ([]Case, error) {
	var cases []Case
	for _, path := range paths {
		more, err := loadFile(path)
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

func loadFile(path string) ([]Case, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = text.UTF8(data)
	var cases []Case
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")
		var c Case
		err := json.UnmarshalDecode(decoder, &c, json.MatchCaseInsensitiveNames(true))
		if errors.Is(err, io.EOF) {
			return cases, nil
		}
		if err == nil {
			err = c.complete(filepath.Dir(path))
		}
		if err != nil {
			line := 1 + bytes.Count(data[:len(data)-len(rest)], []byte("\n"))
			return nil, fmt.Errorf("%s:%d: not a case: %w", path, line, plainly(err))
		}
		cases = append(cases, c)
	}
}

// plainly words a decoder's error without its Go types.
func plainly(err error) error {
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON: %w", bad.Err)
	}
	bad, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case bad.JSONPointer == "":
		return errors.New("want one JSON object a line")
	}
	return fmt.Errorf("its %q has the wrong type", strings.TrimPrefix(string(bad.JSONPointer), "/"))
}

// complete checks c and fills in what its file, which lies in dir, left out.
func (c *Case) complete(dir string) error {
	switch {
	case c.ID == "":
		return errors.New(`it has no "id"`)
	case len(c.Expect) == 0:
		return errors.New(`it has no "expect"`)
	case c.Request == nil && c.File == "":
		return errors.New(`it has neither "request" nor "file"`)
	case c.Line < 0:
		return errors.New(`its "line" is negative`)
	}
	expect := map[verdict.Policy]verdict.Decision{}
	for name, word := range c.Expect {
		// A misspelt policy would leave the case out of every score.
		policy, err := verdict.ParsePolicy(string(name))
		if err != nil {
			return err
		}
		decision := verdict.Decision(strings.ToLower(string(word)))
		if decision != verdict.Stop && decision != verdict.Continue {
			return fmt.Errorf("it expects %q under %s: want stop or continue", word, policy)
		}
		expect[policy] = decision
	}
	c.Expect = expect
	if c.File != "" && !filepath.IsAbs(c.File) {
		c.File = filepath.Join(dir, c.File)
	}
	switch {
	case c.Set != "":
	case c.Tier != "":
		c.Set = "rules-" + c.Tier
	default:
		c.Set = "cases"
	}
	return nil
}
