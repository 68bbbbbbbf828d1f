package runner

import "strings"

// troubleLine recognises a command that never got as far as checking anything:
// a typo, a missing program or path, or a sandbox or network in the way.
func troubleLine(line string) Signal {
	if !mayBeTrouble(line) {
		return Signal{}
	}
	lower := strings.ToLower(line)
	if isMissing(lower) || isMisused(lower) || isObstructed(lower) {
		return Signal{Topic: Any, Verdict: Unable, Weight: Summary}
	}
	return Signal{}
}

// mayBeTrouble keeps the long lists below away from ordinary lines: such a
// message starts with who is complaining, or with one of a few words.
func mayBeTrouble(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	switch first {
	case "npm", "error", "ERROR", "Unknown", "Unrecognized", "Invalid", "Cannot", "Could", "Task", "The", "flag", "no", "No",
		"stat", "pattern", "open", "mise", "MSBUILD", "ESLint", "Error", "failed", "directory", "package", "ERR_PNPM_NO_SCRIPT",
		"ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL", "ERR_PNPM_NO_IMPORTER_MANIFEST_FOUND", "level=error", "●":
		return true
	}
	if strings.HasSuffix(first, ":") {
		return strings.Count(first, ":") == 1 || strings.HasPrefix(rest, "command not found") || strings.HasPrefix(first, "(eval)") || strings.HasPrefix(first, "zsh")
	}
	return strings.HasPrefix(rest, "is not recognized as") || strings.HasPrefix(rest, ": The term")
}

func isMissing(line string) bool {
	shell := hasPrefix(line, "bash:", "sh:", "zsh:", "/bin/", "/usr/bin/", "(eval)", "env:", "timeout:", "make:", "cd:", "stat ")
	return shell && contains(line, "not found", "no such file", "permission denied", "no matches found") ||
		strings.Contains(line, "no module named") && !hasPrefix(line, "modulenotfounderror", "importerror") ||
		contains(line, "command not found", "is not recognized as", "missing script", "script not found", "no such command",
			"no makefile found", "file or directory not found", "can't open file", "could not find `cargo.toml`",
			"cannot find main module", "go.mod file not found", "does not contain main module", "no go files in",
			"matched no packages", "is not in std", "does not contain recipe", "no justfile found", "no task ",
			"could not determine executable", "could not read package.json", "failed to spawn", "no pom in this directory",
			"not found in root project", "err_pnpm_no_", "couldn't find a", "couldn't find an eslint", "no test target named",
			"did not match any packages", "no library targets found", "msb1003", "no files matching the pattern") ||
		strings.Contains(line, "no rule to make target") && !strings.Contains(line, "needed by") ||
		strings.Contains(line, `command "`) && strings.Contains(line, "not found") ||
		strings.HasPrefix(line, "error: not found: ")
}

func isMisused(line string) bool {
	return hasPrefix(line, "usage: ", "error: usage: ") ||
		contains(line, "unknown flag", "unknown option", "unknown command", "unknown argument", "unknown shorthand",
			"unrecognized argument", "unrecognized option", "unrecognized cli", "invalid option", "unexpected argument",
			"flag provided but not defined", "unknown lifecycle phase", "unknown compiler option", "bad option")
}

func isObstructed(line string) bool {
	return contains(line, "cannot connect to the docker daemon", "could not resolve host", "could not resolve dependencies",
		"temporary failure in name resolution", "failed to initialize build cache", "parallel golangci-lint is running",
		"operation not permitted", "read-only file system", "can't load config", "are not trusted", "is not trusted") ||
		strings.HasPrefix(line, "go: ") && contains(line, "dial tcp", "cannot ", "requires go")
}
