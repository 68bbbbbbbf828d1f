package transcript_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/transcripttest"
)

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func TestOrdinaryVariantsReadTheSame(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func([]byte) []byte {
		return func(data []byte) []byte {
			wide, _ := unicode.UTF16(order, mark).NewEncoder().Bytes(data)
			return wide
		}
	}
	replace := func(old, new string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(new)) }
	}
	variants := map[string]func([]byte) []byte{
		"gzip":             gzipped,
		"BOM":              func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"blank lines":      func(data []byte) []byte { return append([]byte("\n \n"), replace("\n", "\n\n \n")(data)...) },
		"indented":         replace("\n", "\n  "),
		"no final newline": bytes.TrimSpace,
		"letter case":      replace(`"role":"user"`, `"Role":"User"`),
		"pretty": func(data []byte) []byte {
			var b bytes.Buffer
			for line := range bytes.Lines(data) {
				_ = json.Indent(&b, line, "", "  ")
			}
			return b.Bytes()
		},
	}
	inputs := [][]byte{transcripttest.Request(4000), transcripttest.Claude(transcripttest.Ordinary(), transcripttest.Ordinary())}
	for _, name := range []string{"claude-code/interrupt", "codex/blocked_then_continued", "pi/sent-back"} {
		inputs = append(inputs, sample(t, name+".jsonl"))
	}
	for name, vary := range variants {
		t.Run(name, func(t *testing.T) {
			for _, data := range inputs {
				got, err := transcript.Read(t.Context(), bytes.NewReader(vary(data)), lastTurn)
				if err != nil {
					t.Fatal(err)
				}
				equal(t, got, parseWith(t, data, lastTurn), ignorePlaces)
			}
		})
	}
}

func TestBadInputSaysWhatIsWrong(t *testing.T) {
	user := message("user", "Hi.")
	for input, want := range map[string]string{
		"":                                     "the input is empty",
		"# Notes\nNothing here.":               "expected an agent's session file",
		"[section]\nkey = 1":                   "expected an agent's session file",
		`{"name":"package"}`:                   `or an object with "messages"`,
		`[{"name":"package"}]`:                 "expected an agent's session file",
		"\x89PNG\r\n\x1a\n\x00":                "expected an agent's session file",
		list(user, message("helper", "Done.")): `byte 33: a message has the unknown role "helper"`,
		list(user, message("assistant", "On it."), user, message("asistant", "Done.")): `the unknown role "asistant"`,
		list(user, `{"role":"assistant","text":"Done."}`):                              `must be in "content"`,
		list(user, `{"role":"assistant","tool_calls":{"id":"a"}}`):                     `"tool_calls" must be a list`,
		"```json\n[\n]\n```":            "does not begin as JSON",
		`{"transcript_path":"a.jsonl"}`: "a hook's payload",
		`{"messages":null}`:             `"messages" must be a list`,
		`{"messages":["Hi."]}`:          `byte 13: a message must be an object with "role" and "content"`,
		`{"steps":[{"step_id":1,"source":"user","message":"Hi."},{"source":"ai"}]}`: `the unknown source "ai"`,
		request(user, `"todos":[{"status":"pending"}]`):                             `"todos" must be a list of objects with "content"`,
		request(user, `"verification":{"command":["make"]}`):                        `"verification.command" must be a string`,
		request(user, `"capability_policy":{"disabled":[1]}`):                       "must be a list of strings",
		"[]":                               "the list of messages is empty",
		`{"messages":[]}`:                  "the list of messages is empty",
		`{"messages":[` + user:             "the JSON ends early",
		"[" + user + ",\n{'role': 1}]":     "line 2, byte 35: invalid JSON",
		"[" + user + "] []":                "more text follows",
		`{"messages":"Hi."}`:               `"messages" must be a list`,
		request(user, `"todos":"a"`):       `"todos" must be a list`,
		request(user, `"unattended":"no"`): `"unattended" must be true or false`,
		request(user, `"verification":{"observed":"green"}`): `"verification.observed" must be`,
	} {
		_, err := transcript.Parse(t.Context(), []byte(input), lastTurn)
		if !errors.Is(err, transcript.ErrFormat) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %q", input, err, want)
		}
	}
}

