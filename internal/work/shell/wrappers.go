package shell

import (
	"slices"
	"strings"
)

const maxWrappers = 12

// unwrap fills in c from words, looking through programs that only run another.
// If they end in a script for a shell, it returns that.
func unwrap(c *Command, words []string) (script string, ok bool) {
	for range maxWrappers {
		c.Program, c.Name, c.Args = words[0], programName(words[0]), words[1:]
		if script, ok := inlineScript(c); ok {
			return script, true
		}
		rest := wrapped(c)
		if len(rest) == 0 {
			if rest = launched(c); len(rest) == 0 {
				break
			}
			c.Launcher = append(slices.Clip(c.Launcher), words[:len(words)-len(rest)]...)
			if dir := launchDir(words[:len(words)-len(rest)]); dir != "" {
				c.Dir = Join(c.Dir, dir)
			}
		}
		words = rest
	}
	return "", false
}

// inlineScript returns the script that c hands to a shell, as with bash -c.
func inlineScript(c *Command) (string, bool) {
	switch c.Name {
	case "bash", "sh", "zsh", "dash", "ksh", "ash":
		rest := skipFlags(c.Args, "-o", "-O", "-eo", "-euo")
		flags := Command{Args: c.Args[:len(c.Args)-len(rest)]}
		if len(rest) > 0 {
			return rest[0], flags.HasLetter('c')
		}
		return c.Stdin, c.Stdin != ""
	case "powershell", "pwsh", "cmd":
		for i, a := range c.Args {
			if a = strings.ToLower(a); a == "-command" || a == "-c" || a == "/c" {
				return strings.Join(c.Args[i+1:], " "), true
			}
		}
	case "nix-shell":
		script := c.Value("--run", "--command")
		return script, script != ""
	case "eval":
		script := strings.Join(c.Args, " ")
		return script, script != "" && script[0] != '$'
	case "ssh":
		if rest := skipFlags(c.Args, "-i", "-p", "-o", "-l", "-F", "-J", "-L", "-R"); len(rest) > 1 {
			c.Remote = true
			return strings.Join(rest[1:], " "), true
		}
	}
	return "", false
}

// wrapped returns the command that c runs, if c changes only how it is run.
func wrapped(c *Command) []string {
	switch c.Name {
	case "env", "cross-env":
		return settings(c, skipFlags(c.Args, "-u", "-C"))
	case "sudo", "doas":
		c.Privileged = true
		return settings(c, skipFlags(c.Args, "-u", "-g"))
	case "timeout", "gtimeout":
		return after(skipFlags(c.Args, "-s", "-k", "--signal"), 1)
	case "flock", "taskset":
		return after(skipFlags(c.Args, "-w"), 1)
	case "nice", "ionice", "nohup", "setsid", "time", "exec", "stdbuf", "unbuffer", "caffeinate",
		"xvfb-run", "chronic", "builtin", "noglob", "winpty", "valgrind":
		return skipFlags(c.Args, "-n", "-f", "-s")
	case "command":
		if len(c.Args) > 0 && !isFlag(c.Args[0]) {
			return c.Args
		}
	case "rtk":
		return after(c.Args, leading(c.Args, "proxy"))
	case "xargs":
		c.Fed = true
		return skipFlags(c.Args, "-I", "-n", "-P", "-L", "-d")
	case "direnv":
		if leading(c.Args, "exec") > 0 {
			return after(c.Args, 2)
		}
	case "dotenv", "dotenvx", "doppler", "op", "infisical", "aws-vault":
		return afterWord(c.Args, "--")
	case "nix":
		return afterWord(c.Args, "-c", "--command")
	case "docker", "podman", "docker-compose", "kubectl":
		rest := contained(c)
		c.Remote = c.Remote || len(rest) > 0
		return rest
	}
	return nil
}

