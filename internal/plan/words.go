package plan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A topic is what a section of a plan is about, going by its heading.
type topic uint8

const (
	anything topic = iota
	steps
	checks
	files
	background // explains, and asks for nothing
	extras     // may be left undone
)

// narrowedTo gives the topic of a subsection. Only steps and their like can be
// about something else within.
func (t topic) narrowedTo(inner topic) topic {
	if inner == anything || inner == extras || t == background || t == checks && inner != background {
		return t
	}
	return inner
}

// How headings of each topic begin, with "|" between them.
const (
	fileHeadings = "file|new file|modified file|changed file|affected file|create:|modify:|" +
		"変更ファイル|変更対象|対象ファイル|修正対象|新規ファイル|ファイル|涉及檔案|涉及文件|修改檔案|修改文件|新增檔案|新增文件|檔案|文件|수정 파일|변경 파일|대상 파일|파일|" +
		"archivo|arquivo|datei|fichier|файл"
	checkHeadings = "verif|validation|validate:|testing|test plan|test strategy|how to test|how to verify|checks|qa:|success criteria|definition of done|" +
		"検証|確認|動作確認|テスト計画|テスト方法|验证|驗證|验收|驗收|测试计划|測試計畫|검증|확인|테스트 계획|" +
		"vérif|validación|validação|pruebas|prüfung|überprüfung|проверк"
	backgroundHeadings = "context|background|overview|summary|motivation|problem|root cause|why|current|existing|note|risk|assumption|" +
		"reference|related|see also|alternative|option |options|decision|design decision|trade|rationale|open question|question|example|" +
		"out of scope|not in scope|non-goal|what we're not|what we are not|not doing|no change|unchanged|rollback|prerequisite|dependencies|" +
		"steps to reproduce|to reproduce|reproduction|expected behavio|actual behavio|edge case|reuse|" +
		"背景|概要|概述|現状|現況|现状|問題|问题|注意|備考|备注|リスク|风险|風險|参考|參考|対象外|スコープ外|不做|배경|개요|현재|참고|주의|" +
		"contexto|contexte|kontext|hintergrund|hinweis|nota|контекст|примечан"
	extraHeadings = "future|later|nice to have|nice-to-have|backlog|deferred|follow-up|follow up|stretch|ideas|someday|icebox|" +
		"今後|将来|未来|未來|后续|後續|향후|futur|später|позже"
	stepHeadings = "step|task|todo|to do|to-do|change|implementation|requirement|acceptance|deliverable|work items|instructions|process|workflow|" +
		"手順|実装|変更内容|タスク|步骤|步驟|实现|實作|任务|任務|구현|작업|단계|pasos|tareas|cambios|passos|tarefas|schritte|aufgaben|étapes|tâches|шаги|задачи"
)

// topicOf reads a heading, past its number and a word such as "Manual" or "Final".
func topicOf(title string) topic {
	title = strings.ToLower(Plain(title))
	title = title[len(labelOf(title).written):]
	title = strings.TrimLeftFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && r != '`' })
	for _, word := range []string{"manual ", "automated ", "final ", "proposed ", "detailed ", "post-implementation "} {
		title = strings.TrimPrefix(title, word)
	}
	switch {
	case len(Paths(title)) > 0:
		return anything
	case beginsWith(title, backgroundHeadings), mentions(title, "not to|not change|not modif|not touch|unchanged|reference|read only|read-only|to read|to reuse"):
		return background
	case beginsWith(title, extraHeadings):
		return extras
	case beginsWith(title, fileHeadings):
		return files
	case beginsWith(title, checkHeadings):
		return checks
	case beginsWith(title, stepHeadings):
		return steps
	}
	return anything
}

// splitCaption takes apart a line such as "**Verify:** `make test`".
func splitCaption(line string) (about topic, rest string) {
	caption, rest, found := strings.Cut(strings.ReplaceAll(Plain(line), "：", ":"), ":")
	if !found || strings.Contains(caption, "`") || len(strings.Fields(caption)) > 3 {
		return anything, line
	}
	return topicOf(caption + ":"), rest
}

// isOptional finds the word as a mark on the line, and not as in "add an optional flag".
func isOptional(line string) bool {
	const marks = "optional|opcional|optionnel|facultatif|nice to have|nice-to-have|stretch|deferred|skipped|cancelled|canceled|won't do|" +
		"任意|オプション|可选|可選|選擇性|선택|необязательно|опционально"
	return isMarked(line, marks) || strings.HasPrefix(line, "~~") ||
		mentions(strings.ToLower(line), "optionally|if time|if needed|if necessary|if desired|if applicable|if you want|必要なら|必要に応じ|如有需要|필요시")
}

func isManual(line string) bool {
	lower := strings.ToLower(Plain(line))
	return isAssigned(line) || isMarked(line, "manual|human|manuell|manuel|手動|手动|수동|вручную") ||
		beginsWith(lower, "manually|manual test|manual verif|manual check|manual qa|manual smoke|手動|手动|수동") ||
		mentions(lower, "test manually|verify manually|check manually|manual testing|manual verification|by hand")
}

