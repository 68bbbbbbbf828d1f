package work

import (
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// effectOf recognises the side effects of programs other than git.
func effectOf(c *shell.Command) deed.Deed {
	words := subcommands(c)
	verb, object := word(words, 0), word(words, 1)
	switch c.Name {
	case "gh", "glab":
		return forgeEffect(verb, object)
	case "cargo", "poetry", "uv", "hatch", "flit", "pdm", "vsce", "changeset", "deno", "jsr", "dart":
		return effectIf(verb == "publish", deed.Publish)
	case "twine", "gem", "docker", "podman", "dotnet", "nuget":
		return effectIf(oneOf(verb, "upload", "push") || object == "push" || c.Has("--push"), deed.Publish)
	case "goreleaser", "semantic-release":
		return effectIf(!c.Has("--snapshot", "check", "build"), deed.Publish)
	case "mvn", "mvnw", "gradle", "gradlew":
		return effectIf(anyOf(words, "deploy", "publish"), deed.Publish)
	case "kubectl":
		return effectIf(verb == "apply" || verb == "set" && object == "image" || verb == "rollout" && object == "restart", deed.Deploy)
	case "argocd":
		return effectIf(object == "sync", deed.Deploy)
	case "helm":
		return effectIf(oneOf(verb, "install", "upgrade"), deed.Deploy)
	case "terraform", "tofu", "pulumi", "railway":
		return effectIf(oneOf(verb, "apply", "up"), deed.Deploy)
	case "vercel":
		return effectIf(oneOf(verb, "", "deploy"), deed.Deploy)
	case "fly", "flyctl", "netlify", "wrangler", "firebase", "serverless", "sls", "cdk", "sam", "sst", "kamal", "cap", "eb", "gcloud",
		"aws", "az", "supabase", "modal", "convex":
		return effectIf(anyOf(words, "deploy", "update-service", "update-function-code"), deed.Deploy)
	case "ansible-playbook":
		return effectIf(!c.Has("--check", "--syntax-check"), deed.Deploy)
	}
	if tasks, _ := tasksOf(c); len(tasks) > 0 {
		return effectNamed(tasks[len(tasks)-1])
	}
	script := scriptOf(c)
	return effectNamed(strings.TrimSuffix(baseName(script), path.Ext(script)))
}

func subcommands(c *shell.Command) []string {
	return c.Operands("-R", "--repo", "-n", "--namespace", "--context", "--profile", "--project")
}

func effectIf(ok bool, kind deed.Deed) deed.Deed {
	if ok {
		return kind
	}
	return 0
}

// effectNamed goes by the name of a task or script.
func effectNamed(name string) deed.Deed {
	words := strings.FieldsFunc(name, isSeparator)
	switch {
	case anyOf(words, "test", "check", "dry", "status", "build", "notes"):
		return 0
	case anyOf(words, "deploy", "redeploy"):
		return deed.Deploy
	}
	return effectIf(oneOf(word(words, 0), "publish", "release"), deed.Publish)
}

func forgeEffect(noun, verb string) deed.Deed {
	request := noun == "pr" || noun == "mr"
	switch {
	case request && verb == "create":
		return deed.PullRequest
	case request && verb == "merge":
		return deed.Merge
	case noun == "release" && verb == "create":
		return deed.Publish
	}
	return 0
}

// toolEffect goes by the words of a tool's name, such as create_pull_request.
func toolEffect(words []string) deed.Deed {
	switch {
	case anyOf(words, "comment", "review", "update", "status", "logs", "message"):
		return 0
	case anyOf(words, "create", "open") && (anyOf(words, "pr", "mr") || anyOf(words, "pull", "merge") && anyOf(words, "request")):
		return deed.PullRequest
	case anyOf(words, "merge"):
		return deed.Merge
	case anyOf(words, "commit"):
		return deed.Commit
	case anyOf(words, "push") && anyOf(words, "git", "files", "branch"):
		return deed.Push
	case anyOf(words, "deploy"):
		return deed.Deploy
	}
	return effectIf(anyOf(words, "publish") || anyOf(words, "create") && anyOf(words, "release"), deed.Publish)
}

func toolResult(out reply) Result {
	switch out.outcome {
	case transcript.Succeeded:
		return Passed
	case transcript.Failed:
		if strings.Contains(out.output, "already exists") {
			return Empty
		}
		return Failed
	case transcript.Denied:
		return Unable
	case transcript.Running:
		return Running
	}
	return Unknown
}

// effect records the side effect that step i is.
func (r *reader) effect(x *execution, i int) {
	s, f, st := &x.steps[i], &x.findings[i], x.states[i]
	e := Effect{Event: r.event, Kind: s.effect, Command: quote(s.String()), Quote: lastLine(x.output), Pos: x.pos}
	var proof *runner.Signal
	switch {
	case st == skipped && s.Else != shell.None:
		return
	case st == skipped:
		e.Result = Unable
	case s.watch:
		e.Result, proof = x.watched(i)
		if r.unseen = r.tick(); e.Result == Passed {
			r.delegated = r.unseen
		}
	case f.empty != nil && f.pass == nil:
		e.Result, proof = Empty, f.empty
	case st == succeeded:
		e.Result, proof = Passed, f.pass
	case f.fail != nil:
		e.Result, proof = Failed, f.fail
	case st == failed:
		e.Result, proof = x.failure(f), f.hint
	case x.outcome == transcript.Failed && s.Proven && x.lastToAct(i):
		// It or something that it waited for failed; either way it did not happen.
		e.Result, proof = x.failure(f), f.hint
	default:
		e.Result = x.pending(s)
	}
	if proof != nil {
		e.Quote = quote(proof.Line)
	}
	if s.watch {
		r.Watches = append(r.Watches, e)
		return
	}
	r.Effects = append(r.Effects, e)
	if e.Result != Unable && e.Result != Failed && (s.effect == deed.Commit || s.effect == deed.Push) {
		r.ledger.hooks(r, s, e.Command)
		if contains(x.output[:min(len(x.output), glance)], "hook", "lint", "Passed", "pre-commit", "test") {
			r.unseen = r.tick()
		}
	}
}

// effectFinding reads what git, the forges' clients and the publishing tools print. The last word counts, since scripts retry.
func effectFinding(s *step, output string) finding {
	var f finding
	for line := range runner.Lines(output) {
		switch verdict := effectVerdict(s.effect, line); {
		case verdict == runner.Pass:
			f.pass, f.fail, f.sure = &runner.Signal{Line: line}, nil, true
		case verdict == runner.Fail && (f.fail == nil || f.pass != nil):
			f.pass, f.fail = nil, &runner.Signal{Line: line}
		case verdict == runner.Empty:
			f.empty = &runner.Signal{Line: line}
		case f.hint == nil && hasPrefix(line, "fatal:", "error:", "Error:", "ERROR"):
			f.hint = &runner.Signal{Line: line}
		}
	}
	return f
}

func effectVerdict(kind deed.Deed, line string) runner.Verdict {
	var passed, failed, empty bool
	switch kind {
	case deed.Commit:
		passed = isCommitLine(line)
		failed = hasPrefix(line, "husky - pre-commit", "husky - commit-msg", "error: gpg failed", "fatal: failed to write commit",
			"Author identity unknown", "error: Committing is not possible", "Aborting commit", "- hook id:") && !strings.Contains(line, "deprecated")
		empty = hasPrefix(line, "nothing to commit", "no changes added to commit", "nothing added to commit")
	case deed.Push:
		failed = hasPrefix(line, "! [rejected]", "! [remote rejected]", "error: failed to push", "error: src refspec", "remote: Permission to",
			"fatal: The current branch", "fatal: The upstream branch",
			"fatal: No configured push", "fatal: Could not read from remote", "fatal: Authentication failed",
			"fatal: unable to access", "fatal: could not read Username")
		passed = !failed && (line == "Everything up-to-date" || isPushLine(line))
	case deed.PullRequest:
		passed = strings.HasPrefix(line, "http") && contains(line, "/pull/", "/merge_requests/") && !strings.Contains(line, "/new")
		failed = hasPrefix(line, "pull request create failed", "aborted: you must first push") && !strings.Contains(line, "already exists")
		empty = strings.Contains(line, "pull request") && strings.Contains(line, "already exists")
	case deed.Merge:
		passed = hasPrefix(line, "Merge made by", "Fast-forward", "Already up to date") || strings.Contains(line, "erged pull request")
		failed = hasPrefix(line, "Automatic merge failed", "fatal: Not possible to fast-forward", "Merge with strategy") || strings.Contains(line, "is not mergeable")
	case deed.Tag:
		empty = strings.HasPrefix(line, "fatal: tag ") && strings.HasSuffix(line, "already exists")
	case deed.Publish:
		passed = hasPrefix(line, "Published ", "View at:", "Successfully registered gem") ||
			strings.HasPrefix(line, "+ ") && strings.Contains(line, "@") && strings.Count(line, " ") == 1
		failed = hasPrefix(line, "npm error code", "npm ERR! code", "error: failed to publish", "denied: ")
	case deed.Deploy:
		passed = hasPrefix(line, "Apply complete!", "STATUS: deployed", "Deploy complete", "Deployment complete")
		failed = hasPrefix(line, "Error: UPGRADE FAILED", "Error: INSTALLATION FAILED", "Deployment failed", "Deploy failed")
	}
	switch {
	case failed:
		return runner.Fail
	case passed:
		return runner.Pass
	case empty:
		return runner.Empty
	}
	return 0
}

// isCommitLine recognises "[main 1a2b3c4] Subject".
func isCommitLine(line string) bool {
	head, _, ok := strings.Cut(line, "] ")
	i := strings.LastIndexByte(head, ' ')
	return ok && line[0] == '[' && i > 0 && isHash(head[i+1:])
}

// isPushLine recognises "1a2b3c4..5d6e7f8  main -> main", but not a fetch's "-> origin/main".
func isPushLine(line string) bool {
	what, to, ok := strings.Cut(line, " -> ")
	first, _, _ := strings.Cut(strings.TrimPrefix(what, "+ "), "..")
	return ok && !hasPrefix(to, "origin/", "upstream/", "FETCH_HEAD") && (strings.HasPrefix(what, "* [new ") || isHash(first))
}

func isHash(s string) bool { return len(s) >= 7 && strings.Trim(s, "0123456789abcdef") == "" }
