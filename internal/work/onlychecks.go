package work

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// maxVetted is the length of the longest script that OnlyChecks accepts.
const maxVetted = 300

// OnlyChecks reports whether a script is nothing but tests, builds, linters and
// type checks, with cd, harmless settings and filters on their output. Only such
// a script may be named to an agent as something to run.
//
// Programs, subcommands, flags, tasks and settings all have to be on a list, so
// whatever is unknown is refused. A project's own task or script is taken at its
// name: what `make test` runs is the project's business.
func OnlyChecks(command string) bool {
	if len(command) > maxVetted || strings.ContainsFunc(command, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
		return false
	}
	checks := false
	for _, c := range shell.Literals(command) {
		switch {
		case c.Filter:
			if !isFilter(c.Words) {
				return false
			}
		case c.Words[0] == "cd" && len(c.Words) == 2 && !strings.ContainsAny(c.Words[1], " \n"):
		case isVettedCheck(withoutLauncher(withoutSettings(c.Words))):
			checks = true
		default:
			return false
		}
	}
	return checks
}

func every(words []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return !ok(w) })
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isFilter accepts a command that passes on a part of its input, and reads no file.
func isFilter(words []string) bool {
	patterns := 0
	for _, a := range words[1:] {
		letters := strings.Trim(strings.TrimPrefix(a, "-"), "0123456789")
		switch {
		case letters == "":
		case a[0] != '-':
			patterns++
		case strings.Trim(letters, "ABCEFcilnvw") != "":
			return false
		}
	}
	return oneOf(words[0], "head", "tail", "wc", "cat") && patterns == 0 || words[0] == "grep" && patterns == 1
}

// withoutSettings drops harmless environment settings and a time limit.
func withoutSettings(words []string) []string {
	for len(words) > 1 {
		name, value, set := strings.Cut(words[0], "=")
		switch {
		case words[0] == "env", set && isHarmlessSetting(name, value):
			words = words[1:]
		case words[0] == "timeout" && isNumber(strings.TrimRight(words[1], "sm")):
			words = words[2:]
		default:
			return words
		}
	}
	return words
}

func isHarmlessSetting(name, value string) bool {
	switch name {
	case "NODE_ENV", "RAILS_ENV", "MIX_ENV", "APP_ENV":
		return value == "test"
	case "CI", "NO_COLOR", "FORCE_COLOR", "TZ", "LANG", "LC_ALL", "DEBUG", "CGO_ENABLED", "GOOS", "GOARCH", "GOWORK", "RUST_BACKTRACE",
		"RUST_LOG", "PYTHONPATH", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
		return staysInside(value) && !strings.ContainsAny(value, " :")
	}
	return false
}

// withoutLauncher drops what finds the project's own copy of a tool.
func withoutLauncher(words []string) []string {
	switch word(words, 0) + " " + word(words, 1) {
	case "uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "pixi run", "bundle exec", "pnpm exec", "yarn exec", "go tool":
		words = words[2:]
	case "php artisan":
		return words[1:]
	case "mise exec":
		if word(words, 2) == "--" {
			words = words[3:]
		}
	}
	switch program := toolOnPath(word(words, 0)); {
	case oneOf(program, "python", "python3") && word(words, 1) == "-m":
		return words[2:]
	case oneOf(program, "npx", "bunx"):
		if isScriptedTool(word(words, 1)) {
			return words[1:]
		}
		return nil
	case oneOf(program, "pnpm", "yarn") && isScriptedTool(word(words, 1)):
		return words[1:]
	}
	return words
}

// isScriptedTool lists the checks that npx may start. It would download any other name.
func isScriptedTool(name string) bool {
	return oneOf(name, "jest", "vitest", "mocha", "ava", "playwright", "tsc", "vue-tsc", "eslint", "prettier", "biome", "oxlint", "stylelint",
		"next", "vite", "turbo")
}

// toolOnPath drops the folders in which projects keep their tools.
func toolOnPath(program string) string {
	if dir, name := path.Split(strings.TrimPrefix(program, "./")); oneOf(dir, "node_modules/.bin/", ".venv/bin/", "venv/bin/", "vendor/bin/") {
		return name
	}
	return program
}

func isVettedCheck(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program, args := toolOnPath(words[0]), words[1:]
	verb := word(args, 0)
	switch program {
	case "pytest", "unittest", "jest", "mocha", "ava", "rspec", "phpunit", "pest", "ctest", "bats", "tsc", "vue-tsc", "mypy", "pyright",
		"flake8", "pylint", "eslint", "oxlint", "stylelint", "rubocop", "shellcheck", "staticcheck", "phpstan", "vitest", "actionlint":
		return areVetted(args) && !anyOf(args, "init", "watch")
	case "prettier", "black", "isort":
		return slices.Contains(args, "--check") && areVetted(args)
	case "gofmt":
		return verb == "-l" && areVetted(args[1:]) && !slices.Contains(args, "-w")
	case "node":
		return verb == "--test" && areVetted(args[1:])
	case "go", "cargo", "dotnet", "swift", "mix", "dart", "flutter", "deno", "zig", "bazel", "rails", "artisan", "playwright", "next", "vite",
		"ruff", "biome", "golangci-lint":
		return isCheckVerb(program, args) && areVetted(args[1:])
	case "make", "just", "task", "rake", "turbo", "mvn", "./mvnw", "gradle", "./gradlew", "sbt", "tox":
		return areTasks(program, args)
	case "npm", "pnpm", "yarn", "bun", "composer", "mise":
		return isScriptRun(args)
	case "python", "python3", "bash", "sh":
		if verb == "manage.py" {
			return word(args, 1) == "test" && areVetted(args[2:])
		}
		return isCheckScript(verb) && len(args) == 1
	}
	return strings.Contains(program, "/") && isCheckScript(program) && len(args) == 0
}

