package jsonedit

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
)

// Append adds the JSON element to the array that the member names in path lead
// to, and creates what is missing on the way.
func (d *Document) Append(path Path, element string) error {
	v, indent, depth := d.top(), "", 0
	for ; depth < len(path); depth++ {
		c := container{v}
		if _, ok := c.object(); !ok {
			return d.unexpected(v, path[:depth], "an object")
		}
		i := c.index(path[depth])
		if i < 0 {
			element = "[" + element + "]"
			for _, name := range slices.Backward(path[depth+1:]) {
				element = "{" + string(hujson.String(name.(string))) + ":" + element + "}"
			}
			return d.add(c, indent, path[depth].(string), " ", element)
		}
		v, indent = c.value(i), indentOf(c, i, indent)
	}
	if _, ok := (container{v}).array(); !ok {
		return d.unexpected(v, path, "an array")
	}
	return d.add(container{v}, indent, "", "", element)
}

// AddMember adds a member at the top of the document. Space that value begins
// with is kept, as Text shows.
func (d *Document) AddMember(name, value string) error {
	top := container{d.top()}
	if _, ok := top.object(); !ok {
		return d.unexpected(top.Value, nil, "an object")
	}
	trimmed := strings.TrimLeft(value, " ")
	return d.add(top, "", name, value[:len(value)-len(trimmed)], trimmed)
}

// top returns the root. One that it has to create is marked so for add.
func (d *Document) top() *hujson.Value {
	if d.root.Value == nil {
		d.root.Value, d.bareRoot = &hujson.Object{AfterExtra: hujson.Extra(d.layout.newline)}, true
		if d.absent {
			d.root.AfterExtra, d.absent = hujson.Extra("\n"), false
		}
	}
	return &d.root
}

// add appends an item to c, which begins on a line with the given indentation.
func (d *Document) add(c container, indent, name, gap, json string) error {
	value, err := hujson.Parse([]byte(json))
	if err != nil {
		return err
	}
	n := c.len()
	var before string
	if n > 0 || d.bareRoot {
		indent, d.bareRoot = indent+d.layout.unit, false
		if n > 0 {
			indent = indentOf(c, n-1, indent)
			if c.value(n-1).AfterExtra != nil {
				value.AfterExtra = hujson.Extra{} // This keeps a trailing comma.
			}
		}
		before = d.layout.lineAt(indent)
		// Comments after the last item stay with it.
		if comments, closing := cutLineStart(*c.before(n)); closing != "" {
			before = comments + strings.TrimRight(closing, " \t") + indent
			*c.before(n) = hujson.Extra(closing)
		}
	}
	d.layout.spread(&value, indent)
	value.BeforeExtra = hujson.Extra(gap)
	c.add(hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: value})
	*c.before(n) = hujson.Extra(before)
	return nil
}

// Remove deletes the value at path, if there is one, but no comment around it.
// Each container that this empties goes too, unless Append found it empty or it
// holds a comment. With the outermost goes a file that Append created.
func (d *Document) Remove(path Path) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if d.find(path) == nil {
			return
		}
		c := container{d.find(path[:len(path)-1])}
		foundEmpty := len(*c.before(0)) == 0
		c.remove(c.index(path[len(path)-1]))
		if c.len() > 0 || foundEmpty || strings.TrimSpace(string(*c.before(0))) != "" {
			return
		}
	}
	d.root.Value = nil
	d.absent = d.encoding == encoding.Nop && len(d.root.BeforeExtra) == 0 && string(d.root.AfterExtra) == "\n"
}

func (c container) remove(i int) {
	comments, lineStart := cutLineStart(*c.before(i))
	if lineStart == "" {
		comments = strings.TrimRight(comments, " \t")
	}
	afterValue := c.value(i).AfterExtra
	c.delete(i)
	next := string(afterValue) + string(*c.before(i))
	// A comment may need the line break that followed it.
	if comments != "" && !strings.HasPrefix(next, "\n") && !strings.HasPrefix(next, "\r\n") {
		comments += lineStart
	}
	// The item that is now the last has a trailing comma if the removed one had.
	if i == c.len() && i > 0 {
		if last := c.value(i - 1); afterValue == nil {
			comments, last.AfterExtra = string(last.AfterExtra)+comments, nil
		} else if last.AfterExtra == nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
	*c.before(i) = hujson.Extra(comments + next)
}
