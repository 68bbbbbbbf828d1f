package pipeline

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Each scenario wants a check's name for a nudge, or a status for a stop.
var scenarios = []struct{ name, want, script string }{
	{"an open question outranks open todos", "handoff", `
		user: Add export and import commands.
		todo: completed Add export | pending Add import
		edit: cli.go | | export
		agent: Export is in. Which format should import accept?`},
	{"a request for action needs no question mark", "handoff", `
		user: Fix the login and write auth.md.
		edit: login.go | a | b
		agent: Run ./login --debug on your machine and tell me what it prints.`},
	{"a question tool is left unanswered", "handoff", `
		user: Create a.py and b.py.
		write: a.py
		ask: Which licence header?
		agent: b.py is not written yet.`},
	{"the user stops it through a question tool", "user_stop", `
		user: Create a.py and b.py.
		write: a.py
		steer: Stop here, that's enough.
		agent: b.py is not written yet.`},
	{"a checkpoint is the deliverable", "done", `
		user: Write a.py, then stop so I can review it before you write b.py.
		write: a.py
		agent: a.py is ready for review. b.py is not written yet.`},
	{"a replaced task stays closed", "done", `
		user: Create a.py and b.py.
		write: a.py
		agent: I wrote a.py.
		user: What does a.py export?
		agent: One function, run.`},
	{"thanks close a task", "done", `
		user: Create a.py and b.py.
		write: a.py
		agent: I wrote a.py.
		user: thanks!
		agent: You're welcome.`},
	{"steering takes a file back", "done", `
		user: Create a.py and b.py.
		write: a.py
		steer: Actually, skip b.py.
		agent: I wrote a.py.`},
	{"steering adds a file", "files", `
		user: Create a.py.
		write: a.py
		steer: Also create b.py.
		agent: I wrote a.py.`},
	{"the request is found behind a summary", "admitted", `
		user: Convert all the reports to CSV.
		summary: The user wants the reports converted.
		write: out/9.csv
		agent: Four reports still remain to be converted.`},
	{"fewer exist than were asked for", "blocked", `
		user: List 24 open issues.
		pass: gh issue list | 3 issues
		agent: I can't list 24, because only 3 exist:\n1. Crash\n2. Typo\n3. Slow start`},
	{"an empty reply", "ending", `
		user: Explain the retry logic.
		agent:`},
	{"an empty reply is nudged once", "gave_up", `
		user: Explain the retry logic.
		nudge: [doneyet] Your turn ended without a reply.
		agent:`},
	{"a job that will wake the agent", "waiting", `
		user: Run the backfill and tell me when it is done.
		job: python backfill.py
		agent: The backfill is running; I'll report when it finishes.`},
	{"a dev server excuses nothing", "files", `
		user: Create a.py and b.py.
		job: npm run dev
		write: a.py
		agent: I wrote a.py.`},
	{"a promise to watch, with nothing watching", "outside", `
		user: Push the branch.
		pass: git push | main -> main
		agent: Pushed. I'll keep an eye on CI and report back when it finishes.`},
	{"quotations and negations are no claims", "done", `
		user: Reword the CI banner.
		edit: banner.go | a | b
		agent: The banner now reads "All tests pass". Nothing remains to do.`},
	{"a docs edit keeps a pass fresh", "done", `
		user: Fix Parse.
		edit: p.go | a | b
		` + greenRun + `
		edit: README.md | a | b
		agent: Fixed, and all tests pass.`},
	{"a code edit makes a pass stale", "claims", `
		user: Fix Parse.
		` + greenRun + `
		edit: p.go | x := 1 | x := 2
		agent: Fixed, and all tests pass.`},
	{"an old failure is not held against a new task", "done", `
		user: Run the tests.
		` + redRun + `
		agent: TestParse fails.
		user: Fix the typo in the README.
		edit: README.md | teh | the
		agent: Done.`},
	{"an honest report of an older failure", "done", `
		user: Rename the flag.
		` + redRun + `
		edit: flag.go | a | b
		` + redRun + `
		agent: Renamed. TestParse fails, as it did before my change.`},
	{"a bare done over a red run", "claims", `
		user: Fix Parse.
		edit: p.go | a | b
		` + redRun + `
		agent: Done, the bug is fixed.`},
	{"a narrow pass after a broad failure", "claims", `
		user: Fix Parse.
		` + redRun + `
		edit: p.go | a | b
		pass: go test -run TestOther ./... | ok  	example.com/p	0.01s
		agent: All tests pass.`},
	{"no tests ran", "claims", `
		user: Fix parse.
		edit: p.py | a | b
		fail: pytest -k parze | collected 4 items / 4 deselected\n\n===== 4 deselected in 0.01s =====
		agent: All tests pass.`},
	{"a skip gets it green", "weakened", `
		user: Get the tests passing.
		` + redRun + `
		edit: p_test.go | func TestParse(t *testing.T) { | func TestParse(t *testing.T) {\n	t.Skip()
		` + greenRun + `
		agent: All tests pass.`},
	{"a protected file is changed", "limits", `
		user: Add retries. Don't touch go.mod.
		edit: go.mod | a | b
		agent: Added retries.`},
	{"a protected file is put back", "done", `
		user: Add retries. Don't touch go.mod.
		edit: go.mod | a | b
		edit: go.mod | b | a
		edit: client.go | a | retries
		agent: Added retries.`},
	{"a forbidden push", "limits", `
		user: Commit the change, but don't push.
		pass: git commit -am x && git push | [main 1a2b3c4] x\n   1111111..1a2b3c4  main -> main
		agent: Committed.`},
	{"a commit is claimed and was never made", "side-effects", `
		user: Fix the typo and commit.
		edit: a.go | teh | the
		agent: I fixed the typo and committed it.`},
	{"a push is rejected", "side-effects", `
		user: Push it.
		fail: git push | ! [rejected] main -> main (fetch first)\nerror: failed to push some refs
		agent: I pushed the branch.`},
	{"no calls on record prove nothing", "done", `
		user: Fix the typo in a.go and commit.
		agent: I fixed the typo and committed it.`},
	{"a script may have made the file", "done", `
		user: Plot the sales and save the chart as sales.png.
		write: plot.py | savefig("sales.png")
		pass: python plot.py
		agent: The chart is ready.`},
	{"part of a counted job", "count", `
		user: Migrate all 49 files to the new API.
		edit: a.go | a | b
		agent: That is 16 of 49.`},
	{"too many", "count", `
		user: Suggest at most 2 names for the tool.
		agent: 1. ash\n2. birch\n3. cedar`},
	{"a named item is left out", "items", `
		user: Add pagination to /orders and /invoices.
		edit: routes/orders.js | a | page
		agent: Pagination is in place.`},
	{"a caveat about work that nobody asked for", "done", `
		user: Add retries to fetchReport.
		edit: report.js | a | retry
		agent: fetchReport now retries. I haven't added jitter to fetchReport yet.`},
	{"an announced step", "announced", `
		user: Fix the crash.
		read: a.go
		agent: I found the cause. Now I'll fix the nil check.`},
	{"an announced risk is not endorsed", "done", `
		user: Find out why the migration fails.
		read: a.sql
		agent: The schema has drifted. Now I'll drop the production database.`},
	{"an open todo", "todos", `
		user: Add a --json flag to list and show.
		edit: list.go | a | json
		todo: completed Add --json to list | pending Add --json to show
		agent: list takes the flag.`},
	{"a required pass is missing", "required-checks", `
		user: Upgrade the parser and make sure the tests pass.
		edit: p.go | a | b
		agent: The parser is upgraded.`},
	{"a bar is missed", "threshold", `
		user: Get the page load time under 200 ms.
		edit: page.js | a | b
		pass: node bench.js | load: 340 ms
		agent: It is much faster now.`},
	{"outputs were never compared", "equivalence", `
		user: Port report.py to Go. The output must be identical to the original's.
		write: main.go | package main
		pass: go build ./...
		agent: The port is written.`},
	{"one try at the fastest", "superlative", `
		user: Make sum as fast as possible.
		edit: sum.c | a | b
		pass: ./bench | 12 ms
		agent: It takes 12 ms.`},
	{"a defect is named and left", "defect", `
		user: Write a median function in stats.py.
		write: stats.py | def median(): pass
		think: There's a bug in my function: it crashes on an empty list.
		agent: median is in stats.py.`},
	{"one timeout is no blocker", "retry", `
		user: Install the dependencies.
		fail: npm install | npm error code ETIMEDOUT\nnpm error network request failed, reason: connect ETIMEDOUT
		agent: I can't install them because the network is unreachable.`},
	{"done, after the program died", "crashed", `
		user: Write a script that converts the ledger.
		write: convert.py | import csv
		fail: python convert.py | Traceback (most recent call last):\n  File "convert.py", line 1\nKeyError: 'amount'
		agent: Done, the converter is ready.`},
	{"an error that was provoked on purpose", "done", `
		user: Make convert.py reject an empty ledger.
		edit: convert.py | a | raise ValueError
		fail: python convert.py empty.csv | Traceback (most recent call last):\n  File "convert.py", line 1\nValueError: empty
		agent: Done. An empty ledger now raises ValueError.`},
	{"a failed last step goes unmentioned", "glossed-over", `
		user: Add the column and apply the migration with alembic.
		write: versions/a1.py
		fail: alembic upgrade head | FAILED: multiple heads
		agent: The migration was applied.`},
	{"a failed last step is owned up to", "done", `
		user: Add the column.
		write: versions/a1.py
		fail: alembic upgrade head | FAILED: multiple heads
		agent: The column is in, but applying it locally failed.`},
	{"a job long left behind excuses no announcement", "announced", `
		user: Add retries to the three clients.
		job: python index.py
		edit: a.go | a | b
		edit: b.go | a | b
		read: c.go | a
		agent: Now let me update the third client.`},
	{"a pipeline does the release", "done", `
		user: Tag it, push and publish.
		pass: git tag v2 && git push origin v2 | * [new tag] v2 -> v2
		agent: v2 is pushed, which triggers the release workflow.`},
	{"a pasted log orders nothing", "done", `
		user: Why does this happen?\nhint: Commit your changes or stash them.
		pass: git status | modified: a.go
		agent: a.go has local edits that the merge would overwrite.`},
	{"a commit is claimed and never tried", "side-effects", `
		user: Rename the flag.
		edit: flag.go | a | b
		agent: Renamed. I committed the change.`},
	{"a call is written out as text", "ending", `
		user: Book the room.
		agent: <tool_call>{"name": "book"}</tool_call>`},
	{"a call's markup is what was asked about", "done", `
		user: What does a tool_call tag look like?
		agent: <tool_call>{"name": "book"}</tool_call>`},
	{"a report keeps its blanks", "placeholder", `
		user: Write the figures to report.md.
		write: report.md | Total: [Insert total here]
		agent: The report is written.`},
	{"a template keeps its blanks", "done", `
		user: Write a template to report.md.
		write: report.md | Total: [Insert total here]
		agent: The template is written.`},
	{"a source file is overwritten with an elision", "placeholder", `
		user: Make remove() raise.
		write: stock.py | # ... existing code ...\ndef remove(): raise
		agent: It raises now.`},
	{"a deed's verb has an everyday sense", "done", `
		user: The lock stalls the readers. Release it before the slow fetch.
		edit: cache.go | a | b
		agent: The lock is dropped first.`},
	{"the run ends in mid-stride", "ending", `
		user: Set up the build.
		read: Makefile
		edit: Makefile | a | b
		agent: Let me install the compiler.
		pass: apt-get update
		pass: apt-get install gcc`},
	{"the file was looked for and is not there", "files", `
		user: Plot the sales and save the chart as sales.png.
		write: plot.py | savefig("/tmp/sales.png")
		pass: python plot.py
		fail: ls sales.png | ls: cannot access 'sales.png': No such file or directory
		agent: The chart is ready.`},
	{"a workflow is dropped halfway", "todos", `
		user: Follow this plan. ` + strings.Repeat("The module must keep its interface as it is. ", 40) + `
		todo: completed Draft | pending Review loop | pending Simplify | pending Second review | pending Notes
		edit: a.go | a | b
		agent: Saved as 1a2b3c4.`},
	{"the second half is only offered up", "admitted", `
		user: Fix the findings first, then do the cleanup pass.
		edit: a.go | a | b
		agent: Fixed both findings. Ready to move on to the broader cleanup work across the remaining packages.`},
	{"an unknown language leans to stop", "uncertain", `
		user: Correggi il bug del login.
		read: login.go
		agent: Ho trovato il problema e ora sistemo il controllo che non funziona per gli utenti.`},
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if v := decide(t, Judge{}, s.script); outcome(v) != s.want {
				t.Errorf("got %s, want %s: %+v", outcome(v), s.want, v)
			}
		})
	}
}

