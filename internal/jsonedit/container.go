package jsonedit

import (
	"slices"

	"github.com/tailscale/hujson"
)

// A container lets objects and arrays be edited alike. Any other value has no items.
type container struct{ *hujson.Value }

func (c container) object() (*hujson.Object, bool) {
	o, ok := c.Value.Value.(*hujson.Object)
	return o, ok
}

func (c container) array() (*hujson.Array, bool) {
	a, ok := c.Value.Value.(*hujson.Array)
	return a, ok
}

func (c container) len() int {
	if o, ok := c.object(); ok {
		return len(o.Members)
	}
	if a, ok := c.array(); ok {
		return len(a.Elements)
	}
	return 0
}

// index finds one step of a path, or returns -1. Of members with one name the
// last counts, as it does for the hosts.
func (c container) index(step any) int {
	if o, ok := c.object(); ok {
		for i, member := range slices.Backward(o.Members) {
			if step == any(member.Name.Value.(hujson.Literal).String()) {
				return i
			}
		}
	} else if i, ok := step.(int); ok && i < c.len() {
		return i
	}
	return -1
}

func (c container) value(i int) *hujson.Value {
	if o, ok := c.object(); ok {
		return &o.Members[i].Value
	}
	a, _ := c.array()
	return &a.Elements[i]
}

// before is the space and comments before item i, or past the last item, before
// the closing bracket.
func (c container) before(i int) *hujson.Extra {
	o, isObject := c.object()
	a, _ := c.array()
	switch {
	case isObject && i < c.len():
		return &o.Members[i].Name.BeforeExtra
	case isObject:
		return &o.AfterExtra
	case i < c.len():
		return &a.Elements[i].BeforeExtra
	}
	return &a.AfterExtra
}

// add appends item, whose name an array ignores.
func (c container) add(item hujson.ObjectMember) {
	if o, ok := c.object(); ok {
		o.Members = append(o.Members, item)
	} else if a, ok := c.array(); ok {
		a.Elements = append(a.Elements, item.Value)
	}
}

func (c container) delete(i int) {
	if o, ok := c.object(); ok {
		o.Members = slices.Delete(o.Members, i, i+1)
	} else if a, ok := c.array(); ok {
		a.Elements = slices.Delete(a.Elements, i, i+1)
	}
}
