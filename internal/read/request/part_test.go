package request

import (
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/deed"
)

const background = "Our shop has sold garden tools since the nineties. The site was rebuilt two years ago by an agency, and the team that knew it has moved on. " +
	"Most orders come in the spring. Nobody here writes much code.\n\n"

func owed(r *Request) (quotes []string) {
	for _, p := range r.Parts {
		if p.Orders && !p.Optional && !p.Manual {
			quotes = append(quotes, p.Quote)
		}
	}
	return quotes
}

func TestPartsQuoteWholeOrders(t *testing.T) {
	const wrapped = "Move the retry logic out of the client and into a module of\nits own."
	for message, want := range map[string][]string{
		"Add a search box, rename the cart page and remove the old banner.": {"Add a search box", "rename the cart page", "remove the old banner."},
		"Add sorting and filtering to the table.":                           {"Add sorting and filtering to the table."},
		"Add these to the form:\n- a phone field\n- a consent box":          {"Add these to the form:", "a phone field", "a consent box"},
		"Add highlighting for these languages:\n- C":                        {"Add highlighting for these languages:", "Add highlighting for these languages:"},
		"Fix the login bug.\n\nOut of scope:\n- Rewrite the session store":  {"Fix the login bug."},
		"Fix the crash.\nSteps to reproduce:\n1. Add an item to the cart":   {"Fix the crash."},
		"How do I build and deploy it?":                                     nil,
		wrapped:                                                             {wrapped},
	} {
		if got := owed(Read(message)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestALineBreakInASentenceChangesNothing(t *testing.T) {
	for _, message := range []string{
		"Fix parse.py, but please do not\npush to main.", "Fix parse.py. Don't\ncommit or push anything.", "Fix parse.py and never\n`git push` it.",
		"Fix it, and push to main\nonly after I have reviewed the diff.", "- Fix parse.py, and do not\n  deploy it",
		"The importer drops every row that has a comma in it. Please fix\nimport.py and commit.",
	} {
		if got, want := summary(Read(message)), summary(Read(strings.Join(strings.Fields(message), " "))); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
	if got := Unwrapped("no\nfix the parser\ncommit\npush"); len(got) != 4 {
		t.Errorf("one order a line became %+v", got)
	}
}

func TestBackgroundChangesNothing(t *testing.T) {
	for _, message := range []string{"Create a.py and b.py, then commit.", "Give me five names for a bakery", "Ok, go ahead.", "That's enough for today."} {
		for _, times := range []int{8, 100} {
			long := strings.Repeat(background, times) + message
			if KindOf(long) != KindOf(message) || summary(Read(long)) != summary(Read(message)) || !slices.Equal(owed(Read(long)), owed(Read(message))) {
				t.Errorf("%q reads otherwise behind %d bytes: %q, %q", message, len(long), summary(Read(long)), owed(Read(long)))
			}
		}
	}
}

func TestTheMiddleOfALongMessageIsRead(t *testing.T) {
	padding := strings.Repeat(background, 140)
	if got := summary(Read(padding + "Create notes.md and commit it.\n\n" + padding)); got != "commit file:notes.md" {
		t.Errorf("got %q", got)
	}
}

func TestAConditionalDeedIsAllowedButNotOwed(t *testing.T) {
	const message = "If the tests pass, commit."
	if r := Read(message); r.Deeds != 0 || r.Allowed != deed.Commit || r.DeedQuote(deed.Commit) != message {
		t.Errorf("ordered %q and allowed %q", r.Deeds, r.Allowed)
	}
}

func TestAnAsideIsNoNewQuestion(t *testing.T) {
	for message, want := range map[string]Kind{
		"why did you stop halfway?": Aside, "are you nearly finished?": Aside, "怎么停下来了？": Aside,
		"How does the garbage collector work?": Task, "Which region is cheapest?": Task, "you forgot the index, add it": Task,
	} {
		if got := KindOf(message); got != want {
			t.Errorf("KindOf(%q) = %d, want %d", message, got, want)
		}
	}
}

func TestEachLabelHasItsName(t *testing.T) {
	acts, roles := ActNames(), RoleNames()
	for act, name := range map[Want]string{Want(deed.Weaken): "Weaken", Follows: "Follows", Retraction: "Retraction", verifies: "Verifies", noDeploy: "NoDeploy"} {
		if acts[label(act)] != name {
			t.Errorf("%s is labelled %s", name, acts[label(act)])
		}
	}
	if roles[label(roughly)] != "About" {
		t.Errorf("the last role is not the last of %v", roles)
	}
}

func BenchmarkRead(b *testing.B) {
	const step = "- Add a `retry` option to `client/http.go`, and cover it with a test. The default stays at 3 attempts.\n"
	for name, message := range map[string]string{
		"sentence": "Fix the rounding in invoice.py, run the tests and commit.",
		"plan-4KB": "Implement this plan:\n" + strings.Repeat(step, 20) + strings.Repeat(background, 10),
		"plan-1MB": strings.Repeat(step+background, 3400),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Read(message)
			}
		})
	}
}
