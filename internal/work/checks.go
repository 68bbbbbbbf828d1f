package work

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// A check is a command recognised as examining the work.
type check struct {
	kind    CheckKind
	command string
	family  runner.Family
	// also is the other kinds that it examines on the way, or may.
	also runner.Topic
	// tool is set where a pass by one tool says nothing of another's findings, as with linters.
	tool string
	// task is the name that a task runner was given.
	task string
	// script marks a home-made script, or a command known only by its output.
	script bool
	// quiet means that a pass prints nothing.
	quiet bool
	scope
}

func (k CheckKind) topic() runner.Topic {
	switch k {
	case Tests:
		return runner.Tests
	case Build:
		return runner.Build
	case Lint:
		return runner.Lint
	case Types:
		return runner.Types
	}
	return 0
}

// compiles is what a compiler examines.
const compiles = runner.Build | runner.Types

// checkOf recognises a check by its command alone.
func checkOf(c *shell.Command) *check {
	for _, recognise := range [...]func(*shell.Command) *check{testRunner, analyser, toolchain, taskCheck, scriptCheck} {
		if k := recognise(c); k != nil {
			k.dir = knownDir(shell.Join(c.Dir, k.dir))
			return k
		}
	}
	return nil
}

func tests(f runner.Family, also runner.Topic, args []string) *check {
	return &check{kind: Tests, family: f, also: also, scope: scopeOf(f, args)}
}

func examines(kind CheckKind, f runner.Family, also runner.Topic, args []string) *check {
	return &check{kind: kind, family: f, also: also, scope: scope{targets: scopeOf(f, args).targets}}
}

func quietly(k *check) *check {
	k.quiet = true
	return k
}

func named(tool string, k *check) *check {
	k.tool = tool
	return k
}

func testRunner(c *shell.Command) *check {
	verb, rest := word(c.Args, 0), from(c.Args, 1)
	switch c.Name {
	case "pytest", "py.test", "unittest", "nose2", "nosetests", "doctest":
		return tests(runner.Python, 0, c.Args)
	case "tox", "nox":
		return tests(runner.Python, runner.Any, nil)
	case "jest", "vitest", "mocha", "ava", "tap", "jasmine", "karma":
		return tests(runner.JS, 0, c.Args)
	case "node", "tsx":
		if c.Has("--test") {
			return tests(runner.JS, 0, c.Args)
		}
	case "playwright", "cypress":
		if oneOf(verb, "test", "run") {
			k := tests(runner.JS, 0, rest)
			k.variant = "e2e"
			return k
		}
	case "gotestsum", "ginkgo":
		return tests(runner.Go, compiles, c.Args)
	case "rspec":
		return tests(runner.Ruby, 0, c.Args)
	case "phpunit", "pest", "paratest":
		return tests(runner.PHP, 0, c.Args)
	case "ctest":
		return tests(runner.C, 0, c.Args)
	case "bats", "shellspec", "prove":
		return tests(runner.Shell, 0, c.Args)
	case "ceedling", "behat", "behave", "cucumber", "cucumber-js", "busted", "robot":
		if c.Name != "ceedling" || strings.HasPrefix(verb, "test") {
			return tests("", 0, nil)
		}
	case "rscript", "julia":
		if contains(c.Value("-e"), "::test(", "test_dir(", "test_check(", "Pkg.test(") {
			return tests("", 0, nil)
		}
	case "python":
		if baseName(verb) == "manage.py" && word(rest, 0) == "test" {
			return tests(runner.Python, 0, rest[1:])
		}
	}
	if family := testsBySubcommand(c.Name); family != "" && verb == "test" {
		return tests(family, 0, rest)
	}
	return nil
}

func testsBySubcommand(name string) runner.Family {
	switch name {
	case "bun", "deno", "ng", "react-scripts":
		return runner.JS
	case "manage.py", "django-admin":
		return runner.Python
	case "rails":
		return runner.Ruby
	case "artisan":
		return runner.PHP
	}
	return ""
}

