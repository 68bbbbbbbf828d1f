package verdict

import (
	"fmt"
	"strings"
)

// A Policy names a judge's temper.
type Policy string

// The policies.
const (
	Auto     Policy = "auto"
	Reminder Policy = "reminder"
	Evidence Policy = "evidence"
	Mission  Policy = "mission"
)

// ParsePolicy reads a policy's name in any letter case. The empty name is Auto.
func ParsePolicy(name string) (Policy, error) {
	switch p := Policy(strings.ToLower(strings.TrimSpace(name))); p {
	case "":
		return Auto, nil
	case Auto, Reminder, Evidence, Mission:
		return p, nil
	}
	return "", fmt.Errorf("unknown policy %q: want auto, reminder, evidence or mission", name)
}
