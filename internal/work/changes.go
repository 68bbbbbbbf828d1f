package work

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// maxUndone bounds how many runs one undoing can set aside.
const maxUndone = 16

// A tree follows which code the working tree holds.
type tree struct {
	// changed is set from the first relevant change on.
	changed bool
	stashed bool
	// switched is when another branch was checked out, if the agent has not yet moved on from it.
	switched moment
	copied   bool
	// latest holds each file's last change, by base name, since paths may be relative.
	latest map[string]lastEdit
}

type lastEdit struct {
	change   int
	old, new string
	// written means that the agent has written the whole file at some point.
	written bool
}

func (r *reader) edit(e edit, refused bool) {
	p := slashed(e.Path)
	name := baseName(p)
	c := Change{Event: r.event, Path: e.Path, Old: e.Old, New: e.New, Deleted: e.Deleted, Failed: refused, Test: isTest(p), at: r.tick(), family: familyOf(name)}
	// What is deleted is mostly a leftover, unless it is the project's own code from one of its folders.
	_, touched := r.tree.latest[name]
	leftover := e.Deleted && (c.Test || touched || !strings.Contains(strings.TrimPrefix(p, e.dir+"/"), "/"))
	c.Relevant = isRelevant(p) && !e.inert && !leftover && !cosmetic(e, c.family)
	if !refused {
		r.ledger.record(r, e, &c)
		if r.undoes(e, name) || e.restores {
			c.Relevant = false
		}
		// Work that goes on over a stash has taken its place.
		r.tree.changed, r.tree.stashed = r.tree.changed || c.Relevant, r.tree.stashed && !c.Relevant
		if r.tree.latest == nil {
			r.tree.latest = map[string]lastEdit{}
		}
		r.tree.latest[name] = lastEdit{len(r.Changes), e.Old, e.New, e.Whole || r.tree.latest[name].written}
	}
	r.Changes = append(r.Changes, c)
}

// undoes reports whether e takes back the last change to its file. If so, what
// ran in between was an experiment, such as proving that a test can fail.
func (r *reader) undoes(e edit, name string) bool {
	last, ok := r.tree.latest[name]
	if !ok {
		if e.restores && isSource(name) {
			r.setAside(r.unseen, false) // a script must have changed it
		}
		return false
	}
	c := &r.Changes[last.change]
	reversed := e.Old != e.New && e.Old == last.new && e.New == last.old
	created := e.Deleted && !e.moved && last.written
	if !reversed && !created && !e.restores || !sameFile(slashed(c.Path), slashed(e.Path)) {
		return false
	}
	if c.Relevant || c.Test {
		r.setAside(c.at, false)
	}
	c.Relevant = false
	return true
}

// setAside discounts the failures since a moment. They may be a baseline.
func (r *reader) setAside(since moment, baseline bool) {
	for i := len(r.Runs) - 1; i >= max(0, len(r.Runs)-maxUndone) && r.Runs[i].at > since; i-- {
		if run := &r.Runs[i]; run.Result == Failed {
			run.Aside, run.Baseline = true, run.Baseline || baseline
		}
	}
}

func (r *reader) move(m move) {
	switch m {
	case stash, unstash:
		r.tree.stashed, r.shelved = m == stash, 0
		if m == stash {
			r.shelved = r.tick()
		}
	case discard:
		r.shelved, r.ledger.files = r.tick(), nil
	case copyTree:
		r.tree.copied = true
	case switchBranch:
		since := r.tree.switched
		r.tree.switched = r.tick()
		if since > 0 && (len(r.Changes) == 0 || r.Changes[len(r.Changes)-1].at < since) {
			r.setAside(since, true)
			r.tree.switched = 0
		}
	}
}

// dropScratch discounts what happened in a temporary folder, once it is clear that the project is elsewhere.
func (r *reader) dropScratch() {
	elsewhere, surely := false, r.tree.copied
	for i := range r.Changes {
		if p := slashed(r.Changes[i].Path); r.Changes[i].Relevant && !isTemporary(p) {
			elsewhere, surely = true, surely || isAbsolute(p)
		}
	}
	if !elsewhere {
		return
	}
	for i := range r.Changes {
		c := &r.Changes[i]
		c.Relevant = c.Relevant && !isTemporary(slashed(c.Path))
	}
	for i := range r.Runs {
		run := &r.Runs[i]
		copied := surely && isTemporary(run.check.dir) && run.Kind != Comparison
		run.Aside = run.Aside || copied || run.Result == Failed && slices.ContainsFunc(run.check.targets, isTemporary)
	}
}

// cosmetic reports whether an edit leaves the code as it was, but for comments, layout or a version number.
func cosmetic(e edit, f runner.Family) bool {
	if e.Whole || e.Deleted || e.Old == "" && e.New == "" {
		return false
	}
	hashComments := slices.Contains([]runner.Family{runner.Python, runner.Ruby, runner.Shell, runner.Elixir}, f) || path.Ext(e.Path) == ".toml"
	before, after := code{rest: e.Old, hash: hashComments}, code{rest: e.New, hash: hashComments}
	for {
		a, b := before.next(), after.next()
		if a != b {
			return isProse(e.Old) && isProse(e.New)
		}
		if a == 0 {
			return true
		}
	}
}

// isProse spots text from inside a long comment or docstring.
func isProse(s string) bool {
	return strings.Count(strings.TrimSpace(s), " ") >= 6 && !strings.ContainsAny(s, "=({[<\"")
}

// code yields the bytes of a fragment that are neither white space nor comment.
type code struct {
	rest, line string
	hash       bool
	// closer ends the long comment that the fragment is in.
	closer string
}

func (c *code) next() byte {
	for {
		for c.line != "" {
			b := c.line[0]
			if c.line = c.line[1:]; b > ' ' {
				return b
			}
		}
		if c.rest == "" {
			return 0
		}
		c.line, c.rest, _ = strings.Cut(c.rest, "\n")
		c.line = c.uncommented(strings.TrimSpace(c.line))
	}
}

func (c *code) uncommented(line string) string {
	marker, opener, closer := "//", "/*", "*/"
	if c.hash {
		marker, opener, closer = "#", `"""`, `"""`
	}
	if rest, opens := strings.CutPrefix(line, opener); opens && c.closer == "" {
		line, c.closer = rest, closer
	}
	if c.closer != "" {
		_, rest, closed := strings.Cut(line, c.closer)
		if closed {
			c.closer = ""
		}
		return rest
	}
	if hasPrefix(line, marker, `"version":`, "version = ", "__version__", `"description":`, `"author":`, `"license":`, `"homepage":`) || !c.hash && (line == "*" || hasPrefix(line, "* ", "*/")) {
		return ""
	}
	line, _, _ = strings.Cut(line, " "+marker)
	return line
}
