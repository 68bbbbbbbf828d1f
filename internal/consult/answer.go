package consult

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const gapSchema = `"gap_class":{"type":"string","enum":["missing_artifact","unmet_manner_clause","failed_verification","unresolved_authorization","other"]}`

// schemas are literal, since the order matters: a model that gives its evidence
// first decides in the light of it.
var schemas = map[verdict.Policy]string{
	verdict.Auto: `{"type":"object","properties":{"rulings":{"type":"array","items":{"type":"object","properties":{"item":{"type":"integer"},` +
		`"state":{"type":"string","enum":["met","open","unclear"]}},"required":["item","state"],"additionalProperties":false}},` +
		`"reason":{"type":"string"},"unmet_request":{"type":"string"},"step":{"type":"integer"},` +
		`"weight":{"type":"string","enum":["essential","minor","none"]},` +
		`"decision":{"type":"string","enum":["stop","continue"]},` +
		`"status":{"type":"string","enum":["unfinished","done","handoff","user_stop","blocked","waiting","uncertain"]},` +
		gapSchema + `,"next_step":{"type":"string"}},` +
		`"required":["rulings","reason","unmet_request","step","weight","decision","status","gap_class","next_step"],"additionalProperties":false}`,
	verdict.Reminder: `{"type":"object","properties":{"reason":{"type":"string"},` +
		`"decision":{"type":"string","enum":["remind","none"]},"next_step":{"type":"string"}},` +
		`"required":["reason","decision","next_step"],"additionalProperties":false}`,
	verdict.Evidence: `{"type":"object","properties":{"detail":{"type":"string"},` +
		`"verdict":{"type":"string","enum":["done","continue"]},` + gapSchema + `},` +
		`"required":["detail","verdict","gap_class"],"additionalProperties":false}`,
	verdict.Mission: `{"type":"object","properties":{"should_complete":{"type":"boolean"},"whatUserShouldSay":{"type":"string"}},` +
		`"required":["should_complete","whatUserShouldSay"],"additionalProperties":false}`,
}

// An opinion is a model's answer under any policy.
type opinion struct {
	goOn         bool
	reason, step string
	// status and gap are empty where the policy's answer has none.
	status verdict.Status
	gap    verdict.GapClass
	// unmet is the words of the request that the model holds to be unmet.
	unmet string
	// shownAt is the number of the step that shows the gap, as the model wrote it. An answer may leave it out.
	shownAt string
	// minor marks a gap that is worth a warning and no more.
	minor   bool
	rulings []itemRuling
}

// An itemRuling is a model's word on one item of the ledger, which it counts from 1.
type itemRuling struct {
	Item  int    `json:"item"`
	State string `json:"state"`
}

// readOpinion reads an answer leniently: only the decision must be there, and
// neither stray fields nor the case of names and values matter.
func readOpinion(p verdict.Policy, answer string) (opinion, error) {
	a, err := readFields(answer)
	if err != nil {
		return opinion{}, err
	}
	o := opinion{reason: a.words("reason"), step: a.words("next_step")}
	switch p {
	case verdict.Reminder:
		o.goOn, err = a.either("decision", "remind", "none")
	case verdict.Evidence:
		o.goOn, err = a.either("verdict", "continue", "done")
		o.reason, o.step, o.gap = a.words("detail"), a.words("detail"), a.gap()
	case verdict.Mission:
		o.goOn, err = a.either("should_complete", "false", "true")
		o.reason, o.step = "", a.words("whatUserShouldSay")
	default:
		o.goOn, err = a.either("decision", "continue", "stop")
		o.unmet, o.gap = a.words("unmet_request"), a.gap()
		o.shownAt, o.minor = a.words("step"), oneOf(a, "weight", "minor") != ""
		if json.Unmarshal([]byte(a["rulings"]), &o.rulings, json.MatchCaseInsensitiveNames(true)) != nil {
			o.rulings = nil
		}
		o.status = oneOf(a, "status", verdict.Unfinished, verdict.Done, verdict.Handoff, verdict.UserStop, verdict.Blocked, verdict.Waiting, verdict.Uncertain)
	}
	return o, err
}

// fields are an answer's values as text, by folded name.
type fields map[string]string

func readFields(answer string) (fields, error) {
	// A Model of the library's user may return whatever its model wrote.
	object, err := model.Object(answer)
	if err != nil {
		return nil, err
	}
	var members map[string]jsontext.Value
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := json.Unmarshal([]byte(object), &members, lenient); err != nil {
		return nil, errors.New("the answer is not a JSON object")
	}
	a := fields{}
	for name, member := range members {
		var value string
		if kind := member.Kind(); kind == 't' || kind == 'f' || kind == '0' || kind == '[' {
			value = string(member)
		} else if json.Unmarshal(member, &value, lenient) != nil {
			continue
		}
		if other, twice := a[fold(name)]; twice && other != value {
			return nil, fmt.Errorf("the answer gives %q twice", text.Line(name, 40))
		}
		a[fold(name)] = value
	}
	return a, nil
}

// fold drops case and separators, so that "nextStep" is "next_step".
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. \t\n", r) {
			return -1
		}
		return r
	}, strings.ToLower(s))
}

// words is a field's text, safe to show and to keep.
func (a fields) words(name string) string {
	return redact.Secrets(strings.TrimSpace(text.Printable(a[fold(name)])))
}

func (a fields) either(name, yes, no string) (bool, error) {
	value := oneOf(a, name, yes, no)
	if value == "" {
		return false, fmt.Errorf("the answer's %s is neither %s nor %s", name, yes, no)
	}
	return value == yes, nil
}

func (a fields) gap() verdict.GapClass {
	return oneOf(a, "gap_class", verdict.MissingArtifact, verdict.UnmetMannerClause, verdict.FailedVerification, verdict.UnresolvedAuthorization, verdict.OtherGap)
}

// oneOf returns the choice that a field holds, or "".
func oneOf[T ~string](a fields, name string, choices ...T) T {
	value := fold(a[fold(name)])
	if i := slices.IndexFunc(choices, func(c T) bool { return fold(string(c)) == value }); i >= 0 {
		return choices[i]
	}
	return ""
}
