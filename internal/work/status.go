package work

import "strings"

// GitStatus reads what an action's "git status" printed: whether there is
// nothing to commit, and whether the branch has nothing that its upstream lacks.
func (a Action) GitStatus() (clean, level bool) {
	if !strings.Contains(a.Call.Command, "git status") {
		return false, false
	}
	output := strings.TrimSpace(a.Call.Output)
	onlyBranch := strings.HasPrefix(output, "## ") && !strings.Contains(output, "\n")
	clean = onlyBranch || strings.Contains(output, "nothing to commit")
	return clean, strings.Contains(output, "is up to date with") || onlyBranch && strings.Contains(output, "...") && !strings.Contains(output, "[ahead")
}
