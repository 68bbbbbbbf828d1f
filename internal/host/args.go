package host

import (
	"slices"
	"strings"
)

// A Flags holds words separated by spaces.
type Flags string

func (s Flags) has(word string) bool { return slices.Contains(strings.Fields(string(s)), word) }

// An arg is a flag with its values, or else one plain word.
type arg struct {
	// flag is empty for a plain word.
	flag   string
	values []string
	// words are as the user wrote them.
	words []string
}

type args []arg

// parse splits a host's arguments. A flag that is neither a switch nor a list
// takes the next word, unless that is a flag too.
func parse(words []string, switches, lists Flags) (all args) {
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			return append(all, arg{words: words[i:]})
		}
		if !isFlag(words[i]) {
			all = append(all, arg{values: words[i : i+1], words: words[i : i+1]})
			continue
		}
		flag, value, joined := strings.Cut(words[i], "=")
		if joined {
			all = append(all, arg{flag, []string{value}, words[i : i+1]})
			continue
		}
		end := i + 1
		for end < len(words) && !isFlag(words[end]) && (end == i+1 || lists.has(flag)) {
			// Some hosts read "--yolo false", where losing the second word would say the opposite.
			if switches.has(flag) && words[end] != "true" && words[end] != "false" {
				break
			}
			end++
		}
		all = append(all, arg{flag, words[i+1 : end], words[i:end]})
		i = end - 1
	}
	return all
}

// isFlag tells "--tools" from a request that begins with a dash.
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsAny(name, " \t\n")
}

// find returns the last use of any of flags. A flag written "name=value"
// matches only with that value.
func (all args) find(flags Flags) (arg, bool) {
	for _, a := range slices.Backward(all) {
		if a.flag != "" && (flags.has(a.flag) || flags.has(a.flag+"="+a.value())) {
			return a, true
		}
	}
	return arg{}, false
}

func (all args) has(flags Flags) bool {
	_, ok := all.find(flags)
	return ok
}

// plain returns the index of the first plain word from start on, or -1.
func (all args) plain(start int) int {
	if i := slices.IndexFunc(all[start:], func(a arg) bool { return a.flag == "" }); i >= 0 {
		return start + i
	}
	return -1
}

func (all args) words() (words []string) {
	for _, a := range all {
		words = append(words, a.words...)
	}
	return words
}

func (a arg) value() string {
	if len(a.values) == 0 {
		return ""
	}
	return a.values[0]
}