// analyser recognises linters and type checkers.
func analyser(c *shell.Command) *check {
	var family runner.Family
	switch c.Name {
	case "tsc", "vue-tsc", "tsgo", "svelte-check":
		k := quietly(examines(Types, runner.JS, runner.Build, c.Args))
		k.dir = strings.TrimSuffix(c.Value("-p", "--project"), "tsconfig.json")
		return k
	case "mypy", "pyright", "basedpyright", "ty", "pyrefly":
		return named(c.Name, examines(Types, runner.Python, runner.Lint, c.Args))
	case "phpstan", "psalm":
		return named(c.Name, examines(Types, runner.PHP, runner.Lint, c.Args))
	case "golangci-lint", "staticcheck", "revive":
		return quietly(named(c.Name, examines(Lint, runner.Go, compiles, c.Args)))
	case "gofmt", "goimports", "gofumpt":
		family = runner.Go
	case "eslint", "biome", "oxlint", "prettier", "stylelint", "standard", "xo":
		family = runner.JS
	case "ruff", "flake8", "pylint", "black", "isort", "pycodestyle", "pyflakes":
		family = runner.Python
	case "rubocop", "standardrb":
		family = runner.Ruby
	case "phpcs", "pint":
		family = runner.PHP
	case "clang-tidy", "cppcheck", "clang-format":
		family = runner.C
	case "ktlint", "detekt", "checkstyle":
		family = runner.JVM
	case "swiftlint":
		family = runner.Swift
	case "shellcheck", "shfmt", "hadolint", "yamllint", "actionlint", "markdownlint", "markdownlint-cli2", "tflint":
		family = runner.Shell
	case "pre-commit", "prek", "lefthook":
		if c.Has("run") {
			return named(c.Name, examines(Lint, "", runner.Any, nil))
		}
		return nil
	default:
		return nil
	}
	if c.Has("--init", "init") {
		return nil
	}
	tool := c.Name
	if c.Has("format") {
		tool += " format"
	}
	return quietly(named(tool, examines(Lint, family, 0, c.Args)))
}

// toolchain recognises compilers, and the tools that do everything for their language.
func toolchain(c *shell.Command) *check {
	verb, rest := word(c.Args, 0), from(c.Args, 1)
	switch c.Name {
	case "go":
		return goCheck(c)
	case "cargo":
		return cargoCheck(c)
	case "mvn", "mvnw", "gradle", "gradlew", "sbt":
		return jvmCheck(c)
	case "dotnet":
		return bySubcommand(runner.DotNet, verb, rest)
	case "swift":
		return bySubcommand(runner.Swift, verb, rest)
	case "mix":
		return bySubcommand(runner.Elixir, verb, rest)
	case "dart", "flutter":
		return bySubcommand(runner.Dart, verb, rest)
	case "deno", "next", "nuxt", "astro", "vite", "ng", "react-scripts":
		return bySubcommand(runner.JS, verb, nil)
	case "bazel", "zig", "stack", "cabal", "dune", "forge", "meson", "nix", "lein", "hardhat", "gleam", "buck2", "pants",
		"pio", "platformio", "west", "idf.py", "anchor", "truffle", "scarb", "spago", "nimble", "xmake", "tuist", "dub", "fpm":
		return bySubcommand("", verb, rest)
	case "dbt":
		if verb == "build" {
			return examines(Build, "", runner.Any, rest)
		}
		return bySubcommand("", verb, rest)
	case "xcodebuild":
		if c.Has("test") {
			k := tests(runner.Swift, compiles, nil)
			k.filters = slices.DeleteFunc(slices.Clone(c.Args), func(a string) bool { return !strings.HasPrefix(a, "-only-testing") })
			return k
		}
		return examines(Build, runner.Swift, compiles, nil)
	case "webpack", "rollup", "esbuild", "tsup":
		return examines(Build, runner.JS, 0, nil)
	case "gcc", "g++", "cc", "c++", "clang", "clang++":
		return quietly(examines(Build, runner.C, compiles, c.Args))
	case "rustc":
		return quietly(examines(Build, runner.Rust, compiles, c.Args))
	case "javac":
		return quietly(examines(Build, runner.JVM, compiles, c.Args))
	case "py_compile", "compileall":
		return quietly(examines(Build, runner.Python, 0, c.Args))
	case "cmake", "ninja":
		if c.Name == "ninja" || c.Has("--build") {
			return examines(Build, runner.C, compiles, nil)
		}
	case "docker", "podman":
		if c.Has("build") {
			return named("docker", examines(Build, "", runner.Any, nil))
		}
	}
	return nil
}