func request(messages, field string) string { return `{"messages":[` + messages + `],` + field + `}` }

// A virtual is a large text that takes no memory: a head, a repeated part, and a tail.
type virtual struct {
	head, part, tail string
	count            int64
	read             int64
}

func (v *virtual) reader() *io.SectionReader {
	return io.NewSectionReader(v, 0, int64(len(v.head)+len(v.tail))+v.count*int64(len(v.part)))
}

func (v *virtual) ReadAt(p []byte, offset int64) (int, error) {
	v.read += int64(len(p))
	for n, size := 0, int64(len(v.part)); n < len(p); {
		switch at := offset + int64(n-len(v.head)); {
		case at < 0:
			n += copy(p[n:], v.head[offset+int64(n):])
		case at < v.count*size:
			n += copy(p[n:], v.part[at%size:])
		default:
			n += copy(p[n:], v.tail[at-v.count*size:])
		}
	}
	return len(p), nil
}

var megabyte = strings.Repeat("x", 1<<20)

func TestHistoryIsNotRead(t *testing.T) {
	turn := transcripttest.Claude(transcripttest.Ordinary())
	for name, v := range map[string]*virtual{
		"2 GB of turns":      {part: string(turn), count: 2e9 / int64(len(turn)), tail: string(turn)},
		"a first line of 1G": {head: `{"type":"user","message":{"content":"`, part: megabyte, count: 1 << 10, tail: "\"}}\n" + string(turn)},
	} {
		t.Run(name, func(t *testing.T) {
			c, err := transcript.Read(t.Context(), v.reader(), lastTurn)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, c, parseWith(t, turn, lastTurn), ignorePlaces)
			if v.read > 1<<20 || c.Events[0].Pos.Line != 0 {
				t.Errorf("read %d bytes, and the request is at %+v", v.read, c.Events[0].Pos)
			}
		})
	}
}

func TestLineOf100MB(t *testing.T) {
	v := &virtual{
		head: lines(hoststest.ClaudeRow("user", "p", "", `"Fix it."`), hoststest.ClaudeUse("a", "p", "Bash", `{"command":"make"}`)) +
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"start`,
		part: megabyte, count: 100,
		tail: "end\"}]}}\n" + hoststest.ClaudeRow("assistant", "r", "", `"Done."`),
	}
	for name, r := range map[string]io.Reader{"file": v.reader(), "pipe": struct{ io.Reader }{v.reader()}} {
		c, err := transcript.Read(t.Context(), r, lastTurn)
		if err != nil {
			t.Fatal(name, err)
		}
		equal(t, outline(c, true), "user shell:ok agent")
		if out := calls(c)[0].Output; len(out) > 16<<10 || !strings.HasPrefix(out, "start") || !strings.HasSuffix(out, "end") {
			t.Errorf("%s: kept %d bytes, or not both ends", name, len(out))
		}
	}
}

func TestLimits(t *testing.T) {
	prompt := lines(hoststest.ClaudeRow("user", "p", "", `"Fix it."`))
	for name, v := range map[string]*virtual{
		"line":     {head: prompt + `{"a":"`, part: megabyte, count: transcript.MaxRecord>>20 + 1, tail: `"}`},
		"document": {head: `{"messages":[`, part: megabyte, count: transcript.MaxDocument>>20 + 1},
		"nesting":  {head: `[{"role":"user","content":`, part: "[", count: transcript.MaxDepth + 1},
	} {
		if _, err := transcript.Read(t.Context(), v.reader(), lastTurn); !errors.Is(err, transcript.ErrTooLarge) {
			t.Errorf("%s: err = %v", name, err)
		}
	}
	bomb := bytes.Repeat(gzipped([]byte(prompt+strings.Repeat(" ", 1<<20)+"\n")), transcript.MaxExpansion>>20+1)
	if _, err := transcript.Parse(t.Context(), bomb, lastTurn); !errors.Is(err, transcript.ErrTooLarge) {
		t.Errorf("gzip: err = %v", err)
	}
}

