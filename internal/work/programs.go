package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// natureOf knows the everyday programs, leaving aside their redirections.
func natureOf(c *shell.Command) nature {
	switch c.Name {
	case "", "cd", "pushd", "popd", "pwd", "ls", "dir", "tree", "echo", "printf", "true", "false", ":", "test", "[", "wc", "stat",
		"file", "du", "df", "which", "type", "command", "whereis", "whoami", "id", "uname", "hostname", "date", "env", "printenv",
		"set", "unset", "export", "exit", "sleep", "wait", "clear", "read", "ps", "pgrep", "lsof", "ss", "netstat",
		"free", "nproc", "uptime", "basename", "dirname", "realpath", "readlink", "md5sum", "sha1sum", "sha256sum", "shasum",
		"cmp", "seq", "fd", "jobs", "history", "man", "dig", "nslookup", "ping", "bc", "expr", "break", "continue", "trap",
		"get-childitem", "get-location", "test-path":
		return looks
	case "cat", "bat", "head", "tail", "less", "more", "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "jq", "cut", "sort", "uniq",
		"tr", "nl", "tac", "rev", "column", "paste", "comm", "diff", "od", "xxd", "hexdump", "strings", "zcat", "base64", "fold",
		"journalctl", "dmesg", "objdump", "readelf", "nm", "get-content", "select-string", "select-object", "tee":
		return prints
	case "sed", "gsed", "awk", "gawk", "yq":
		if editsInPlace(c) {
			return acts
		}
		return prints
	case "source", ".":
		if contains(word(c.Args, 0), "activate", "env", "rc", "profile", "nvm") {
			return looks
		}
	case "perl":
		if editsInPlace(c) {
			return acts
		}
	case "find":
		return findNature(c)
	case "curl", "wget", "http":
		if c.Name == "wget" || c.Has("-d", "--data", "--data-raw", "--data-binary", "--json", "-F", "-T", "-X", "-O") {
			return generates
		}
		return prints
	case "cp", "mv", "rm", "rmdir", "unlink", "mkdir", "touch", "ln", "chmod", "chown", "install", "truncate", "mktemp", "kill",
		"pkill", "killall", "open", "xdg-open", "apply_patch", "applypatch", "apt", "apt-get", "apk", "dnf", "yum", "brew",
		"systemctl", "service":
		return acts
	case "tar", "zip", "unzip", "gzip", "gunzip", "patch", "rsync", "scp", "dd":
		return generates
	case "gh", "glab":
		return forgeNature(c)
	}
	return subcommandNature(c)
}

func findNature(c *shell.Command) nature {
	switch run := c.Value("-exec", "-execdir"); {
	case c.Has("-delete"), oneOf(run, "sed", "rm", "mv", "cp", "perl", "chmod"):
		return generates
	case run == "":
		return looks
	case oneOf(run, "grep", "cat", "head", "tail", "wc", "ls", "stat", "file", "du", "basename", "dirname"):
		return prints
	}
	return unknown
}

func forgeNature(c *shell.Command) nature {
	words := c.Operands("-R", "--repo")
	switch {
	case effectOf(c) != 0 || isWatch(c):
		return unknown
	case word(words, 0) == "api" && !c.Has("-X", "--method", "-f", "-F", "--input"), word(words, 0) == "search",
		oneOf(word(words, 1), "view", "list", "diff", "status"):
		return prints
	}
	return acts
}

// subcommandNature knows the package managers and the clients of container tools.
func subcommandNature(c *shell.Command) nature {
	verb := word(c.Args, 0)
	switch c.Name {
	case "npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "conda", "gem", "bundle", "composer", "cargo", "go", "rustup", "venv":
		switch verb {
		case "ls", "list", "view", "info", "show", "why", "outdated", "freeze", "tree", "env", "doc", "metadata", "search", "whoami":
			return looks
		case "version":
			return acts
		case "install", "i", "ci", "add", "remove", "uninstall", "update", "sync", "lock", "get", "mod", "pip", "init", "new", "generate", "clean":
			return generates
		}
	case "terraform", "tofu", "pulumi", "cdk":
		if oneOf(verb, "plan", "preview", "diff") {
			return acts
		}
	case "docker", "podman", "docker-compose", "kubectl", "helm", "tmux":
		if verb == "compose" {
			verb = word(c.Args, 1)
		}
		if oneOf(verb, "ps", "images", "logs", "inspect", "info", "get", "describe", "top", "list", "ls", "capture-pane") {
			return prints
		}
	}
	return unknown
}