func bySubcommand(f runner.Family, verb string, args []string) *check {
	switch verb {
	case "test", "runtest":
		return tests(f, compiles, args)
	case "build", "compile":
		return examines(Build, f, runner.Lint|runner.Types, args)
	case "check":
		return examines(Types, f, runner.Build, args)
	case "lint", "analyze", "credo", "format", "fmt":
		return named(verb, examines(Lint, f, runner.Types, args))
	}
	return nil
}

func goCheck(c *shell.Command) *check {
	args, dir := c.Args, c.Value("-C")
	if word(args, 0) == "-C" {
		args = from(args, 2)
	}
	var k *check
	switch verb, rest := word(args, 0), from(args, 1); {
	case verb == "build" || verb == "install" && !strings.Contains(strings.Join(rest, " "), "@"):
		k = quietly(examines(Build, runner.Go, compiles, rest))
	case verb == "vet":
		k = quietly(named("vet", examines(Lint, runner.Go, compiles, rest)))
	case verb != "test":
		return nil
	case c.Has("-c") || c.Has("-run") && (c.Has("-bench", "-fuzz") || c.Value("-run") == "^$"):
		k = examines(Build, runner.Go, compiles, rest)
	default:
		k = tests(runner.Go, compiles, rest)
	}
	k.dir = dir
	return k
}

func cargoCheck(c *shell.Command) *check {
	args := c.Args
	if strings.HasPrefix(word(args, 0), "+") {
		args = args[1:]
	}
	switch verb, rest := word(args, 0), from(args, 1); {
	case oneOf(verb, "build", "b", "check", "c"), verb == "test" && c.Has("--no-run"):
		return examines(Build, runner.Rust, compiles, rest)
	case oneOf(verb, "test", "t", "nextest"):
		return tests(runner.Rust, compiles, rest)
	case verb == "clippy":
		return named(verb, examines(Lint, runner.Rust, compiles, nil))
	case verb == "fmt":
		return quietly(named(verb, examines(Lint, runner.Rust, 0, nil)))
	}
	return nil
}

func jvmCheck(c *shell.Command) *check {
	goals := strings.ToLower(strings.Join(c.Operands("-x", "-pl", "-f", "--tests"), " "))
	switch {
	case contains(goals, "test", "verify") && !strings.Contains(goals, "compile") && !skipsTests(c):
		return tests(runner.JVM, compiles, c.Args)
	case contains(" "+goals+" ", " check ", " build ") && !skipsTests(c):
		return examines(Build, runner.JVM, runner.Any, nil) // it includes the linters that are named beside it
	case contains(goals, "checkstyle", "spotless", "lint", "detekt", "spotbugs", "pmd"):
		return examines(Lint, runner.JVM, 0, nil)
	case contains(goals, "compile", "assemble", "classes"), skipsTests(c):
		return examines(Build, runner.JVM, compiles, nil)
	case contains(goals, "build", "package", "install", "check"):
		return examines(Build, runner.JVM, runner.Any, nil)
	}
	return nil
}

func skipsTests(c *shell.Command) bool {
	return c.Has("-DskipTests", "-Dmaven.test.skip") || c.Value("-x") == "test"
}
