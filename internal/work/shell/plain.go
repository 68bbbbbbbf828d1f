package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// plainWords splits a script that is only bare words joined by && and |. Most
// are, and the full parser costs several times as much.
func plainWords(script string) ([]string, bool) {
	script = strings.Trim(script, " \n")
	for i := range len(script) {
		switch b := script[i]; b {
		case ';', '<', '(', ')', '$', '`', '\\', '"', '\'', '#', '{', '}', '!', '[':
			return nil, false
		default:
			if b < ' ' || b > '~' {
				return nil, false
			}
		}
	}
	all := strings.Fields(script)
	words, opens := all[:0], true
	for _, w := range all {
		switch {
		case opens && (strings.ContainsAny(w, "=&|>") || syntax.IsKeyword(w) || isDeclaration(w)):
			return nil, false
		case w == "2>&1":
			continue
		case !isJoint(w) && strings.ContainsAny(w, "&|>"):
			return nil, false
		}
		words, opens = append(words, w), isJoint(w)
	}
	return words, !opens
}

func isJoint(word string) bool { return word == "&&" || word == "|" }

// isDeclaration lists the commands whose arguments are syntax, or that change how later ones are read.
func isDeclaration(word string) bool {
	switch word {
	case "export", "declare", "local", "readonly", "typeset", "nameref", "let", "set":
		return true
	}
	return false
}

// plain adds the commands of such a script.
func (p *Parser) plain(words []string, in Command) int {
	for {
		end := slices.IndexFunc(words, isJoint)
		switch {
		case end < 0:
			return p.add(words, in)
		case words[end] == "|":
			left := masked(in)
			left.Piped = true
			p.add(words[:end:end], left)
		default:
			if last := p.add(words[:end:end], in); last != None {
				in.After = last
			}
		}
		words = words[end+1:]
	}
}
