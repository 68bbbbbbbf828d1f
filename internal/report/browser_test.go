//go:build e2e

package report

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/audit/audittest"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this `folder`")

type browser interface {
	navigate(url string) error
	reload() error
	resize(width, height int) error
	clickAt(x, y int) error
	press(keys string) error
	evaluate(expression string) (string, error)
	screenshot() ([]byte, error)
}

// Each browser starts once, since that takes longer than all the tests.
func TestPage(t *testing.T) {
	example := audit.Auditor{}.Run(t.Context(), audit.Find([]string{audittest.History{Sessions: 96, Requests: 11}.Write(t)}))
	for i, s := range example.Stops {
		example.Stops[i].File = "sessions/" + filepath.Base(s.File)
	}
	for name, start := range map[string]func(*testing.T) browser{"chromium": startChromium, "firefox": startFirefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := start(t)
			for name, test := range map[string]func(tab, audit.Report){
				"filters": filtersTheAudit, "keyboard": worksByKeyboard, "reload": keepsAndClearsFilters, "periods": fitsTheWholePeriod,
				"markup": leavesMarkupAsText, "nothing": saysThatNothingWasAudited, "many": drawsFewOfManyStops, "looks": fitsEveryScreen,
			} {
				r := example
				r.Stops = slices.Clone(r.Stops)
				t.Run(name, func(t *testing.T) { test(tab{t, b}, r) })
			}
		})
	}
}

type tab struct {
	*testing.T
	browser
}

func (b tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b tab) open(r audit.Report) {
	b.Helper()
	file := filepath.Join(b.TempDir(), "audit.html")
	page, err := Page(r)
	b.must(err)
	b.must(os.WriteFile(file, page, 0o600))
	b.must(b.resize(1200, 900))
	b.must(b.navigate("file://" + filepath.ToSlash(file)))
}

func (b tab) value(expression string) string {
	b.Helper()
	got, err := b.evaluate("String(" + expression + ")")
	b.must(err)
	return got
}

// await gives the page's events time to run, and returns the expression's last value.
func (b tab) await(expression string, ok func(string) bool) (string, bool) {
	b.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if got := b.value(expression); ok(got) || time.Now().After(deadline) {
			return got, ok(got)
		}
	}
}

func (b tab) expect(expression string, want any) {
	b.Helper()
	if got, ok := b.await(expression, func(got string) bool { return got == fmt.Sprint(want) }); !ok {
		b.Errorf("%s = %q, want %v", expression, got, want)
	}
}

func (b tab) expectText(selector string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		shown := fmt.Sprintf("document.querySelector(%q)?.innerText", selector)
		if got, ok := b.await(shown, func(got string) bool { return strings.Contains(got, part) }); !ok {
			b.Errorf("%s lacks %q: %q", selector, part, got)
		}
	}
}

func (b tab) click(selector string) {
	b.Helper()
	var x, y int
	_, err := fmt.Sscan(b.value(fmt.Sprintf(`(node => {
		node.scrollIntoView({block: "center"});
		const box = node.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round).join(" ");
	})(document.querySelector(%q))`, selector)), &x, &y)
	b.must(err)
	b.must(b.clickAt(x, y))
}

// search uses the shortcut. chromedp types its slash even though the page
// cancels the key, so that is rubbed out.
func (b tab) search(words string) { b.must(b.press("/\b" + words)) }

