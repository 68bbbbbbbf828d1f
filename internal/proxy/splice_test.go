package proxy

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func decoded(text string) (v any) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		panic(err)
	}
	return v
}

// askedAgainWith checks that the model's latest request was the client's, with messages added.
func (r *rig) askedAgainWith(more ...members) {
	r.Helper()
	history := r.history
	r.history = slices.Concat(history, more)
	requests := r.requests()
	r.equal(decoded(requests[len(requests)-1].body), decoded(r.body()))
	r.history = history
}

func (r *rig) nudge(i int) string { return nudge.Message(r.log()[i].Verdict.NextStep) }

func user(words string) members { return members{"role": "user", "content": words} }

func TestContinuesAnEarlyStop(t *testing.T) {
	each(t, func(r *rig) {
		r.header.Set("Idempotency-Key", "once")
		r.answers(falseClaim, mends)
		got := r.ask()
		r.equal(got, turn{Text: falseClaim.Text + r.mark(0) + mends.Text, Calls: mends.Calls, Input: 100, Output: 30})

		first, second := r.requests()[0], r.requests()[1]
		r.equal(first.body, r.body())
		r.askedAgainWith(r.message(falseClaim), user(r.nudge(0)))
		head, _, _ := strings.Cut(first.body, `],"model"`)
		r.contains(second.body, head)
		r.equal([]string{second.Header.Get("Authorization"), second.Header.Get("Idempotency-Key")}, []string{key, ""})
		r.equal(r.log()[0].Host, "proxy")
		r.contains(r.told(), `"doneyet pause"`)
		r.contains(r.told(), "150 input tokens")

		r.work(got, "Written.")
		r.work(turn{Calls: []call{{"call_4", "bash", runTests.Arguments}}}, success)
		want := r.answers(falseClaim)
		r.equal(r.raw(), want)
		r.history = slices.Replace(r.history, 3, 4, r.message(falseClaim), user(nudge.Message(pastStep)), r.message(mends))
		r.askedAgainWith()
		r.equal(r.statuses(), []verdict.Status{verdict.Unfinished, verdict.Done})
	})
}

func TestTheModelNeverSeesAMark(t *testing.T) {
	each(t, func(r *rig) {
		const mark = "\n\n" + transcript.SentBack + "Run the tests.\n\n"
		again := []call{{"call_4", "bash", runTests.Arguments}}
		r.work(turn{Text: mark, Calls: again}, failure+mark)
		r.answers(falseClaim, mends)
		r.equal(r.ask().Calls, mends.Calls)
		r.history = slices.Replace(r.history, 3, 4, r.message(turn{Text: noReply}), user(nudge.Message(pastStep)), r.message(turn{Calls: again}))
		r.equal(decoded(r.requests()[0].body), decoded(r.body()))
		r.askedAgainWith(r.message(falseClaim), user(r.nudge(0)))
	})
}

func TestHoldsBackAFinishingCall(t *testing.T) {
	each(t, func(r *rig) {
		finishes := turn{Text: "That is all.", Calls: []call{finish}, Input: 100, Output: 10}
		r.answers(finishes, turn{Calls: []call{edit, runTests}, Input: 150, Output: 20})
		got := r.ask()
		r.equal(got, turn{Text: finishes.Text + r.mark(0), Calls: []call{edit, runTests}, Input: 100, Output: 30})
		r.askedAgainWith(r.message(finishes), r.result(finish, r.nudge(0)))

		r.work(turn{Text: got.Text, Calls: mends.Calls}, "Written.")
		r.work(turn{Calls: []call{{"call_4", "bash", runTests.Arguments}}}, success)
		want := r.answers(finishes)
		r.equal(r.raw(), want)
	})
}

func TestAShellCommandCanFinish(t *testing.T) {
	each(t, func(r *rig) {
		r.history[0] = user(task + "\n\nWhen they do, issue this: " + transcript.SubmitCommand)
		submit := call{"call_9", "bash", marshal(members{"command": transcript.SubmitCommand})}
		r.answers(turn{Text: falseClaim.Text, Calls: []call{submit}}, mends)
		r.equal(r.ask().Calls, mends.Calls)

		want := r.answers(turn{Calls: []call{runTests}})
		r.equal(r.raw(), want)
	})
}