// IsOperation recognises work on live systems, which a plan lists for whoever ships the change.
func (it Item) IsOperation() bool {
	const afterwards = "after |post-merge|post-deploy|post-release|post-launch|rollout|roll-out|deploy|release|launch|go-live|cutover|operations"
	return strings.Contains(strings.ToLower(it.Text), " production") ||
		slices.ContainsFunc(it.Headings, func(heading string) bool { return beginsWith(opening(heading), afterwards) })
}

// isAssigned recognises an item that has a person's name on it: "(Dana) …" or "… @dana".
func isAssigned(line string) bool {
	if !strings.ContainsAny(line, "@(") {
		return false
	}
	words := strings.Fields(line)
	if len(words) < 2 {
		return false
	}
	for _, word := range [...]string{words[0], words[len(words)-1]} {
		name := strings.Trim(word, "():")
		isHandle := len(name) > 1 && name[0] == '@' && !strings.ContainsAny(name, "./")
		isName := word == words[0] && word == "("+name+")" && name != strings.ToLower(name) && name != strings.ToUpper(name) && name != "New"
		if isHandle || isName {
			return true
		}
	}
	return false
}

// takesEyes recognises a check that is made by using the product.
func takesEyes(line string) bool {
	return mentions(strings.ToLower(line), "browser|visually|click|navigate to|visit |simulator|on a phone|on mobile|ブラウザ|目視|浏览器|瀏覽器|브라우저")
}

// opening is a line in lower case, from its first word after any number.
func opening(line string) string {
	line = Plain(line)
	return strings.ToLower(strings.TrimLeft(line[len(labelOf(line).written):], ".:—–- "))
}

func isConditional(line string) bool {
	line = opening(line)
	return beginsWith(line, "if |when |unless |otherwise|only if |falls |wenn |si |se |если |如果|若|もし|만약") || mentions(line, "(if |(after |(once |after sign-off|after approval|場合")
}

func onlyLooks(line string) bool {
	if isMarked(line, "done|unchanged") || strings.Contains(line, "no change") {
		return true
	}
	line = opening(line)
	return beginsWith(line, "read |review|analy|inspect|investigat|examin|explor|study|understand|research|look |check |identify|determin|decide|"+
		"keep |leave |preserve|avoid|never |do not|don't|consider|think|find |locate|search|gather|run |show |present |report |summari|explain|tell |ask |list |lies |lee |leia |lis |прочит") ||
		mentions(line, "確認|調査|読む|阅读|閱讀|分析|确认|확인|조사")
}

func isCheckpoint(line string) bool {
	line = strings.TrimPrefix(opening(line), "final ")
	return line == "checkpoint" || beginsWith(line, "checkpoint -|checkpoint:|checkpoint –|checkpoint —|stop and |pause for|wait for approval|wait for review")
}

// isMarked reports whether one of the marks stands in brackets, or apart at the line's start or end.
func isMarked(line, marks string) bool {
	line = opening(line)
	for mark := range strings.SplitSeq(marks, "|") {
		before, after, found := strings.Cut(line, mark)
		if !found {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " *_"))
		bracketed := strings.ContainsRune("([（【", last)
		if bracketed || before == "" && len(strings.Fields(after)) <= 1 || before == "" && beginsWith(after, ":|：| -| —") ||
			after == "" && strings.ContainsRune("-—–,:", last) {
			return true
		}
	}
	return false
}

// stateNamed reads a status. One that sets the item aside makes it optional.
func stateNamed(status string) (s State, optional bool) {
	status = strings.TrimFunc(strings.ToLower(status), func(r rune) bool { return !unicode.IsLetter(r) })
	switch strings.NewReplacer("_", " ", "-", " ").Replace(status) {
	case "pending", "open", "todo", "not started", "in progress":
		return Open, false
	case "done", "complete", "completed", "closed":
		return Done, false
	case "review", "in review", "blocked":
		return Unsure, false
	case "deferred", "cancelled", "canceled", "skipped":
		return Open, true
	}
	return Unmarked, false
}

// beginsWith looks only at the choices that share the first byte of s.
func beginsWith(s, choices string) bool {
	for at := 0; s != ""; at++ {
		n := strings.IndexByte(choices[at:], s[0])
		if n < 0 {
			break
		}
		if at += n; at == 0 || choices[at-1] == '|' {
			if choice, _, _ := strings.Cut(choices[at:], "|"); strings.HasPrefix(s, choice) {
				return true
			}
		}
	}
	return false
}

func endsWith(s, choices string) bool { return anyChoice(s, choices, strings.HasSuffix) }
func mentions(s, choices string) bool { return anyChoice(s, choices, strings.Contains) }

func anyChoice(s, choices string, has func(s, choice string) bool) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if has(s, choice) {
			return true
		}
	}
	return false
}
