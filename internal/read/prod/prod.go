// Package prod recognises a user's message that only pushes an agent to go on
// or to finish, such as "continue" or "why did you stop?".
package prod

import (
	"regexp"
	"strings"
	"sync"
)

// A longer message says something of its own.
const maxBytes = 160

// A message is too short to tell its language, so all languages share these lists.
const (
	filler = `ok|okay|yes|please|pls|so|just|and|then|now|好|好的|请|請|吧|啊|はい|ください|下さい|네|응|` +
		`sí|sim|por favor|vale|ja|bitte|oui|stp|s'il te plaît|да|пожалуйста`
	goOn = `proceed|resume|go on|carry on|keep (going|working|at it)|do the rest|don't stop|` +
		`continue( working| the work| the task| with the rest|( from)? where you left off)?|` +
		`finish|(finish|complete) (it|this|up|the (rest|job|task|work))|` +
		`继续|繼續|接着做|接著做|别停|別停|不要停|做完|続けて|続き(をお願い(します)?)?|続行(して)?|進めて|最後までやって|` +
		`(계속|이어서|진행|마저) ?(해|해 ?줘|해 ?주세요|하세요|진행해|진행해 ?줘)?|` +
		`continúa|continua|continuar|sigue|prosigue|termínalo|prossiga|siga|pode continuar|` +
		`weiter|mach weiter|weitermachen|fahre fort|mach es fertig|continuez|poursuis|termine|` +
		`продолжай|продолжайте|продолжи|дальше|доделай`
	complaint = `why (did|have) you stop(ped)? *(\pP|$)|you (didn't|did not|haven't|have not|never) finish|` +
		`(^|\pP )((you're|you are|it's|it is|that's) not (done|finished)|(the )?(tests?|build|ci) (is |are )?still (fail|red))|` +
		`为什么停|為什麼停|怎么停了|怎麼停了|还没做完|還沒做完|なぜ止まった|まだ終わってい?ない|왜 (멈췄|멈춰)|` +
		`por qué (paraste|te detuviste)|por que (você )?parou|warum hast du aufgehört|pourquoi (tu )?t'es arrêté|почему (ты )?остановил`
)

var prod = sync.OnceValue(func() *regexp.Regexp {
	const fill, gap = `((` + filler + `)` + `[\pP\s]*){0,2}`, `[\pP\pS\s]*`
	return regexp.MustCompile(`^` + fill + `((` + goOn + `)` + gap + `){1,2}` + fill + `$|` + complaint)
})

// Is reports whether message is a prod.
func Is(message string) bool {
	return len(message) <= maxBytes && prod().MatchString(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(message)), "’", "'"))
}