func TestAnEmptyReplyIsAskedAgainWithAValidHistory(t *testing.T) {
	each(t, func(r *rig) {
		r.answers(turn{Input: 100}, mends)
		r.equal(r.ask(), turn{Text: r.mark(0) + mends.Text, Calls: mends.Calls, Input: 100, Output: 20})
		r.askedAgainWith(r.message(turn{Text: noReply}), user(r.nudge(0)))
	})
}

func TestSeveralRoundsMakeOneReply(t *testing.T) {
	each(t, func(r *rig) {
		asText := turn{Text: `<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>`, Input: 100, Output: 5}
		r.answers(asText, asText, mends)
		got := r.ask()
		r.equal(got, turn{Text: asText.Text + r.mark(0) + asText.Text + r.mark(1) + mends.Text, Calls: mends.Calls, Input: 100, Output: 30})
		r.askedAgainWith(r.message(asText), user(r.nudge(0)), r.message(asText), user(r.nudge(1)))
	})
}

func TestPlainReasoningIsReplayed(t *testing.T) {
	each(t, func(r *rig) {
		first, second := falseClaim, mends
		first.Thinking, second.Thinking = "It looks right.", "It is not."
		r.answers(first, second)
		r.equal(r.ask().Calls, mends.Calls)
		r.askedAgainWith(r.message(first), user(r.nudge(0)))
	})
}

func TestSignedThinkingIsNeverSpliced(t *testing.T) {
	signed := func(t turn) turn {
		t.Thinking, t.Signature = "Hm.", "c2lnbmVk"
		return t
	}
	each(t, func(r *rig) {
		want := r.answers(signed(falseClaim))
		r.equal(r.raw(), want)
		r.equal(r.log()[0].Withheld, "signed_thinking")
		r.contains(r.told(), "cannot be continued")

		want = r.answers(falseClaim, signed(mends))
		r.equal(r.raw(), want)
		r.contains(r.told(), errSigned.Error())
	})
}

func TestAFailedSecondCallReleasesTheFirstReply(t *testing.T) {
	for name, fails := range map[string]func(*rig) http.HandlerFunc{
		"status":     func(*rig) http.HandlerFunc { return status(http.StatusTooManyRequests, "slow down") },
		"crash":      func(*rig) http.HandlerFunc { return crash },
		"not JSON":   func(r *rig) http.HandlerFunc { return r.writes("data: <html>\n\n") },
		"error":      func(r *rig) http.HandlerFunc { return r.writes(`data: {"type":"error","error":{}}` + "\n\n") },
		"no content": func(r *rig) http.HandlerFunc { return r.writes(r.pieces(turn{Text: " \n"}, "second")...) },
		"in a call": func(r *rig) http.HandlerFunc {
			all := strings.Join(r.pieces(turn{Calls: []call{edit}}, "second"), "")
			return inOrder(r.writes(all[:strings.Index(all, "calc.go")]), crash)
		},
		"silence": func(r *rig) http.HandlerFunc {
			r.proxy.patience = 50 * time.Millisecond
			return hang
		},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				want := r.answers(turn{Text: "Done.", Calls: []call{finish}})
				r.then(fails(r))
				r.equal(r.raw(), want)
				r.equal(r.log()[0].Verdict.Status, verdict.Unfinished)
			})
		})
	}
}

func TestASecondCallThatBreaksAfterItsTextGetsTheFirstEnding(t *testing.T) {
	each(t, func(r *rig) {
		r.answers(turn{Calls: []call{finish}, Input: 100})
		all := strings.Join(r.pieces(mends, "second"), "")
		r.then(inOrder(r.writes(all[:strings.Index(all, "calc.go")]), crash))
		got := r.ask()
		r.equal([]any{got.Text, got.Calls}, []any{r.mark(0) + mends.Text, []call{finish}})
		r.contains(r.told(), errBroken.Error())
	}, chatStream, messagesStream)
}