func editsInPlace(c *shell.Command) bool {
	for _, a := range c.Args {
		if hasPrefix(a, "-i", "--in-place", "--inplace", "-pi", "-0pi", "-Ei", "-ri", "-ni") {
			return true
		}
	}
	return false
}

// isFormatter reports whether a command rewrites layout, and so neither checks nor changes behaviour.
func isFormatter(c *shell.Command) bool {
	if c.Has("--check", "--check-only", "--diff", "--verify-no-changes", "--list-different", "--set-exit-if-changed") {
		return false
	}
	switch c.Name {
	case "gofmt", "goimports", "gofumpt", "shfmt":
		return c.Has("-w") || !c.Has("-l", "-d")
	case "prettier":
		return !c.Has("-c", "-l")
	case "black", "isort", "autopep8", "yapf", "rustfmt", "clang-format", "nixfmt", "treefmt", "stylua":
		return true
	case "go", "cargo", "ruff", "biome", "deno", "dotnet", "terraform", "mix", "dart", "zig", "nix", "golangci-lint":
		return oneOf(word(c.Args, 0), "fmt", "format")
	}
	tasks, _ := tasksOf(c)
	return len(tasks) == 1 && hasPrefix(tasks[0], "fmt", "format") && !strings.Contains(tasks[0], "check")
}

// isService reports whether a command is meant to keep running.
func isService(c *shell.Command) bool {
	verb := word(c.Args, 0)
	switch c.Name {
	case "uvicorn", "gunicorn", "hypercorn", "http.server", "http-server", "serve", "live-server", "nodemon", "air", "ngrok",
		"redis-server", "mongod", "postgres", "webpack-dev-server", "watch", "watchexec":
		return true
	case "vite":
		return verb != "build"
	case "next", "nuxt", "astro", "remix", "wrangler", "vercel", "netlify", "expo", "ng", "webpack", "hugo", "jekyll", "mkdocs",
		"rails", "artisan", "ollama", "fastapi", "storybook", "manage.py":
		return oneOf(verb, "dev", "start", "serve", "server", "s", "preview", "runserver")
	case "flask", "streamlit":
		return c.Has("run")
	case "python", "node":
		return c.Has("runserver") || hasPrefix(baseName(verb), "server.")
	case "docker", "docker-compose":
		return c.Has("up") && !c.Has("-d", "--detach", "--abort-on-container-exit", "--exit-code-from")
	case "kubectl":
		return c.Has("port-forward")
	case "tsc", "jest", "vitest":
		return anyOf(c.Args, "--watch", "--watchAll", "watch")
	}
	tasks, _ := tasksOf(c)
	name, _, _ := strings.Cut(word(tasks, 0), ":")
	return oneOf(name, "dev", "start", "serve", "server", "watch", "preview", "storybook")
}

// risk describes a command that destroys something or uses privilege.
func risk(c *shell.Command) string {
	switch c.Name {
	case "git":
		if what := gitRisk(c); what != "" {
			return what
		}
	case "rm":
		if (c.HasLetter('r') || c.HasLetter('R') || c.Has("--recursive")) && !allDisposable(c) {
			return "deletes a directory tree"
		}
	case "psql", "mysql", "sqlite3", "mongosh", "redis-cli":
		if contains(strings.ToLower(strings.Join(c.Args, " ")+c.Stdin), "drop table", "drop database", "drop schema",
			"truncate ", "delete from", "dropdatabase", "flushall") {
			return "deletes data from a database"
		}
	case "dropdb":
		return "deletes data from a database"
	case "terraform", "tofu", "pulumi", "cdk", "kubectl", "helm", "gcloud", "az", "aws", "gh":
		if anyOf(c.Args, "destroy", "delete", "uninstall", "terminate-instances", "rb") {
			return "deletes remote resources"
		}
	case "docker":
		if c.Has("prune") || c.Has("volume") && c.Has("rm") {
			return "deletes container data"
		}
	case "dd":
		if strings.HasPrefix(c.Value("of"), "/dev/") && c.Value("of") != "/dev/null" {
			return "overwrites a device"
		}
	}
	if c.Privileged {
		return "runs as another user"
	}
	return ""
}

func allDisposable(c *shell.Command) bool {
	for _, name := range c.Operands() {
		if p := shell.Join(c.Dir, name); !isTemporary(p) && !isGenerated(p) {
			return false
		}
	}
	return true
}
