package plan

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A label numbers a part of a plan: "Phase 2", "T012", "3.1".
type label struct {
	// unit is "phase", "step" and so on in any language, the letters of an ID in lower case, or empty.
	unit string
	// number has no leading zeros.
	number  string
	written string
}

// units lists the words for each unit, whose own name comes first. Longer words come before their beginnings.
var units = [...][]string{
	{"phase", "fase", "stage", "etapa", "wave", "milestone", "sprint", "фаза", "этап", "フェーズ", "阶段", "階段"},
	{"step", "paso", "passo", "schritte", "schritt", "étape", "шаги", "шаг", "ステップ", "手順", "步骤", "步驟", "步", "단계"},
	{"task", "tarea", "tarefa", "aufgaben", "aufgabe", "tâche", "задача", "задачу", "задачи", "タスク", "任务", "任務", "작업"},
	{"story", "stories", "user story"},
	{"part", "section", "group", "batch"},
	{"item", "point", "fix", "change", "пункт"},
}

var unitWords = sync.OnceValue(func() string {
	var words []string
	for _, unit := range units {
		words = append(words, unit...)
	}
	return strings.Join(words, "|")
})

// unitNamed gives a word's unit, or the word itself if it is the letters of an ID.
func unitNamed(word string) string {
	word = strings.ToLower(word)
	for _, unit := range units {
		for _, name := range unit {
			if word == name {
				return unit[0]
			}
		}
	}
	return word
}

const numberPattern = `\d{1,4}(?:\.\d{1,3})*[a-zA-Z]?`

var leadingLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?i:(` + unitWords() + `)) ?#?(` + numberPattern + `|[A-Z])\b` +
		`|([A-Z]{1,4})-?(\d{1,4}(?:\.\d{1,3})*)\b` +
		`|第? ?(\d{1,3}) ?(步|阶段|階段|단계)` +
		`|(\d{1,3}(?:\.\d{1,3})+[a-zA-Z]?|\d{1,3}[a-zA-Z]?[.):、]))`)
})

// labelOf reads the label with which a line begins.
func labelOf(line string) label {
	const longest = 32
	line = strings.TrimLeft(line[:min(len(line), longest)], "*_")
	// Most lines have neither a digit nor a letter in its place, as "Part B" has.
	_, second, _ := strings.Cut(line, " ")
	if !strings.ContainsAny(line, "0123456789") && (second == "" || len(second) > 1 && unicode.IsLetter(rune(second[1]))) || !mayOpenLabel(line) {
		return label{}
	}
	m := leadingLabel().FindStringSubmatch(line)
	if m == nil {
		return label{}
	}
	number := strings.TrimRight(m[2]+m[4]+m[5]+m[7], ".):、")
	return label{unit: unitNamed(m[1] + m[3] + m[6]), number: normalNumber(number), written: strings.TrimRight(m[0], ".):、")}
}

// mayOpenLabel spares the pattern a line that begins with a mark, or with a word that is no unit.
func mayOpenLabel(line string) bool {
	const longestID = 5 // bytes before the number
	if digit := strings.IndexAny(line, "0123456789"); 0 <= digit && digit <= longestID {
		return true
	}
	return beginsWith(strings.ToLower(line), unitWords())
}

func normalNumber(number string) string {
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	return strings.ToLower(number)
}

// spelledOut reports whether the label has a word for its unit, as "Step 2" has.
func (l label) spelledOut() bool {
	for _, unit := range units {
		if l.unit == unit[0] {
			return true
		}
	}
	return false
}