const (
	rowCount   = `document.querySelectorAll(".stop").length`
	matchCount = `document.querySelector("#count").textContent.split(" ")[0].replace(",", "")`
	fitsWidth  = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`
)

func filtersTheAudit(b tab, r audit.Report) {
	b.open(r)
	b.expectText("h1", fmt.Sprint(r.Total.Unfinished, " times"))
	b.click("#caveat button")
	b.expect(`document.activeElement.id`, "words")
	b.expectText("#about", "wrongly flagged", "doneyet install")
	b.expect(`/NaN|undefined/.test(document.body.innerText)`, false)
	b.expect(matchCount, r.Total.Unfinished)
	b.expect(`performance.getEntriesByType("resource").length`, 0)

	for selector, want := range map[string]int{
		"#by-kind .bar":            r.By.Kind[0].Unfinished,
		"#by-project .bar":         r.By.Project[0].Unfinished,
		".period":                  r.By.Week[0].Unfinished,
		".figure:nth-child(2)":     r.Total.Spared,
		".figure:nth-child(3)":     r.Total.Warnings,
		".figure:nth-child(4)":     r.Total.Missed,
		"#legend [data-tone=done]": r.By.Status[1].Stops,
	} {
		b.click(selector)
		b.expect(matchCount, want)
	}
}

func worksByKeyboard(b tab, r audit.Report) {
	b.open(r)
	b.search("testREFUNDrounding cent")
	b.must(b.press(strings.Repeat("\t", 7)))
	b.expect(`document.activeElement.tagName`, "SUMMARY")
	b.must(b.press(" "))
	b.expectText(".stop[open] .story", "off by a cent", "All tests pass", "TestRefundRounding", "Next step")

	b.search("zebra")
	b.expectText("#list", "No stop matches")
}

func keepsAndClearsFilters(b tab, r audit.Report) {
	s := &r.Stops[0]
	s.Warning, s.TypedNext, s.Last = "A zebra & more.", "", true
	s.Request = strings.Repeat("Some background. ", 60) + "Now add the index."
	b.open(r)
	b.click(".figure:nth-child(3)")
	b.search("zebra &")
	b.must(b.reload())
	b.expect(`[...new FormData(document.forms[0]).values()].join("")`, "zebra &warnings")
	b.expect(matchCount, 1)
	b.expectText(".stop", "Now add the index.", "the transcript ends here")

	b.click("#clear")
	b.expect(matchCount, len(r.Stops))
	b.must(b.reload())
	b.expect(matchCount, len(r.Stops))
}

func fitsTheWholePeriod(b tab, r audit.Report) {
	for _, c := range []struct {
		oldest, unit string
		periods      int
	}{{"2026-11-30", "week", 6}, {"2026-03-02", "month", 11}, {"2024-12-02", "quarter", 10}, {"2020-06-01", "year", 8}} {
		r.Stops = nil
		for _, monday := range []string{"2027-01-04", c.oldest} {
			day, _ := time.ParseInLocation(time.DateOnly, monday, time.Local)
			r.Stops = append(r.Stops, audit.Stop{Status: verdict.Unfinished, Week: monday, Time: day})
		}
		b.open(r)
		b.must(b.resize(360, 640))
		b.expectText("#periods-title", "by "+c.unit)
		b.expectText("#by-period", c.oldest[:4], "2027")
		b.expect(`document.querySelectorAll(".period").length`, c.periods)
		b.expect(fitsWidth, true)
		b.click(".period")
		b.expect(matchCount, 1)
	}
}

func leavesMarkupAsText(b tab, _ audit.Report) {
	const markup = `</script><!--<script>{{script}}<img src=x onerror="document.title='ran'"><u>`
	groups := []audit.Group{{Name: markup, Title: markup, Stops: 1, Unfinished: 1}}
	b.open(audit.Report{
		Total: audit.Total{Stops: 1, Unfinished: 1},
		By:    audit.Breakdown{Kind: groups, Host: groups, Model: groups, Project: groups},
		Stops: []audit.Stop{{
			Status: verdict.Unfinished, File: markup, Kind: markup, Project: markup, Request: markup, LastMessage: "`" + markup + "`",
			Reason: markup, NextStep: markup, TypedNext: markup, Findings: []verdict.Finding{{Quote: markup, Detail: markup}},
		}},
		Unreadable: []audit.Unreadable{{File: markup, Error: markup}},
	})
	b.click(".stop summary")
	b.expectText(".story pre", markup)
	b.expect(`document.querySelectorAll("img, u").length`, 0)
	b.expect(`document.scripts.length`, 2)
	b.expect(`document.title`, "doneyet audit")
}

func saysThatNothingWasAudited(b tab, _ audit.Report) {
	b.open(audit.Report{BrokeOff: 2})
	b.expectText("header", "nothing to audit", "says nothing about your agents", "2 sessions broke off")
	b.expect(`document.querySelector("#stops").checkVisibility()`, false)
}

// The page stays quick by drawing only the rows that were asked for.
func drawsFewOfManyStops(b tab, r audit.Report) {
	r.Stops = slices.Repeat(r.Stops, 10_000/len(r.Stops)+1)[:10_000]
	slices.SortStableFunc(r.Stops, func(a, b audit.Stop) int { return b.Time.Compare(a.Time) })
	r.Stops[9_999].Request, r.Total.Unfinished = "the needle", 0
	b.open(r)
	b.expect(matchCount, 10_000)
	b.expect(rowCount, 50)
	b.click("#more")
	b.expect(rowCount, 100)
	b.search("needle")
	b.expect(rowCount, 1)
}

func fitsEveryScreen(b tab, r audit.Report) {
	b.open(r)
	b.click("#by-kind .bar")
	b.click(".stop summary")
	b.click("h1")
	b.expectText(".story", "Next step")
	look := func(name string, width, height int) {
		b.must(b.resize(width, height))
		b.value(`scrollTo(0, 0)`)
		b.expect(fitsWidth, true)
		if *screenshots != "" {
			picture, err := b.screenshot()
			b.must(err)
			b.must(os.WriteFile(filepath.Join(*screenshots, path.Base(path.Dir(b.Name()))+"-"+name+".png"), picture, 0o600))
		}
	}
	look("light", 1200, 1680)
	look("narrow", 360, 3200)
	b.expect(`[...document.querySelectorAll(".gist > :first-child, .bar .clip")].every(n => n.scrollWidth <= n.clientWidth)`, true)
	if c, ok := b.browser.(chromium); ok {
		b.must(c.prefer("dark"))
		look("dark", 1200, 1680)
		b.expect(`getComputedStyle(document.body).backgroundColor`, "rgb(19, 20, 23)")
	}
}
