package transcript_test

import (
	"slices"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestTheProxysMarkIsANudge(t *testing.T) {
	const mark = transcript.SentBack + "Run the tests."
	got := parse(t, list(message("user", "Fix it."), message("assistant", "Done.\n\n"+mark+"\n\nIt said "+mark)))
	if said := texts(got, transcript.Agent); !slices.Equal(said, []string{"Done.", "It said " + mark}) || !slices.Equal(texts(got, transcript.Nudge), []string{mark}) {
		t.Errorf("read %s, and the agent said %q", outline(got, true), said)
	}
}

func TestPlanModeAsTheModelIsToldOfIt(t *testing.T) {
	reminder := func(text string) string {
		return message("user", "Fix it.\n<system-reminder>\n"+text+"\n</system-reminder>")
	}
	for messages, want := range map[string]bool{
		list(message("system", "You write code.\n\nYou are in Plan mode. Explore."), message("user", "Fix it.")):              true,
		list(message("system", "You write code.\nAsk whether you are in plan mode."), message("user", "Fix it.")):             false,
		list(reminder("# Mode\nCRITICAL: Plan mode ACTIVE")):                                                                  true,
		list(reminder("Plan mode is active."), reminder("Your mode has changed from plan to build.")):                         false,
		list(message("user", `<user_input mode="plan">Fix it.</user_input>`)):                                                 true,
		list(message("user", "Fix it."), exchange("read", "{}", "<system-reminder>\nPlan mode is active.</system-reminder>")): false,
	} {
		if got := parse(t, messages).PlanMode; got != want {
			t.Errorf("plan mode is %t in %s", got, messages)
		}
	}
}

func TestABatchOfResultsEndsAsItsLast(t *testing.T) {
	const batch = `[{"query":"ls","result":"a.go","success":true},{"query":"make","result":"","error":"No rule","success":false}]`
	got := parse(t, list(message("user", "Build it."), exchange("run_commands", `{"commands":["ls","make"]}`, batch)))
	if call := got.Events[1].Call; call.Outcome != transcript.Failed || call.Output != "a.go\nNo rule" {
		t.Errorf("read %+v", call)
	}
}
