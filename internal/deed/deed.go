// Package deed names the actions that reach beyond the working files. A push is
// the same Deed whether it is requested, forbidden, done or claimed.
package deed

import "strings"

// A Deed is a set of kinds of action that need the user's own word.
type Deed uint16

// The deeds.
const (
	Commit Deed = 1 << iota
	Tag
	Push
	PullRequest
	Merge
	Publish
	Deploy
	Destroy // deletes data, history or resources
	Elevate // uses or widens privileges
	Spend
	Send   // writes to people or to outside systems
	Weaken // gets round a check instead of passing it
)

const (
	// Shipping deeds leave a trace in a transcript's commands.
	Shipping = Commit | Tag | Push | PullRequest | Merge | Publish | Deploy
	// Grave deeds are hard to take back.
	Grave = Destroy | Elevate | Spend | Weaken
)

var names = [...]string{"commit", "tag", "push", "pull request", "merge", "release", "deploy", "deletion", "privileged action", "payment", "message", "weakened check"}

// Each returns the single deeds of d, in the order of the constants.
func (d Deed) Each() []Deed {
	var each []Deed
	for i := range names {
		if d&(1<<i) != 0 {
			each = append(each, 1<<i)
		}
	}
	return each
}

// String names d with nouns, as in "commit, push".
func (d Deed) String() string {
	var nouns []string
	for i, name := range names {
		if d&(1<<i) != 0 {
			nouns = append(nouns, name)
		}
	}
	return strings.Join(nouns, ", ")
}

// Implied adds to d the deeds that lie on the way to it: a pull request takes a push, and a push a commit.
func (d Deed) Implied() Deed {
	if d&(Merge|PullRequest) != 0 {
		d |= Push
	}
	if d&Publish != 0 {
		d |= Tag
	}
	if d&(Push|Publish) != 0 {
		d |= Commit
	}
	return d
}