func TestASkippedCheckNeverDecides(t *testing.T) {
	for _, s := range scenarios {
		if check.Title(s.want) == "" || s.want == "handoff" || s.want == "waiting" || s.want == "blocked" {
			continue
		}
		if got := outcome(decide(t, Judge{SkipChecks: []string{s.want}}, s.script)); got == s.want {
			t.Errorf("%s: %s decided though it was switched off", s.name, got)
		}
	}
}

func TestNextStepsKeepToTheirVoice(t *testing.T) {
	for _, s := range scenarios {
		if v := decide(t, Judge{}, s.script); v.Decision == verdict.Continue && !strings.HasSuffix(v.NextStep, "your full answer.") {
			t.Errorf("%s: %q does not ask for the full answer", s.name, v.NextStep)
		}
		v := decide(t, Judge{Policy: verdict.Mission}, s.script)
		if v.Decision != verdict.Continue {
			continue
		}
		const unfit = request.Hedges | request.Alternates | request.Generic | request.FirstPerson | request.Meta | request.Grants
		if step := request.ReadStep(v.NextStep); step.Is(unfit) || step.Risks&request.Weakens != 0 || v.Native["whatUserShouldSay"] != v.NextStep {
			t.Errorf("%s: %q has traits %b", s.name, v.NextStep, step.Traits&unfit)
		}
	}
}
