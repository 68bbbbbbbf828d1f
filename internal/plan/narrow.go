package plan

import "strings"

// SetAside returns what a request leaves out of a plan by its subject: "the docs" of
// "all but the docs", "no docs" or "I'll write the docs".
func SetAside(request string) string {
	return wordsAfter(request, "skip|except|leave|ignore|without|apart from|other than|no|i'll|i will|don't need|don't bother with")
}

// SingledOut returns what a request keeps to by its subject: "the exporter" of "only the exporter".
func SingledOut(request string) string { return wordsAfter(request, "only|just") }

// SetsAsideByPlace reports whether a request leaves out "the last step" or "the rest".
func SetsAsideByPlace(request string) bool {
	return mentions(SetAside(request), "the last|the final|the first|the rest|the other")
}

// wordsAfter returns the rest of each clause from one of the cues on, unless it is about a number or the way of working.
func wordsAfter(request, cues string) string {
	request = strings.NewReplacer("all but ", "except ", "’", "'").Replace(strings.ToLower(request))
	if !mentions(request, cues) {
		return ""
	}
	var found []string
	for _, clause := range clauseEnd().Split(request, -1) {
		for cue := range strings.SplitSeq(cues, "|") {
			_, what, cued := strings.Cut(" "+clause, " "+cue+" ")
			if cued && !strings.ContainsAny(what, "0123456789") && !mentions(what, "ask|stop|anything|nothing") {
				found = append(found, what)
			}
		}
	}
	return strings.Join(found, "\n")
}
