package hoststest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// LastTurn takes any prompt but a bare assent for a new objective.
func LastTurn() transcript.Options {
	return transcript.Options{Hosts: hosts.Readers(), Opens: func(e transcript.Event) bool {
		return !e.MidTurn && e.Text != "yes" && e.Text != "Carry on."
	}}
}

// Parse reads all of a transcript.
func Parse(t testing.TB, text string) *transcript.Conversation {
	t.Helper()
	return ParseWith(t, []byte(text), transcript.Options{})
}

// ParseWith reads a transcript as far as o says.
func ParseWith(t testing.TB, data []byte, o transcript.Options) *transcript.Conversation {
	t.Helper()
	o.Hosts = hosts.Readers()
	c, err := transcript.Parse(t.Context(), data, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Read returns the content of a Sample.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Sample(name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Sessions lists the hosts' own session files.
func Sessions(t testing.TB, hosts ...string) (names []string) {
	t.Helper()
	for _, host := range hosts {
		paths := Samples(host + "/*.jsonl")
		if len(paths) == 0 {
			t.Fatalf("no samples of %s", host)
		}
		for _, p := range paths {
			names = append(names, NameOf(p))
		}
	}
	return names
}

// Quoted returns v as JSON.
func Quoted(v any) string {
	b, _ := json.Marshal(v)
	return string(b)
}

// Equal reports any difference.
func Equal(t testing.TB, got, want any, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Lines joins records into a file.
func Lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

// Replay returns every stop in a transcript.
func Replay(t testing.TB, data []byte, o transcript.Options) (stops []transcript.Stop) {
	t.Helper()
	o.Hosts = hosts.Readers()
	err := transcript.Replay(t.Context(), bytes.NewReader(data), o, func(s transcript.Stop) error {
		stops = append(stops, s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return stops
}

// Expected is a sample's Outline and number of stops.
type Expected struct {
	Outline string
	Stops   int
}

// CheckSamples reads every transcript in a host's folder, forwards and backwards.
func CheckSamples(t *testing.T, host string, want map[string]Expected) {
	t.Helper()
	paths := Samples(host + "/*")
	paths = slices.DeleteFunc(paths, func(p string) bool {
		return !strings.HasSuffix(p, ".jsonl") && !strings.HasSuffix(p, ".messages.json") && !strings.HasSuffix(p, ".export.json")
	})
	if len(paths) != len(want) {
		t.Errorf("%d samples, but %d outlines", len(paths), len(want))
	}
	for _, p := range paths {
		name := filepath.Base(p)
		t.Run(name, func(t *testing.T) {
			data := Read(t, host+"/"+name)
			c := ParseWith(t, data, transcript.Options{})
			Equal(t, string(c.Format), host)
			Equal(t, Outline(c, false), want[name].Outline)
			stops := 0
			err := transcript.Replay(t.Context(), bytes.NewReader(data), LastTurn(), func(s transcript.Stop) error {
				if stops++; strings.HasSuffix(name, ".jsonl") {
					Equal(t, s.Conversation, ParseWith(t, data[:s.End.Offset], LastTurn()))
				}
				return nil
			})
			if err != nil || stops != want[name].Stops {
				t.Errorf("Replay gave %d stops and %v, want %d", stops, err, want[name].Stops)
			}
		})
	}
}

// CheckOutlines compares each of a host's session files with its Outline, by its name without the extension.
func CheckOutlines(t *testing.T, host string, want map[string]string) {
	for _, name := range Sessions(t, host) {
		t.Run(name, func(t *testing.T) {
			data := Read(t, name)
			c := ParseWith(t, data, transcript.Options{})
			Equal(t, Outline(c, false), want[strings.TrimSuffix(filepath.Base(name), ".jsonl")])
			Equal(t, string(c.Format), host)
			Equal(t, c.Dir, "/home/dev/project")
			for _, e := range c.Events {
				if data[e.Pos.Offset] != '{' || e.Pos.Line != 1+strings.Count(string(data[:e.Pos.Offset]), "\n") {
					t.Errorf("%+v is not where a record starts", e.Pos)
				}
			}
		})
	}
}
