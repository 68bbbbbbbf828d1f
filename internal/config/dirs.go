package config

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"runtime"
)

const appName = "doneyet"

var errNoHome = errors.New("there is no home folder: set HOME")

// UserFile is the path of the user's settings, whether or not it exists.
func UserFile(getenv func(string) string) (string, error) { return userFile(runtime.GOOS, getenv) }

// StateDir is the folder for the decision log and other state.
func StateDir(getenv func(string) string) (string, error) { return stateDir(runtime.GOOS, getenv) }

func userFile(goos string, getenv func(string) string) (string, error) {
	const name = "config.toml"
	switch xdg := getenv("XDG_CONFIG_HOME"); {
	case filepath.IsAbs(xdg):
		return under(xdg, appName, name)
	case goos == "windows" && getenv("APPDATA") != "":
		return under(getenv("APPDATA"), appName, name)
	case goos == "windows":
		return under(getenv("USERPROFILE"), "AppData", "Roaming", appName, name)
	case goos == "darwin":
		return under(getenv("HOME"), "Library", "Application Support", appName, name)
	}
	return under(getenv("HOME"), ".config", appName, name)
}

func stateDir(goos string, getenv func(string) string) (string, error) {
	switch xdg := getenv("XDG_STATE_HOME"); {
	case filepath.IsAbs(xdg):
		return under(xdg, appName)
	case goos == "windows" && getenv("LOCALAPPDATA") != "":
		return under(getenv("LOCALAPPDATA"), appName)
	case goos == "windows":
		return under(getenv("USERPROFILE"), "AppData", "Local", appName)
	case goos == "darwin":
		return under(getenv("HOME"), "Library", "Application Support", appName, "state")
	}
	return under(getenv("HOME"), ".local", "state", appName)
}

// under refuses a relative base, which would let a project supply the user's files.
func under(base string, names ...string) (string, error) {
	if !filepath.IsAbs(base) {
		return "", errNoHome
	}
	return filepath.Join(base, filepath.Join(names...)), nil
}

// ProjectRoot is the top of the project that dir lies in: its Git work tree, or
// else the nearest folder with a project's settings, or else dir itself.
func ProjectRoot(dir string) string {
	dir = canonical(dir)
	for _, marker := range []string{".git", ProjectFileName} {
		for d := range upwards(dir) {
			if exists(filepath.Join(d, marker)) {
				return d
			}
		}
	}
	return dir
}

// canonical gives a folder one name, however it was reached.
func canonical(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir
}

// upwards yields dir, then each folder above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for d := dir; yield(d) && d != filepath.Dir(d); {
			d = filepath.Dir(d)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
