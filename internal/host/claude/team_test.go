package claude_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func message(from, text string) string {
	return `<teammate-message teammate_id="` + from + `" color="blue">` + "\n" + text + "\n</teammate-message>\n\n"
}

func TestWakeUpsExpire(t *testing.T) {
	const idle = `{"type":"idle_notification"}`
	called := func(name, input, output, extra string) string {
		return hoststest.Lines(use("c", "", name, input), result("r", "c", output, false, `"toolUseResult":`+extra))
	}
	told := func(text string) string { return hoststest.Lines(row("user", "t", "", hoststest.Quoted(text))) }
	spawn := called("Agent", `{"description":"Build"}`, "Spawned.\nagent_id: dev@team", `{"status":"teammate_spawned","name":"dev"}`)
	timer := called("ScheduleWakeup", `{"delaySeconds":60}`, "Scheduled.", `{}`)
	monitor := called("Monitor", `{"command":"watch"}`, "Monitor started", `{"taskId":"m","timeoutMs":1}`)
	event := func(text string) string {
		return told("<task-notification><task-id>m</task-id><event>" + text + "</event></task-notification>")
	}
	for name, tt := range map[string]struct {
		rows string
		want int
	}{
		"at work":               {spawn + told(message("dev", "Half way.")), 1},
		"another is idle":       {spawn + told(message("dev", "Half way.")+message("qa", idle)), 1},
		"idle":                  {spawn + told(message("qa", "Hello.")+message("dev", idle)), 0},
		"idle, under a heading": {spawn + told("Another Claude session sent a message:\n"+message("dev", idle)), 0},
		"given more work":       {spawn + told(message("dev", idle)) + called("SendMessage", `{"to":"dev","message":"Test it."}`, "Sent.", `{}`), 1},
		"shut down":             {spawn + told(message("system", `{"type":"teammate_terminated","message":"dev has shut down."}`)), 0},
		"killed":                {spawn + called("TaskStop", `{"task_id":"dev@team"}`, "Stopped.", `{}`), 0},
		"gone":                  {spawn + hoststest.Lines(use("c", "", "TaskStop", `{"task_id":"dev"}`), result("r", "c", "No task found", true)), 0},
		"the team is deleted":   {spawn + monitor + called("TeamDelete", `{}`, "Cleaned up.", `{}`), 1},
		"a report to the lead":  {called("SendMessage", `{"to":"team-lead","message":"Done."}`, "Sent.", `{}`), 0},
		"a timer set twice":     {timer + timer, 1},
		"a timer that fired":    {timer + `{"type":"system","subtype":"scheduled_task_fire"}`, 0},
		"a timer that is off":   {timer + called("ScheduleWakeup", `{"stop":true}`, "Stopped.", `{}`), 0},
		"a monitor's event":     {monitor + event("lint: pass"), 1},
		"a monitor's timeout":   {monitor + event("[Monitor timed out]"), 0},
	} {
		if got := hoststest.Parse(t, told("Build it.")+tt.rows).WakeUps; len(got) != tt.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnAssignmentIsTheRequest(t *testing.T) {
	const member = `"agentName":"dev"`
	for _, tt := range []struct {
		text, mark string
		want       []string
	}{
		{message("team-lead", "Write a.go."), member, []string{"Write a.go."}},
		{message("team-lead", "Write a.go."), `"isSidechain":true`, []string{"Write a.go."}},
		{message("team-lead", `{"type":"task_assignment","subject":"Parser","description":"Write a.go."}`), member, []string{"Parser\n\nWrite a.go."}},
		{message("team-lead", `{"type":"shutdown_request"}`), member, nil},
		{message("qa", "Write a.go."), member, nil},
		{message("team-lead", "Write a.go."), `"teamName":"the lead's own session"`, nil},
	} {
		c := hoststest.Parse(t, row("user", "u", "", hoststest.Quoted(tt.text), tt.mark))
		hoststest.Equal(t, hoststest.Texts(c, transcript.User), tt.want)
	}
}
