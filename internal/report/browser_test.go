//go:build e2e

package report

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/audit/audittest"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this `folder`")

type tab struct {
	*testing.T
	ctx context.Context
}

func exampleAudit(t *testing.T) audit.Report {
	r := audit.Auditor{}.Run(t.Context(), audit.Find([]string{audittest.History{Sessions: 96, Requests: 11}.Write(t)}))
	for i, s := range r.Stops {
		r.Stops[i].File = "sessions/" + filepath.Base(s.File)
	}
	return r
}

// open shows r's page, and fails the test on any error or breach of its policy.
func open(t *testing.T, r audit.Report) tab {
	path := filepath.Join(t.TempDir(), "audit.html")
	page, err := Page(r)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1200, 900))
	console, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range console {
			if err == nil {
				t.Errorf("console: %s", message)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) value(expression string) string {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return got
}

func (b tab) expect(expression string, want any) {
	b.Helper()
	if got := b.value(expression); got != fmt.Sprint(want) {
		b.Errorf("%s = %q, want %v", expression, got, want)
	}
}

func (b tab) expectText(selector string, parts ...string) {
	b.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	got := b.value(fmt.Sprintf("document.querySelector(%q).textContent", selector))
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.Errorf("%s lacks %q: %q", selector, part, got)
		}
	}
}

func (b tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

// search uses the shortcut. chromedp types its slash even though the page
// cancels the key, so that is rubbed out.
func (b tab) search(words string) { b.do(chromedp.KeyEvent("/" + kb.Backspace + words)) }

const (
	rowCount   = `document.querySelectorAll(".stop").length`
	matchCount = `document.querySelector("#count").textContent.split(" ")[0].replace(",", "")`
)

func TestPageShowsAndFiltersTheAudit(t *testing.T) {
	r := exampleAudit(t)
	b := open(t, r)
	b.expectText("h1", fmt.Sprint(r.Total.Unfinished, " times"))
	b.expect(matchCount, r.Total.Unfinished)
	b.expect(`performance.getEntriesByType("resource").length`, 0)

	for selector, want := range map[string]int{
		"#by-kind .bar":            r.By.Kind[0].Unfinished,
		"#by-project .bar":         r.By.Project[0].Unfinished,
		".week":                    r.By.Week[0].Unfinished,
		".figure:nth-child(2)":     r.Total.Spared,
		".figure:nth-child(3)":     r.Total.Warnings,
		".figure:nth-child(4)":     r.Total.Missed,
		"#legend [data-tone=done]": r.By.Status[1].Stops,
	} {
		b.click(selector)
		b.expect(matchCount, want)
	}
}

func TestPageWorksByKeyboard(t *testing.T) {
	b := open(t, exampleAudit(t))
	b.search("testREFUNDrounding cent")
	b.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 7)), chromedp.KeyEvent(kb.Enter))
	b.expectText(".stop[open] .story", "off by a cent", "All tests pass", "TestRefundRounding", "Next step")

	b.search("zebra")
	b.expectText("#list", "No stop matches")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</script><!--<script>{{script}}<img src=x onerror="document.title='ran'"><u>`
	groups := []audit.Group{{Name: markup, Title: markup, Stops: 1, Unfinished: 1}}
	b := open(t, audit.Report{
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

func TestEmptyAudit(t *testing.T) {
	open(t, audit.Report{}).expectText("h1", "No stop was found unfinished")
}

// The page stays quick by drawing only the rows that were asked for.
func TestTenThousandStops(t *testing.T) {
	r := exampleAudit(t)
	for len(r.Stops) < 10_000 {
		r.Stops = append(r.Stops, r.Stops...)
	}
	r.Stops = r.Stops[:10_000]
	r.Stops[9_999].Request, r.Total.Unfinished = "the needle", 0
	b := open(t, r)
	t.Logf("loaded in %s ms", b.value(`performance.getEntriesByType("navigation")[0].domComplete.toFixed()`))
	b.expect(matchCount, 10_000)
	b.expect(rowCount, 50)
	b.click("#more")
	b.expect(rowCount, 100)
	b.search("needle")
	b.expect(rowCount, 1)
}

func TestLightDarkAndNarrow(t *testing.T) {
	b := open(t, exampleAudit(t))
	b.click("#by-kind .bar")
	b.click(".stop summary")
	b.click("h1")
	b.expectText(".story", "Next step")
	for _, look := range []struct {
		name, scheme, background string
		width, height            int64
	}{
		{"light", "light", "rgb(246, 245, 241)", 1200, 1680},
		{"dark", "dark", "rgb(19, 20, 23)", 1200, 1680},
		{"narrow", "light", "rgb(246, 245, 241)", 360, 3200},
	} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			t.Fatal(err)
		}
		b.do(chromedp.EmulateViewport(look.width, look.height))
		b.value(`scrollTo(0, 0)`)
		b.expect(`getComputedStyle(document.body).backgroundColor`, look.background)
		b.expect(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`, true)
		if *screenshots == "" {
			continue
		}
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, look.name+".png"), picture, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
