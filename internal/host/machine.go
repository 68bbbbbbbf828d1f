package host

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A Machine is the system that hosts run on.
type Machine struct {
	// OS is a value of GOOS.
	OS     string
	Getenv func(string) string
}

// Local returns this machine, with the given environment.
func Local(getenv func(string) string) Machine {
	return Machine{OS: runtime.GOOS, Getenv: getenv}
}

func (m Machine) windows() bool { return m.OS == "windows" }

// Home returns the user's home folder, or "" if the environment names none.
func (m Machine) Home() string {
	if m.windows() {
		return m.Getenv("USERPROFILE")
	}
	return m.Getenv("HOME")
}

// folder returns the folder that variable names, or else a path under home.
func (m Machine) folder(variable, underHome string) string {
	if dir := m.Getenv(variable); dir != "" {
		return m.expand(dir)
	}
	return m.join(m.Home(), underHome)
}

// join appends a slash-separated path to dir. An unknown dir stays unknown, so
// that a missing home never turns into the working directory.
func (m Machine) join(dir, path string) string {
	switch {
	case dir == "":
		return ""
	case m.windows():
		return strings.TrimRight(dir, `\/`) + `\` + strings.ReplaceAll(path, "/", `\`)
	}
	return strings.TrimRight(dir, "/") + "/" + path
}

func (m Machine) expand(path string) string {
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return m.join(m.Home(), path[2:])
	}
	return path
}

// LookPath returns the file that the name of a program stands for, or "".
func (m Machine) LookPath(name string) string {
	extensions := []string{""}
	if m.windows() {
		extensions = []string{".exe", ".cmd", ".bat"}
	}
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		for _, extension := range extensions {
			path := filepath.Join(dir, name+extension)
			if info, err := os.Stat(path); err == nil && !info.IsDir() && (m.windows() || info.Mode()&0o111 != 0) {
				return path
			}
		}
	}
	return ""
}