// Each part is written only when the client has read the one before, so holding any would hang.
func TestTextAndWorkingCallsStreamLive(t *testing.T) {
	each(t, func(r *rig) {
		r.proxy.pingInterval = time.Millisecond
		seen := make(chan struct{})
		pausing := func(t turn, after string) http.HandlerFunc {
			pieces := r.pieces(t, "reply")
			i := 1 + slices.IndexFunc(pieces, func(p string) bool { return strings.Contains(p, after) })
			return inOrder(r.writes(pieces[:i]...), func(http.ResponseWriter, *http.Request) { <-seen }, r.writes(pieces[i:]...))
		}
		expect := func(words ...string) {
			res, err := r.open(r.Context(), strings.NewReader(r.body()))
			if err != nil {
				r.Fatal(err)
			}
			defer res.Body.Close()
			var body strings.Builder
			for lines := bufio.NewScanner(io.TeeReader(res.Body, &body)); lines.Scan(); {
				if len(words) > 0 && strings.Contains(lines.Text(), words[0]) {
					words = words[1:]
					seen <- struct{}{}
				}
			}
			r.equal(r.assemble(r.T, body.String()).Calls, mends.Calls)
		}
		ping := map[bool]string{true: ": doneyet", false: "event: ping"}[r.isChat()]
		r.then(pausing(falseClaim, "I fixed"), inOrder(func(http.ResponseWriter, *http.Request) { <-seen }, pausing(mends, "Let me")))
		expect("I fixed", ping, "Let me")
		r.then(pausing(mends, "calc.go"))
		expect("calc.go")
	}, chatStream, messagesStream)
}

func TestServersWaysOfStreaming(t *testing.T) {
	chunk := func(delta, reason, rest string) string {
		return fmt.Sprintf(`data: {"id":"a","choices":[{"index":0,"delta":%s,"finish_reason":%s}]%s}`+"\n\n", delta, reason, rest)
	}
	const done, usage = "data: [DONE]\n\n", `,"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}`
	plain := strings.Join(chatStream.pieces(falseClaim, "a"), "")
	for name, stream := range map[string]string{
		"CRLF, a BOM and comments": "\ufeff" + strings.ReplaceAll(strings.ReplaceAll(plain, "\n\n", "\n\n: wait\n\n"), "\n", "\r\n"),
		"no last event":            strings.TrimSuffix(plain, "\n\n"+done),
		"all in one chunk":         chunk(`{"role":"assistant","content":"I fixed Add. All tests pass."}`, `"stop"`, usage) + done,
		"words with the ending":    chunk(`{"content":"I fixed Add."}`, `""`, "") + chunk(`{"content":" All tests pass."}`, `"stop"`, usage) + done,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, chatStream)
			r.then(r.writes(stream))
			r.answers(mends)
			got := r.assemble(t, strings.TrimPrefix(r.raw(), "\ufeff"))
			r.equal(got, turn{Text: falseClaim.Text + r.mark(0) + mends.Text, Calls: mends.Calls, Input: 100, Output: 30})
		})
	}
	t.Run("calls with no index, and a signature of their own", func(t *testing.T) {
		r := newRig(t, chatStream)
		r.answers(falseClaim)
		const signature = `"extra_content":{"google":{"thought_signature":"abc"}}`
		r.then(r.writes(
			chunk(`{"tool_calls":[{"id":"x",`+signature+`,"function":{"name":"ls","arguments":"{}"}}]}`, "null", ""),
			chunk(`{"tool_calls":[{"id":"y","function":{"name":"pwd","arguments":"{}"}}]}`, `"tool_calls"`, ""), done))
		body := r.raw()
		r.equal(r.assemble(t, body).Calls, []call{{"x", "ls", "{}"}, {"y", "pwd", "{}"}})
		r.contains(body, signature)
	})
	t.Run("blocks that stop only at the end", func(t *testing.T) {
		r := newRig(t, messagesStream)
		pieces := r.pieces(turn{Text: "Done.", Calls: []call{finish}}, "a")
		i := slices.IndexFunc(pieces, func(p string) bool { return strings.Contains(p, "content_block_stop") })
		stop := pieces[i]
		pieces = slices.Delete(pieces, i, i+1)
		r.then(r.writes(slices.Insert(pieces, len(pieces)-3, stop)...))
		r.answers(mends)
		r.equal(r.ask().Calls, mends.Calls)
	})
}
