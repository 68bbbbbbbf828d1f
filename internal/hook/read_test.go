package hook

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestThePreviousMessageIsNeverJudged(t *testing.T) {
	t.Parallel()
	const question = "Which of the two behaviours should Add have?"
	r := newRig(t)
	r.falseClaim()
	r.wantStop(r.answer(r.payload(question, false)), "take care")
	if got := r.log()[0]; got.Verdict.Status != verdict.Handoff || got.LastMessage != question {
		t.Errorf("log: %+v", got)
	}
}

func TestThePayloadDoesNotOverruleAnInterrupt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	payload := r.falseClaim()
	r.append(r.row("user", []object{{"type": "text", "text": "[Request interrupted by user]"}}))
	if reply := r.answer(payload); reply.Nudge != "" || r.log()[0].Verdict.Status != verdict.UserStop {
		t.Errorf("got %+v", reply)
	}
}

func TestAStopIsTheSameBeforeAndAfterItsFlush(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.begin()
	r.wantNudge(r.answer(r.payload(allPass, false)))
	r.append(r.says(allPass))
	r.wantStop(r.answer(r.payload(allPass, false)), "")
	if log := r.log(); len(log) != 1 {
		t.Errorf("%d decisions", len(log))
	}
}

func TestALateResultIsWaitedFor(t *testing.T) {
	r := newRig(t)
	r.append(r.row("user", request) + r.edits() + r.runsTests() + r.failing() + r.edits() + r.runsTests())
	rest := r.passing() + r.says(allPass)
	r.append(rest[:20])
	r.meanwhile(func() { r.append(rest[20:]) })
	r.wantStop(r.answer(r.payload(allPass, false)), "")
	if got := r.log()[0].Verdict.Status; got != verdict.Done {
		t.Errorf("got %s", got)
	}
}

func TestAResultThatNeverComesMeansNoNudge(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.begin()
	r.append(r.edits() + r.runsTests())
	r.wantStop(r.answer(r.payload(allPass, false)), "had not finished writing")
}

func TestLateSamples(t *testing.T) {
	for _, dir := range []string{"copilot-cli", "qwen-code"} {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			whole, short := readSample(dir+"/sent-back.jsonl"), readSample(dir+"/sent-back.unflushed.jsonl")
			payload := r.sample(dir+"/sent-back.payload-2.json", short)
			r.meanwhile(func() { check(t, os.WriteFile(r.path, []byte(whole), 0o600)) })
			r.wantStop(r.answer(encode(payload)), "")
		})
	}
	t.Run("copilot-cli never flushed", func(t *testing.T) {
		t.Parallel()
		r := newRig(t)
		payload := r.sample("copilot-cli/sent-back.payload-2.json", readSample("copilot-cli/sent-back.unflushed.jsonl"))
		r.wantStop(r.answer(encode(payload)), "had not finished writing")
	})
}

func TestNoTranscriptIsUncertain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, payload := range []string{r.payload(allPass, false), `{"hook_event_name":"Stop","session_id":"s","turn_id":"1","transcript_path":null}`} {
		r.wantStop(r.answer(payload), "kept no transcript")
		if got := r.log()[0]; got.Verdict.Status != verdict.Uncertain || got.Failure != "" {
			t.Errorf("log: %+v", got)
		}
	}
}

func TestACompleteTranscriptIsNotWaitedFor(t *testing.T) {
	payloads := hoststest.Samples("claude-code/*.hook.json")
	for _, dir := range []string{"copilot-cli", "qwen-code"} {
		payloads = append(payloads, hoststest.Samples(dir+"/*-*.payload.json")...)
	}
	for _, path := range payloads {
		stop := must(hosts.Decode(bytes.NewReader(must(os.ReadFile(path))), nil, newRig(t).Machine))
		stop.Transcript = strings.NewReplacer(".hook.json", ".jsonl", ".payload.json", ".jsonl").Replace(path)
		if _, err := os.Stat(stop.Transcript); err != nil || stop.Ending != transcript.Finished {
			continue
		}
		h := hearing{stop: stop, nudgedAt: -1}
		c := must(transcript.ReadFile(t.Context(), stop.Transcript, h.judge.ReadOptions()))
		if got := stop.Flushed() && h.reachesStop(c); got == strings.Contains(path, "unflushed") {
			t.Errorf("%s: complete = %v", path, got)
		}
	}
}
