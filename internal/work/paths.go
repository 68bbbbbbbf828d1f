package work

import (
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

func baseName(p string) string { return p[strings.LastIndexAny(p, `/\`)+1:] }

func slashed(p string) string { return strings.ReplaceAll(p, `\`, "/") }

func isAbsolute(p string) bool { return strings.HasPrefix(p, "/") || len(p) > 1 && p[1] == ':' }

// knownDir keeps as much of a directory as can be compared with another.
func knownDir(dir string) string {
	if strings.Contains(dir, "$") {
		return ""
	}
	dir = slashed(dir) + "/"
	for hasPrefix(dir, "../", "./", "~/") {
		_, dir, _ = strings.Cut(dir, "/")
	}
	return strings.TrimSuffix(dir, "/")
}

// sameFile allows for either path being relative to a directory that is not known.
func sameFile(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	return a == b || strings.HasSuffix(a, b) && a[len(a)-len(b)-1] == '/'
}

// within reports whether p is dir or lies under it, with the same allowance.
func within(p, dir string) bool {
	return sameFile(p, dir) || strings.Contains("/"+p, "/"+strings.TrimPrefix(dir, "/")+"/")
}

// underAny reports whether p has a part with one of the names.
func underAny(p string, names ...string) bool {
	for part := range strings.SplitSeq(p, "/") {
		if oneOf(part, names...) {
			return true
		}
	}
	return false
}

// familyOf tells the language of a source file or manifest.
func familyOf(name string) runner.Family {
	switch name {
	case "go.mod":
		return runner.Go
	case "package.json", "tsconfig.json":
		return runner.JS
	case "pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini":
		return runner.Python
	case "Cargo.toml":
		return runner.Rust
	case "pom.xml":
		return runner.JVM
	case "Gemfile":
		return runner.Ruby
	case "composer.json":
		return runner.PHP
	case "CMakeLists.txt":
		return runner.C
	}
	switch path.Ext(name) {
	case ".go":
		return runner.Go
	case ".py", ".pyi", ".pyx":
		return runner.Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro":
		return runner.JS
	case ".rs":
		return runner.Rust
	case ".java", ".kt", ".kts", ".scala", ".groovy", ".gradle":
		return runner.JVM
	case ".cs", ".fs", ".vb", ".csproj":
		return runner.DotNet
	case ".rb", ".erb":
		return runner.Ruby
	case ".php":
		return runner.PHP
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu":
		return runner.C
	case ".swift":
		return runner.Swift
	case ".ex", ".exs":
		return runner.Elixir
	case ".dart":
		return runner.Dart
	case ".sh", ".bash", ".zsh", ".bats":
		return runner.Shell
	}
	return ""
}

// isSource reports whether a file is code, or the manifest of some.
func isSource(p string) bool {
	name := baseName(p)
	return familyOf(name) != "" ||
		oneOf(path.Ext(name), ".zig", ".hs", ".ml", ".lua", ".pl", ".pm", ".r", ".R", ".jl", ".clj", ".erl", ".sol", ".nix", ".m",
			".mm", ".gd", ".ino", ".f90", ".nim", ".cr", ".elm", ".cljs", ".luau", ".ps1", ".sv", ".vhd", ".asm", ".hx", ".el")
}

// isRelevant reports whether a change to a file could alter a check's result. Data
// and settings could too, but mostly do not, and so are given the benefit of the doubt.
func isRelevant(p string) bool {
	name := baseName(p)
	script := !strings.ContainsAny(name, ".$*") && name == strings.ToLower(name) && underAny(path.Dir(p), "bin", "libexec", "completions", "functions")
	return (isSource(p) || script) && !isGenerated(p) && !isScratch(p) &&
		!underAny(path.Dir(p), "docs", "doc", ".github", ".claude", ".codex", ".cursor", ".gemini", ".vscode", ".git")
}

// Prose reports whether the file is documentation, which no check reads.
func (c Change) Prose() bool {
	return oneOf(strings.ToLower(path.Ext(c.Path)), ".md", ".mdx", ".rst", ".adoc") || hasPrefix(baseName(c.Path), "LICENSE", "README", "CHANGELOG")
}

// isAncillary reports whether a file is code that a project's checks seldom reach.
func isAncillary(p string) bool {
	return oneOf(path.Base(path.Dir(p)), "examples", "example", "scripts", "benchmarks") ||
		hasPrefix(baseName(p), "demo.", "demo_", "example.", "example_", "verify.", "verify_", "benchmark.")
}

func isTest(p string) bool {
	name := baseName(p)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return isSource(name) && (strings.HasPrefix(stem, "test_") || oneOf(stem, "test", "tests", "conftest") ||
		hasSuffix(stem, "_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests", ".cy") ||
		underAny(path.Dir(p), "test", "tests", "__tests__", "spec", "e2e"))
}

// isTemporary reports whether p lies in the system's folder for temporary files. A whole project may.
func isTemporary(p string) bool {
	return hasPrefix(p, "/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/dev/shm/", "$TMP", "${TMP") ||
		p == "/tmp" || strings.Contains(p, "/AppData/Local/Temp/")
}

// isScratch reports whether a file is surely not part of the project.
func isScratch(p string) bool {
	dir := path.Dir(p)
	return oneOf(dir, "/tmp", "/var/tmp", "/private/tmp", "tmp", "/tmp/mktemp") || underAny(dir, "scratch", "scratchpad", ".tmp") ||
		hasPrefix(baseName(p), "tmp_", "temp_", "scratch", "debug_", "repro.", "repro_", "reproduce")
}

func isGenerated(p string) bool {
	return underAny(p, "node_modules", "dist", "build", "target", "out", "coverage", "__pycache__", ".venv", "venv", ".next",
		".cache", ".pytest_cache", ".turbo", "obj")
}
