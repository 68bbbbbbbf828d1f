package work

import (
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// tasksOf returns the tasks that a task runner is asked for, and the arguments passed on to them.
func tasksOf(c *shell.Command) (tasks, args []string) {
	switch c.Name {
	case "make", "gmake":
		for _, target := range c.Operands("-C", "-f", "-j", "-l") {
			if !strings.Contains(target, "=") {
				tasks = append(tasks, target)
			}
		}
		if len(tasks) == 0 {
			tasks = []string{"all"}
		}
		return tasks, nil
	case "npm", "pnpm", "yarn", "bun", "composer", "just", "task", "mise", "turbo", "nx", "lerna", "rake", "invoke", "poe",
		"pdm", "hatch", "pixi", "devbox", "mage", "moon", "deno":
	default:
		return nil, nil
	}
	for i := 0; i < len(c.Args); i++ {
		switch a := c.Args[i]; {
		case oneOf(a, "--prefix", "-C", "--dir", "--cwd", "--filter", "-F", "--workspace", "workspace", "-f", "-d"),
			a == "-w" && c.Name == "npm":
			i++
		case strings.HasPrefix(a, "-"), oneOf(a, "run", "run-script", "run-many", "affected", "task"):
		default:
			return c.Args[i : i+1], c.Args[i+1:]
		}
	}
	return nil, nil
}

// taskCheck recognises a project's task by its name.
func taskCheck(c *shell.Command) *check {
	tasks, args := tasksOf(c)
	var family runner.Family
	if oneOf(c.Name, "npm", "pnpm", "yarn", "bun", "turbo", "nx", "lerna", "deno") {
		family = runner.JS
		if tool := (shell.Command{Name: word(tasks, 0), Args: args}); tool.Name != c.Name {
			if k := testRunner(&tool); k != nil {
				return k
			}
			if k := analyser(&tool); k != nil && !isFormatter(&tool) {
				return k
			}
		}
	}
	var k *check
	for _, task := range tasks {
		if c.Name == "bun" && isSource(task) {
			return nil
		}
		next := checkNamed(task)
		if next == nil {
			continue
		}
		if k != nil {
			next.also |= k.also | k.kind.topic()
		}
		k = next
	}
	if k == nil {
		return nil
	}
	variant := k.variant
	k.family, k.scope = family, scopeOf(family, args)
	k.variant, k.dir = variant, c.Value("--prefix", "-C", "--dir", "--cwd")
	if part := c.Value("--filter", "-F", "--workspace", "workspace"); part != "" && part != "*" && len(k.targets) == 0 {
		k.targets, k.filters = []string{path.Base(part)}, nil
	}
	return k
}

// checkNamed tells from the name of a task or script, such as "test:unit", what it checks.
func checkNamed(name string) *check {
	k := &check{task: name}
	var others []string
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	for _, w := range words {
		kind := kindNamed(w)
		switch {
		case oneOf(w, "install", "setup", "clean", "watch", "dev", "generate", "gen", "create", "seed", "reset", "up", "down", "server", "deploy"):
			return nil
		case kind != "" && k.kind == "":
			k.kind = kind
		case kind != "" && kind != Tests:
			k.also |= kind.topic()
		case !oneOf(w, "run", "all", "ci", "check", "fix", "test", "tests", "coverage", "cov"):
			others = append(others, w)
		}
		if oneOf(w, "e2e", "integration", "unit") && kind == k.kind && len(others) == 0 {
			others = append(others, w)
		}
	}
	k.variant = strings.Join(others, " ")
	switch {
	case k.kind == "" && name == "all":
		k.kind, k.also = Build, runner.Any
	case k.kind == "" && anyOf(words, "check", "checks", "ci", "verify", "validate", "precommit", "qa", "quality", "preflight"):
		k.kind, k.also = Lint, runner.Any
	case k.kind == "":
		return nil
	case k.kind == Tests && k.variant == "":
		k.also = runner.Any
	default:
		// A project's task often runs a compiler or a linter too.
		k.also |= runner.Any &^ runner.Tests
	}
	return k
}

func kindNamed(word string) CheckKind {
	switch word {
	case "test", "tests", "t", "spec", "specs", "e2e", "unit", "integration", "unittest", "runtests", "pytest", "jest", "vitest", "smoke",
		"regress", "regression":
		return Tests
	case "build", "compile":
		return Build
	case "lint", "eslint", "clippy", "vet", "format", "fmt":
		return Lint
	case "typecheck", "types", "type", "tsc", "mypy", "typing":
		return Types
	}
	return ""
}

// scriptOf returns the file that a command runs as a script.
func scriptOf(c *shell.Command) string {
	switch c.Name {
	case "python", "node", "bash", "sh", "zsh", "ruby", "php", "perl", "tsx", "ts-node", "bun", "rscript", "lua", "pwsh":
		if c.Has("-c", "-e", "-", "-n", "--check") {
			return ""
		}
		for _, a := range c.Args {
			if !strings.HasPrefix(a, "-") && a != "run" {
				return a
			}
		}
		return ""
	}
	if strings.Contains(c.Program, "/") || strings.HasSuffix(c.Name, ".sh") {
		return c.Program
	}
	return ""
}

// scriptCheck recognises a home-made check, such as ./run_tests.sh, by its name.
func scriptCheck(c *shell.Command) *check {
	script := scriptOf(c)
	if script == "" {
		return nil
	}
	base := baseName(script)
	k := checkNamed(strings.TrimSuffix(base, path.Ext(base)))
	// Only a test is told by one word of a longer name: build_index.py is no build.
	if k == nil || k.kind != Tests && k.variant != "" {
		return nil
	}
	k.script, k.task = true, ""
	if k.variant != "" {
		k.scope = scope{targets: []string{path.Clean(script)}}
	}
	if family := familyOf(base); family != runner.Shell {
		k.family = family
	}
	return k
}
