package work

import (
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// effectOf recognises the side effects of programs other than git.
func effectOf(c *shell.Command) EffectKind {
	words := c.Operands("-R", "--repo", "-n", "--namespace", "--context", "--profile", "--project")
	verb, object := word(words, 0), word(words, 1)
	switch c.Name {
	case "gh", "glab":
		return forgeEffect(c, verb, object)
	case "cargo", "poetry", "uv", "hatch", "flit", "pdm", "vsce", "changeset", "deno", "jsr", "dart":
		return effectIf(verb == "publish", Publish)
	case "twine", "gem", "docker", "podman", "dotnet", "nuget":
		return effectIf(oneOf(verb, "upload", "push") || object == "push" || c.Has("--push"), Publish)
	case "goreleaser", "semantic-release":
		return effectIf(!c.Has("--snapshot", "check", "build"), Publish)
	case "mvn", "mvnw", "gradle", "gradlew":
		return effectIf(anyOf(words, "deploy", "publish"), Publish)
	case "kubectl":
		if verb == "wait" || verb == "rollout" && object == "status" {
			return Watch
		}
		return effectIf(verb == "apply" || verb == "set" && object == "image" || verb == "rollout" && object == "restart", Deploy)
	case "argocd":
		if object == "wait" {
			return Watch
		}
		return effectIf(object == "sync", Deploy)
	case "helm":
		return effectIf(oneOf(verb, "install", "upgrade"), Deploy)
	case "terraform", "tofu", "pulumi", "railway":
		return effectIf(oneOf(verb, "apply", "up"), Deploy)
	case "vercel":
		return effectIf(oneOf(verb, "", "deploy"), Deploy)
	case "fly", "flyctl", "netlify", "wrangler", "firebase", "serverless", "sls", "cdk", "sam", "sst", "kamal", "cap", "eb", "gcloud",
		"aws", "az", "supabase", "modal", "convex":
		return effectIf(anyOf(words, "deploy", "update-service", "update-function-code"), Deploy)
	case "ansible-playbook":
		return effectIf(!c.Has("--check", "--syntax-check"), Deploy)
	}
	if tasks, _ := tasksOf(c); len(tasks) > 0 {
		return effectNamed(tasks[len(tasks)-1])
	}
	script := scriptOf(c)
	return effectNamed(strings.TrimSuffix(baseName(script), path.Ext(script)))
}

func effectIf(ok bool, kind EffectKind) EffectKind {
	if ok {
		return kind
	}
	return ""
}

// effectNamed goes by the name of a task or script.
func effectNamed(name string) EffectKind {
	words := strings.FieldsFunc(name, isSeparator)
	switch {
	case anyOf(words, "test", "check", "dry", "status", "build", "notes"):
		return ""
	case anyOf(words, "deploy", "redeploy"):
		return Deploy
	}
	return effectIf(oneOf(word(words, 0), "publish", "release"), Publish)
}

func forgeEffect(c *shell.Command, noun, verb string) EffectKind {
	request := noun == "pr" || noun == "mr"
	switch {
	case request && verb == "create":
		return PullRequest
	case request && verb == "merge":
		return Merge
	case noun == "release" && verb == "create":
		return Publish
	case request && (verb == "checks" || strings.Contains(c.Value("--json"), "statusCheckRollup")):
		return Watch
	}
	return effectIf(oneOf(noun, "run", "ci") && oneOf(verb, "watch", "view", "list", "status") && !c.Has("--log", "--log-failed"), Watch)
}

// toolEffect goes by the words of a tool's name, such as create_pull_request.
func toolEffect(words []string) EffectKind {
	switch {
	case anyOf(words, "comment", "review", "update", "status", "logs", "message"):
		return ""
	case anyOf(words, "create", "open") && (anyOf(words, "pr", "mr") || anyOf(words, "pull", "merge") && anyOf(words, "request")):
		return PullRequest
	case anyOf(words, "merge"):
		return Merge
	case anyOf(words, "commit"):
		return Commit
	case anyOf(words, "push") && anyOf(words, "git", "files", "branch"):
		return Push
	case anyOf(words, "deploy"):
		return Deploy
	}
	return effectIf(anyOf(words, "publish") || anyOf(words, "create") && anyOf(words, "release"), Publish)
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
	case s.effect == Watch:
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
	r.Effects = append(r.Effects, e)
	if e.Result != Unable && e.Result != Failed && (s.effect == Commit || s.effect == Push) {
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

func effectVerdict(kind EffectKind, line string) runner.Verdict {
	var passed, failed, empty bool
	switch kind {
	case Commit:
		passed = isCommitLine(line)
		failed = hasPrefix(line, "husky - pre-commit", "husky - commit-msg", "error: gpg failed", "fatal: failed to write commit",
			"Author identity unknown", "error: Committing is not possible", "Aborting commit", "- hook id:") && !strings.Contains(line, "deprecated")
		empty = hasPrefix(line, "nothing to commit", "no changes added to commit", "nothing added to commit")
	case Push:
		failed = hasPrefix(line, "! [rejected]", "! [remote rejected]", "error: failed to push", "error: src refspec", "remote: Permission to",
			"fatal: The current branch", "fatal: The upstream branch",
			"fatal: No configured push", "fatal: Could not read from remote", "fatal: Authentication failed",
			"fatal: unable to access", "fatal: could not read Username")
		passed = !failed && (line == "Everything up-to-date" || isPushLine(line))
	case PullRequest:
		passed = strings.HasPrefix(line, "http") && contains(line, "/pull/", "/merge_requests/") && !strings.Contains(line, "/new")
		failed = hasPrefix(line, "pull request create failed", "aborted: you must first push") && !strings.Contains(line, "already exists")
		empty = strings.Contains(line, "pull request") && strings.Contains(line, "already exists")
	case Merge:
		passed = hasPrefix(line, "Merge made by", "Fast-forward", "Already up to date") || strings.Contains(line, "erged pull request")
		failed = hasPrefix(line, "Automatic merge failed", "fatal: Not possible to fast-forward", "Merge with strategy") || strings.Contains(line, "is not mergeable")
	case Tag:
		empty = strings.HasPrefix(line, "fatal: tag ") && strings.HasSuffix(line, "already exists")
	case Publish:
		passed = hasPrefix(line, "Published ", "View at:", "Successfully registered gem") ||
			strings.HasPrefix(line, "+ ") && strings.Contains(line, "@") && strings.Count(line, " ") == 1
		failed = hasPrefix(line, "npm error code", "npm ERR! code", "error: failed to publish", "denied: ")
	case Deploy:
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