func TestLookBackIsCapped(t *testing.T) {
	v := &virtual{
		head: lines(hoststest.ClaudeRow("user", "p", "", `"Fix it."`)),
		part: lines(`{"type":"progress","uuid":"a","data":"` + megabyte + `"}`), count: transcript.MaxLookBack>>20 + 1,
		tail: hoststest.ClaudeRow("assistant", "r", "", `"Done."`),
	}
	c, err := transcript.Read(t.Context(), v.reader(), lastTurn)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, outline(c, true), "agent | clipped")
}

func TestHistoryOption(t *testing.T) {
	turn := func(prompt string) transcripttest.Turn {
		return transcripttest.Turn{Prompt: prompt, Reply: megabyte[:1000]}
	}
	data := transcripttest.Claude(turn("First."), turn("Second."), turn("Third."), turn("yes"))
	o := lastTurn
	equal(t, texts(parseWith(t, data, o), transcript.User), []string{"Third.", "yes"})
	o.History = 1500
	equal(t, texts(parseWith(t, data, o), transcript.User), []string{"Second.", "Third.", "yes"})
}

func TestRedirectedFileIsReadFromItsPosition(t *testing.T) {
	f, err := os.Open(write(t, filepath.Join(t.TempDir(), "a"), []byte("header\n"+list(message("user", "Hi.")))))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.Seek(int64(len("header\n")), io.SeekStart); err != nil {
		t.Fatal(err)
	}
	c, err := transcript.Read(t.Context(), f, lastTurn)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, outline(c, true), "user")
}

func TestPipeThatNeverCloses(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(w, `{"messages":[`)
		cancel()
	}()
	if _, err := transcript.Read(ctx, r, lastTurn); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}

func TestReadErrors(t *testing.T) {
	data, broken := transcripttest.Claude(transcripttest.Ordinary()), errors.New("disk on fire")
	if _, err := transcript.Read(t.Context(), io.MultiReader(bytes.NewReader(data), iotest.ErrReader(broken)), lastTurn); !errors.Is(err, broken) {
		t.Errorf("failing reader: err = %v", err)
	}
	if _, err := transcript.Parse(t.Context(), gzipped(data)[:500], lastTurn); err == nil || !strings.Contains(err.Error(), "decompress") {
		t.Errorf("cut gzip: err = %v", err)
	}
	if _, err := transcript.ReadFile(t.Context(), filepath.Join(t.TempDir(), "absent"), lastTurn); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("absent file: err = %v", err)
	}
	if _, err := transcript.ReadFile(t.Context(), t.TempDir(), lastTurn); !errors.Is(err, transcript.ErrFormat) {
		t.Errorf("directory: err = %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, data := range [][]byte{data, transcripttest.Request(2000)} {
		if _, err := transcript.Parse(ctx, data, lastTurn); !errors.Is(err, context.Canceled) {
			t.Errorf("ended context: err = %v", err)
		}
	}
}

// A growing file may be caught at any byte.
func TestHalfWrittenLastLine(t *testing.T) {
	data := transcripttest.Claude(transcripttest.Turn{Calls: 1})
	start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
	for end := start + 1; end < len(data)-1; end++ {
		equal(t, outline(parseWith(t, data[:end], lastTurn), true), "user shell:ok | skipped:1")
	}
}

func TestReplyFromThePayload(t *testing.T) {
	c := parse(t, list(message("user", "Fix it."), message("assistant", "All done."), message("user", "[doneyet] Run it.")))
	if c.EndsWithReply("All done.") {
		t.Error("the previous reply passes for the final one")
	}
	c.AddReply("All done.")
	c.AddReply(" All\ndone. ")
	c.AddReply("")
	equal(t, outline(c, true), "user agent nudge agent")

	long := "Start " + megabyte + " end."
	c = parse(t, list(message("assistant", "One."), message("assistant", "Two."), message("assistant", long)))
	if !c.EndsWithReply(long) || c.EndsWithReply(long+" More.") {
		t.Error("a clipped reply is compared wrongly")
	}
}
