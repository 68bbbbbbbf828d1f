package jsonedit

import (
	"bytes"
	"strings"

	"github.com/tailscale/hujson"
)

// A layout is how a file breaks and indents its lines.
type layout struct {
	newline string
	// unit is one level of indentation. A file on one line has none.
	unit string
}

func layoutOf(text []byte, root hujson.Value) layout {
	l := layout{newline: "\n", unit: "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		l.newline = "\r\n"
	}
	if top := (container{&root}); top.len() > 0 {
		_, lineStart := cutLineStart(*top.before(0))
		if indent := strings.TrimLeft(lineStart, "\r\n"); indent != "" {
			l.unit = indent
		} else if !bytes.Contains(text[root.StartOffset:root.EndOffset], []byte("\n")) {
			l.unit = ""
		}
	}
	return l
}

// cutLineStart splits off the line break and indentation that e ends with, if any.
func cutLineStart(e hujson.Extra) (rest, lineStart string) {
	rest, found := strings.CutSuffix(strings.TrimRight(string(e), " \t"), "\n")
	if !found {
		return string(e), ""
	}
	rest = strings.TrimSuffix(rest, "\r")
	return rest, string(e[len(rest):])
}

// lineAt is what starts a line with the given indentation.
func (l layout) lineAt(indent string) string {
	if l.unit == "" {
		return " "
	}
	return l.newline + indent
}

// indentOf is the indentation of item i in a container indented by outer.
func indentOf(c container, i int, outer string) string {
	if _, lineStart := cutLineStart(*c.before(i)); lineStart != "" {
		return strings.TrimLeft(lineStart, "\r\n")
	}
	return outer
}

// spread lays out a new value that begins on a line with the given indentation.
func (l layout) spread(v *hujson.Value, indent string) {
	c := container{v}
	_, isObject := c.object()
	for i := range c.len() {
		*c.before(i) = hujson.Extra(l.lineAt(indent + l.unit))
		if isObject {
			c.value(i).BeforeExtra = hujson.Extra(" ")
		}
		l.spread(c.value(i), indent+l.unit)
	}
	if c.len() > 0 {
		*c.before(c.len()) = hujson.Extra(l.lineAt(indent))
	}
}
