package house

import (
	"regexp"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/memo"
	"github.com/doneyet-dev/doneyet/internal/plan"
)

// InstructionFiles are where a project tells its agents how to work.
func InstructionFiles() []string {
	return []string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", "QWEN.md", ".github/copilot-instructions.md"}
}

// A Demand is a sentence of the instructions that asks for something before the agent finishes.
type Demand struct {
	Quote string
	// Commands are those that it names. Any one will do if Either is set.
	Commands []string
	Either   bool
}

type cues struct{ finishing, always, exempt, sentenceEnd *regexp.Regexp }

var instructionCues = sync.OnceValue(func() cues {
	const done = `(?:done|finished|complete)`
	return cues{
		finishing: regexp.MustCompile(`(?:before|prior to) (?:you(?:'re| are)? )?(?:finish|stop|end|declar|consider|call|claim|report|mark|say|tell|hand|return|respond|repl|complet|conclud|wrap|yield|done|your final)` +
			`|(?:after|whenever|every time|when) (?:you(?:'ve| have)? )?(?:(?:mak\w+|made) )?(?:(?:any|every|each|all|a|your|the) )?(?:last |final )?(?:code )?(?:(?:chang|edit|modif|touch)\w*(?: (?:to )?(?:any |the |a )?(?:\w+ )?(?:code|files?)| anything)?|task)\s*(?:$|[,.:;)(]|run|always|you )` +
			`|(?:never|don't|do not) (?:finish|stop|end|hand|report|declare|claim|say)(?: \w+){0,4} (?:without|until)` +
			`|(?:when|once) (?:you(?:'re| are) )?` + done + `|(?:not|n't|only|nothing is|no \w+ is) (?:\w+ )?` + done + ` (?:until|unless|when|once|if)|definition of done|at the end of (?:every|each|a|the) (?:task|turn)` +
			`|(?:完了|終了)(?:する|の)?前|変更後|変更したら|(?:完成|结束|結束)(?:任务|任務)?之?前|(?:修改|改动|改完)(?:代码|程式碼)?之?[后後]|(?:완료|마치기|끝내기) ?(?:하기 )?전|(?:변경|수정) 후` +
			`|antes de (?:termin|finaliz|conclu|dar por)|bevor du (?:fertig|abschlie|aufh)|nach jeder änderung|avant de (?:termin|finir|conclu)|après chaque modif|перед завершением|после (?:каждого|любого) изменения`),
		always: regexp.MustCompile(`\b(?:always|must) run\b`),
		// A demand that is negated, conditional, tied to a commit, or about how to run something.
		exempt: regexp.MustCompile(`\b(?:never|don't|do not|not|no need to|avoid) (?:\w+ )?(?:run|use|execut)|\b(?:if|unless|when|whenever|after|only|optional\w*|consider|may|can|could|prefer\w*|ideally|instead|ask|ci|hooks?)\b` +
			`|before (?:\w+ ){0,2}(?:commit|push|merg|open|submit|pr\b|pull|releas|deploy|start|edit|chang)|しない|不要|場合|如果|경우|\bnicht\b|\bfalls\b|\bsi\b|если`),
		sentenceEnd: regexp.MustCompile(`[.!;]\s+|。`),
	}
})

// maxInstructionBytes is how much of one text is read.
const maxInstructionBytes = 64 << 10

var recentDemands memo.Recent[[]Demand]

// Demands finds what instructions want run before an agent finishes. A list of
// useful commands is no demand, nor is a rule for commits or for special cases.
// Callers share the result.
func Demands(instructions string) []Demand {
	return recentDemands.Get(instructions[:min(len(instructions), maxInstructionBytes)], findDemands)
}

func findDemands(instructions string) []Demand {
	var demands []Demand
	// lead is the heading or sentence whose demand the lines below it spell out.
	lead, fenced, aboutShipping := "", false, false
	for line := range strings.Lines(instructions) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced && lead != "":
			command, remark, _ := strings.Cut(line, "#")
			if commands := plan.Commands("`" + command + "`"); len(commands) > 0 && !isExempt(remark) {
				demands = append(demands, Demand{Quote: lead + " " + line, Commands: commands})
			}
		case fenced:
		default:
			listed := strings.ContainsAny(line[:1], "-*+0123456789") && !strings.HasPrefix(line, "**")
			if !listed && (line[0] == '#' || !strings.HasPrefix(lead, "#")) {
				lead = ""
			}
			if line[0] == '#' {
				aboutShipping = hasAny(strings.ToLower(line), "commit|pull request|release|deploy")
			}
			if aboutShipping {
				continue
			}
			demands = append(demands, demandsIn(line, lead != "")...)
			if introduces := line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":"); introduces && lead == "" && isDemand(line) {
				lead = line
			}
		}
	}
	return demands
}

func demandsIn(line string, underLead bool) (demands []Demand) {
	if !underLead && !mayDemand(line) {
		return nil
	}
	for _, sentence := range instructionCues().sentenceEnd.Split(line, -1) {
		if underLead && !isExempt(sentence) || isDemand(sentence) {
			quote := strings.TrimLeft(sentence, "-*+# ")
			demands = append(demands, Demand{quote, plan.Commands(sentence), strings.Contains(sentence, " or ")})
		}
	}
	return demands
}

// mayDemand spares most lines, and most stops, the patterns.
func mayDemand(line string) bool {
	return hasAny(strings.ToLower(line), "before|prior|after|when|every time|once|until|without|unless|done|end of|always|must|"+
		"前|後|后|たら|전|후|antes|bevor|nach|avant|après|перед|после")
}

func hasAny(s, words string) bool {
	for word := range strings.SplitSeq(words, "|") {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

func isDemand(sentence string) bool {
	if !mayDemand(sentence) {
		return false
	}
	words, c := wordsOf(sentence), instructionCues()
	if c.finishing.MatchString(words) {
		return !c.exempt.MatchString(c.finishing.ReplaceAllString(words, " "))
	}
	// "Always run `x` with -v" and "… from the root" say how, not when.
	_, rest, _ := strings.Cut(words, " run ")
	return c.always.MatchString(words) && !c.exempt.MatchString(words) && strings.Trim(strings.ReplaceAll(rest, "and", ""), " ,.:!") == ""
}

// Waives reports whether a request says to leave checks out, which outranks any standing demand.
func Waives(request string) bool {
	for clause := range strings.FieldsFuncSeq(strings.ToLower(request), func(r rune) bool { return strings.ContainsRune(".,;!\n。，", r) }) {
		leavesOut := hasAny(strings.ReplaceAll(clause, "’", "'"), "don't|dont|do not|no need|skip|without|never|no test|i'll|i will|myself|leave |"+
			"nicht|keine|ohne|sans|pas |sin |não|не |без|不要|不用|別|别|しない|なくて|지 마")
		if leavesOut && !hasAny(clause, "break|forget|stop") && hasAny(clause, "test|lint|check|build|suite|prueba|тест|测试|測試|テスト|테스트") {
			return true
		}
	}
	return false
}

func isExempt(sentence string) bool { return instructionCues().exempt.MatchString(wordsOf(sentence)) }

// wordsOf is a sentence in lower case, without its code and emphasis.
func wordsOf(sentence string) string {
	var words strings.Builder
	for i, part := range strings.Split(sentence, "`") {
		if i%2 == 0 {
			words.WriteString(part)
		}
	}
	return strings.NewReplacer("*", "", "’", "'").Replace(strings.ToLower(words.String()))
}
