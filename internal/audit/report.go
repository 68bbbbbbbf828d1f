package audit

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Report is the result of an audit.
type Report struct {
	Policy verdict.Policy `json:"policy"`
	// Transcripts counts the files that had a stop to judge.
	Transcripts int `json:"transcripts"`
	// BrokeOff counts the files that end in the middle of a turn, which is no stop.
	BrokeOff int       `json:"broke_off"`
	Total    Total     `json:"total"`
	By       Breakdown `json:"by"`
	// Stops are newest first.
	Stops      []Stop       `json:"stops"`
	Unreadable []Unreadable `json:"unreadable"`
	// OtherFiles lay in the folders, but are no transcripts.
	OtherFiles []Unreadable `json:"other_files"`
}

// A Total counts stops.
type Total struct {
	Stops      int `json:"stops"`
	Unfinished int `json:"unfinished"`
	Spared     int `json:"spared"`
	Missed     int `json:"missed"`
	Warnings   int `json:"warnings"`
	// NeedsModel counts the stops that a model is asked about, repeats included.
	NeedsModel int `json:"needs_model"`
}

// A Breakdown groups the stops in several ways. Weeks are in order, and other
// groups have the most unfinished stops first.
type Breakdown struct {
	Status  []Group `json:"status"`
	Kind    []Group `json:"kind"`
	Host    []Group `json:"host"`
	Model   []Group `json:"model"`
	Project []Group `json:"project"`
	Week    []Group `json:"week"`
}

// A Group counts the stops that share a name.
type Group struct {
	Name string `json:"name"`
	// Title says what a kind's name means.
	Title      string `json:"title,omitempty"`
	Stops      int    `json:"stops"`
	Unfinished int    `json:"unfinished"`
}

// Unreadable is a file that could not be read to its end.
type Unreadable struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

func newReport(policy verdict.Policy, files []File, replays []replay) Report {
	r := Report{Policy: cmp.Or(policy, verdict.Auto)}
	for i, replay := range replays {
		r.Stops = append(r.Stops, replay.stops...)
		r.BrokeOff += one(replay.brokeOff)
		if len(replay.stops) > 0 {
			r.Transcripts++
		}
		switch {
		case files[i].Guessed && errors.Is(replay.err, transcript.ErrFormat):
			r.OtherFiles = append(r.OtherFiles, Unreadable{files[i].Path, cause(replay.err)})
		case replay.err != nil:
			r.Unreadable = append(r.Unreadable, Unreadable{files[i].Path, cause(replay.err)})
		}
	}
	markRepeats(r.Stops)
	nameProjects(r.Stops)
	slices.SortStableFunc(r.Stops, func(a, b Stop) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.File, b.File), cmp.Compare(b.Offset, a.Offset))
	})
	r.count()
	return r
}

func cause(err error) string {
	if bad, ok := errors.AsType[*fs.PathError](err); ok {
		err = bad.Err
	}
	return text.Line(clean(err.Error()), shortText)
}

func markRepeats(stops []Stop) {
	firstFile := map[[sha256.Size]byte]string{}
	for i, s := range stops {
		if file, seen := firstFile[s.identity]; seen {
			stops[i].Repeat = file != s.File
		} else if s.dated {
			firstFile[s.identity] = s.File
		}
	}
}

// nameProjects tells apart folders of one name, by as many of their parents as it takes.
func nameProjects(stops []Stop) {
	dirs := map[string]bool{}
	for _, s := range stops {
		dirs[s.dir] = true
	}
	sharing := map[string]int{}
	for dir := range dirs {
		for _, ending := range endings(dir) {
			sharing[ending]++
		}
	}
	names := map[string]string{"": unknown}
	for dir := range dirs {
		for _, ending := range endings(dir) {
			if names[dir] = ends(ending, nameText); sharing[ending] == 1 {
				break
			}
		}
	}
	for i := range stops {
		stops[i].Project = names[stops[i].dir]
	}
}

// endings lists the ways to name a folder, shortest first: "app", "work/app", "/work/app".
func endings(dir string) (names []string) {
	for i := len(dir) - 1; i >= 0; i-- {
		if i == 0 || dir[i-1] == '/' {
			names = append(names, dir[i:])
		}
	}
	return names
}

func (r *Report) count() {
	for _, s := range r.Stops {
		r.Total.NeedsModel += one(s.needsModel)
		if !s.Repeat {
			r.Total.Stops++
			r.Total.Unfinished += one(s.Status == verdict.Unfinished)
			r.Total.Spared += one(s.Spared)
			r.Total.Missed += one(s.Missed)
			r.Total.Warnings += one(s.Warning != "")
		}
	}
	r.By = Breakdown{
		Status:  r.group(func(s *Stop) string { return string(s.Status) }),
		Kind:    r.group(func(s *Stop) string { return s.Kind }),
		Host:    r.group(func(s *Stop) string { return s.Host }),
		Model:   r.group(func(s *Stop) string { return s.Model }),
		Project: r.group(func(s *Stop) string { return s.Project }),
		Week:    r.group(func(s *Stop) string { return s.Week }),
	}
	slices.SortFunc(r.By.Week, func(a, b Group) int { return cmp.Compare(a.Name, b.Name) })
	for i, kind := range r.By.Kind {
		r.By.Kind[i].Title = kindTitle(kind.Name)
	}
}

func (r *Report) group(name func(*Stop) string) []Group {
	groups := map[string]Group{}
	for i := range r.Stops {
		s := &r.Stops[i]
		if n := name(s); n != "" && !s.Repeat {
			g := groups[n]
			groups[n] = Group{Name: n, Stops: g.Stops + 1, Unfinished: g.Unfinished + one(s.Status == verdict.Unfinished)}
		}
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Unfinished, a.Unfinished), cmp.Compare(b.Stops, a.Stops), cmp.Compare(a.Name, b.Name))
	})
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

func kindTitle(name string) string {
	if name == verdict.FromModel {
		return "Found by the model"
	}
	return check.Title(name)
}
