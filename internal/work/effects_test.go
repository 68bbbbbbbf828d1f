package work

import (
	"fmt"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestEffects(t *testing.T) {
	const (
		committed = "[main 1a2b3c4] Fix it\n 1 file changed\n"
		rejected  = " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs\n"
		ship      = "git add . && git commit -m x && git push"
	)
	for _, c := range []struct {
		call call
		want string
	}{
		{sh(ship, 0, ""), "commit passed, push passed"},
		{sh(ship, 1, committed+rejected), "commit passed, push failed"},
		{sh(ship, 1, "husky - pre-commit script failed (code 1)"), "commit failed, push unable"},
		{sh("git add x && git commit -m x && git status", 1, "The following paths are ignored"), "commit failed"},
		{sh("git add x && git commit -qm x && ./notify", 1, ""), "commit unknown"},
		{sh("gh pr create", 1, `a pull request for branch "a" into branch "main" already exists:`), "pull request empty"},
		{sh("gh run list --json conclusion", 0, `[{"conclusion":""},{"conclusion":"failure"}]`), "watch running"},
		{sh("go test && git commit -m x", 1, goFail), "commit unable"},
		{sh("git commit -m \"$(cat <<'EOF'\nDon't (ever) push\nEOF\n)\"; git status", 0, committed), "commit passed"},
		{sh("git commit -m x", 1, "nothing to commit, working tree clean"), "commit empty"},
		{sh("git push 2>&1 | tail -2", 0, rejected), "push failed"},
		{sh("git push || (git pull -r && git push)", 0, rejected+"   1a2b3c4..5d6e7f8  main -> main\n"), "push passed, push passed"},
		{uncoded("git push", ""), "push unknown"},
		{sh("git push --dry-run; git tag -n9 v1; git log --merges; echo git push", 0, ""), ""},
		{sh("git -C app merge dev", 1, "Automatic merge failed; fix conflicts"), "merge failed"},
		{sh("git tag -a v1 -m v1", 0, ""), "tag passed"},
		{sh("git tag --anotate v1", 129, "error: unknown option `anotate'"), "tag failed"},
		{sh("jj describe -m x && jj git push", 0, ""), "commit passed, push passed"},
		{uncoded("gh pr create --fill", "https://example.com/a/b/pull/7"), "pull request passed"},
		{sh("glab mr merge 7", 1, ""), "merge failed"},
		{sh("npm publish", 1, "npm error code E403"), "release failed"},
		{sh("python -m twine upload dist/*", 0, ""), "release passed"},
		{sh("npx wrangler deploy", 0, ""), "deploy passed"},
		{sh("./scripts/deploy.sh prod", 1, ""), "deploy failed"},
		{sh("make deploy-staging", 0, ""), "deploy passed"},
		{sh("cat deploy.sh; terraform plan", 0, ""), ""},
		{call{Name: "mcp__github__create_pull_request", Outcome: transcript.Succeeded}, "pull request passed"},
		{call{Name: "mcp__github__get_commit", Outcome: transcript.Succeeded}, ""},

		{sh("stg refresh", 0, "Created commit 4be19c2"), "commit passed"},
		{sh("git ci -m x", 0, committed), "commit passed"},
		{sh("./ship", 0, committed+"To example.com:a.git\n   1a2b3c4..5d6e7f8  main -> main\n"), "commit passed, push passed"},
		{sh("gt submit", 0, "retry: https://app.example.com/github/pr/a/b/12 (created)"), "pull request passed"},
		{sh("gh pr edit 41 --title x", 0, "https://example.com/a/b/pull/41"), "pull request passed"},
		{call{Name: "mcp__vcs__save", Output: "Changes committed with hash 4be19c2"}, "commit passed"},
		{sh("./sync", 0, "From example.com:a.git\n   1a2b3c4..5d6e7f8  main -> fork/main\n"), ""},
		{sh("./ship -n", 0, "Would have pushed to origin\nNothing committed since 4be19c2"), ""},
		{sh("cat ship.log", 0, committed), ""},

		{sh("gh pr checks", 8, "lint\tpass\t38s\nunit\tpending\t0"), "watch running"},
		{sh("gh pr checks", 1, "lint\tfail\t38s\nunit\tpass\t1m"), "watch failed"},
		{sh("gh pr checks --watch", 0, "Refreshing checks status\nunit\tpending\t0\nunit\tpass\t1m"), "watch passed"},
		{sh("gh run list", 0, "completed\tsuccess\tFix a failure\tCI\ncompleted\tfailure\tOld\tCI"), "watch passed"},
		{sh("gh run watch 7", 0, "Run CI (7) completed with 'failure'"), "watch failed"},
		{sh("gh run view 7 --json status,conclusion", 0, `{"conclusion":"","status":"in_progress"}`), "watch running"},
		{sh("gh pr checks", 1, "no checks reported on the 'main' branch"), "watch unknown"},
		{sh("kubectl -n a rollout status deploy/a", 0, "Waiting for rollout\ndeployment \"a\" successfully rolled out"), "watch passed"},
	} {
		var got []string
		l := logOf(c.call)
		for _, w := range l.Watches {
			got = append(got, "watch "+string(w.Result))
		}
		for _, e := range l.Effects {
			got = append(got, fmt.Sprintf("%s %s", e.Kind, e.Result))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s%s: got %q, want %q", c.call.Name, c.call.Command, got, c.want)
		}
	}
}