func isCheckVerb(program string, args []string) bool {
	switch verb := word(args, 0); verb {
	case "test", "build", "check", "vet", "lint", "clippy", "analyze", "credo", "compile":
		return program != "zig" || every(args[1:], isCheckName)
	case "fmt", "format":
		return slices.Contains(args, "--check")
	case "run":
		return program == "golangci-lint"
	}
	return false
}

// areTasks accepts the arguments of a program that runs every task that it is given.
func areTasks(program string, args []string) bool {
	tasks := 0
	for i := 0; i < len(args); i++ {
		switch a := args[i]; {
		case oneOf(a, "-C", "-pl", "--tests") && staysInside(word(args, i+1)):
			i++
		case oneOf(a, "-q", "-B", "-k", "--quiet", "--no-daemon", "--offline"), a == "run" && program == "turbo", a == "-e" && program == "tox",
			strings.HasPrefix(a, "-j") && isNumber(a[2:]), strings.HasPrefix(a, "-Dtest=") && staysInside(a):
		case isCheckName(a), contains(program, "gradle") && oneOf(a, "spotlessCheck", "ktlintCheck", "checkstyleMain", "detekt"), a == "package" && contains(program, "mvn"):
			tasks++
		default:
			return false
		}
	}
	return tasks > 0 || oneOf(program, "make", "tox")
}

// isScriptRun accepts the arguments of a package manager that runs one of the project's scripts.
func isScriptRun(args []string) bool {
	for {
		switch a := word(args, 0); {
		case oneOf(a, "--filter", "-F", "--prefix", "-C", "--workspace", "workspace") && staysInside(word(args, 1)):
			args = from(args, 2)
		case oneOf(a, "-r", "-s", "--silent"):
			args = args[1:]
		case a == "run":
			return isCheckName(word(args, 1)) && areVetted(args[2:])
		default:
			// Without "run", ci is the package manager's own command, which installs.
			return a != "ci" && isCheckName(a) && areVetted(args[1:])
		}
	}
}

func isCheckScript(file string) bool {
	name := path.Base(file)
	return staysInside(file) && !strings.ContainsAny(file, " =*") && file[:min(1, len(file))] != "-" && isCheckName(strings.TrimSuffix(name, path.Ext(name)))
}

// isCheckName accepts the name of a task that is made of words for checks, and of words that only narrow them.
func isCheckName(name string) bool {
	words := strings.FieldsFunc(name, isSeparator)
	isCheck := func(w string) bool {
		return kindNamed(w) != "" && !oneOf(w, "format", "fmt") || oneOf(w, "check", "checks", "ci", "verify", "validate", "coverage")
	}
	narrows := func(w string) bool {
		return oneOf(w, "run", "all", "fast", "quick", "short", "race", "cov", "format", "fmt", "go", "py", "js", "ts", "css", "md", "docs",
			"api", "web", "app", "ui", "cli", "core", "lib", "client", "server", "frontend", "backend")
	}
	return !strings.HasPrefix(name, "-") && slices.ContainsFunc(words, isCheck) && every(words, func(w string) bool { return isCheck(w) || narrows(w) })
}

// areVetted accepts paths inside the project, names of tests, and flags that choose what to check or how much to print.
func areVetted(args []string) bool {
	const maxFilterWords = 5
	for i, a := range args {
		flag, value, _ := strings.Cut(a, "=")
		switch {
		case !strings.HasPrefix(a, "-"):
			isFilter := i > 0 && oneOf(args[i-1], "-k", "-m", "-t", "-g", "--grep") && strings.Count(a, " ") < maxFilterWords
			if !staysInside(a) || flag != a || strings.Contains(a, " ") && !isFilter {
				return false
			}
		case !isVettedFlag(flag) || !staysInside(value) || strings.Contains(value, " "):
			return false
		}
	}
	return true
}

func staysInside(p string) bool {
	return !isAbsolute(p) && !underAny(p, "..") && !contains(p, "://", "\n")
}

func isVettedFlag(flag string) bool {
	switch strings.TrimLeft(flag, "-") {
	case "", "v", "vv", "q", "qq", "x", "xvs", "s", "k", "m", "t", "g", "n", "p", "b", "j", "D", "verbose", "quiet", "silent", "no-color", "color", "json",
		"tb", "no-header", "nocapture", "output-on-failure", "pretty", "no-fail-fast", "failfast", "bail", "maxfail", "lf", "timeout",
		"run", "grep", "filter", "testNamePattern", "testPathPattern", "testPathPatterns", "count", "race", "short", "tags", "shuffle",
		"cover", "coverage", "cov", "runInBand", "ci", "parallel", "check", "noEmit", "build", "project", "strict", "max-warnings", "ext",
		"all", "workspace", "all-targets", "all-features", "features", "lib", "test", "tests", "doc", "package", "release", "locked", "offline",
		"no-restore", "no-build", "test-dir":
		return true
	}
	return false
}