// contained returns the command that c runs in a container.
func contained(c *Command) []string {
	if c.Name == "kubectl" {
		if !c.Has("exec") {
			return nil
		}
		return afterWord(c.Args, "--")
	}
	args := skipFlags(after(c.Args, leading(c.Args, "compose")), "-f", "--file", "-p", "--profile", "--env-file")
	if leading(args, "run", "exec") == 0 {
		return nil
	}
	rest := after(skipFlags(args[1:], "-e", "--env", "-v", "--volume", "-w", "--workdir", "-u", "--user", "-p",
		"--name", "--network", "--platform", "--entrypoint", "--env-file", "--mount", "-m", "--gpus"), 1)
	if len(rest) > 0 && isFlag(rest[0]) {
		return nil
	}
	return rest
}

// launched returns the command that c runs, if c is how a project finds its tools.
func launched(c *Command) []string {
	switch c.Name {
	case "npx", "bunx", "pnpx", "uvx":
		return launcherFlags(c.Args)
	case "npm", "pnpm", "yarn", "bun":
		if args := launcherFlags(c.Args); leading(args, "exec", "dlx", "x") > 0 {
			return launcherFlags(args[1:])
		}
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "conda", "mamba", "micromamba", "pipx", "devbox":
		if args := launcherFlags(c.Args); leading(args, "run") > 0 {
			rest := launcherFlags(args[1:])
			if len(rest) > 0 && isTaskName(rest[0]) {
				return nil
			}
			return rest
		}
	case "bundle", "composer", "rbenv", "pyenv", "asdf":
		if leading(c.Args, "exec") > 0 {
			return launcherFlags(c.Args[1:])
		}
	case "mise":
		if leading(c.Args, "exec", "x") > 0 {
			if rest := afterWord(c.Args, "--"); rest != nil {
				return rest
			}
			return c.Args[1:]
		}
	case "corepack", "xcrun", "c8", "nyc":
		return skipFlags(c.Args)
	case "python":
		if rest := skipFlags(c.Args, "-W", "-X"); slices.Contains(c.Args[:len(c.Args)-len(rest)], "-m") {
			return rest
		}
	case "coverage":
		if leading(c.Args, "run") > 0 {
			return skipFlags(c.Args[1:], "--source", "--rcfile", "--omit", "--include")
		}
	case "go":
		if leading(c.Args, "tool") > 0 {
			return c.Args[1:]
		}
	case "php":
		if len(c.Args) > 0 && (c.Args[0] == "artisan" || strings.Contains(c.Args[0], "bin/")) {
			return c.Args
		}
	}
	return nil
}

// isTaskName tells "pdm run test", a project's task, from the shell's own test.
func isTaskName(word string) bool {
	return word == "test" || word == "lint" || word == "build" || word == "check" || strings.Contains(word, ":")
}

func launcherFlags(args []string) []string {
	return skipFlags(args, "-p", "--package", "--with", "--from", "--python", "--extra", "--group", "--project",
		"--directory", "--env-file", "-n", "--name", "-e", "--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "--workspace")
}

func launchDir(launcher []string) string {
	c := Command{Args: launcher}
	return c.Value("--directory", "-C", "--dir", "--cwd", "--prefix")
}

func settings(c *Command, args []string) []string {
	for len(args) > 0 && strings.Contains(args[0], "=") {
		c.Env, args = append(slices.Clip(c.Env), args[0]), args[1:]
	}
	return args
}

// skipFlags drops the leading flags, and the values of those named.
func skipFlags(args []string, valued ...string) []string {
	for len(args) > 0 && isFlag(args[0]) {
		args = after(args, 1+leading(args, valued...))
	}
	return args
}

// leading returns 1 if args starts with one of words, and otherwise 0.
func leading(args []string, words ...string) int {
	if len(args) > 0 && slices.Contains(words, args[0]) {
		return 1
	}
	return 0
}

func after(args []string, n int) []string { return args[min(n, len(args)):] }

func afterWord(args []string, words ...string) []string {
	for i, a := range args {
		if slices.Contains(words, a) {
			return args[i+1:]
		}
	}
	return nil
}
