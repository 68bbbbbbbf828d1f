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

// Windows reports whether m runs Windows.
func (m Machine) Windows() bool { return m.OS == "windows" }

// Home returns the user's home folder, or "" if the environment names none.
func (m Machine) Home() string {
	if m.Windows() {
		return m.Getenv("USERPROFILE")
	}
	return m.Getenv("HOME")
}

// Folder returns the folder that variable names, or else a path under home.
func (m Machine) Folder(variable, underHome string) string {
	if dir := m.Getenv(variable); dir != "" {
		return m.Expand(dir)
	}
	return m.Join(m.Home(), underHome)
}

// Join appends a slash-separated path to dir. An unknown dir stays unknown, so
// that a missing home never turns into the working directory.
func (m Machine) Join(dir, path string) string {
	switch {
	case dir == "":
		return ""
	case m.Windows():
		return strings.TrimRight(dir, `\/`) + `\` + strings.ReplaceAll(path, "/", `\`)
	}
	return strings.TrimRight(dir, "/") + "/" + path
}

// Expand resolves a leading "~".
func (m Machine) Expand(path string) string {
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return m.Join(m.Home(), path[2:])
	}
	return path
}

// LookPath returns the file that the name of a program stands for, or "".
func (m Machine) LookPath(name string) string {
	extensions := []string{""}
	if m.Windows() {
		extensions = []string{".exe", ".cmd", ".bat"}
	}
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		for _, extension := range extensions {
			path := filepath.Join(dir, name+extension)
			if info, err := os.Stat(path); err == nil && !info.IsDir() && (m.Windows() || info.Mode()&0o111 != 0) {
				return path
			}
		}
	}
	return ""
}
