package ledger

import (
	"path"
	"strings"
)

func cleanPath(name string) string {
	return strings.Trim(strings.TrimLeft(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "~"), "/")
}

// BaseName is a file's name without its folders, in lower case.
func BaseName(file string) string { return path.Base(cleanPath(file)) }

// SamePath allows for either path being relative, and for "README" meaning README.md.
func SamePath(actual, named string) bool {
	if endDiffers(actual, named) {
		return false
	}
	a, n := "/"+strings.TrimPrefix(cleanPath(actual), "./"), "/"+strings.TrimPrefix(cleanPath(named), "./")
	if !strings.Contains(n, ".") && strings.HasSuffix(strings.TrimSuffix(a, path.Ext(a)), n) {
		return true
	}
	return strings.HasSuffix(a, n) || strings.HasSuffix(n, a)
}

// endDiffers tells most paths apart cheaply, by the last characters of names that have an extension.
func endDiffers(a, b string) bool {
	n := len(path.Ext(b)) + 1
	return n > 1 && min(len(a), len(b)) >= n && !strings.ContainsAny(a[len(a)-n:]+b[len(b)-n:], `/\`) && !strings.EqualFold(a[len(a)-n:], b[len(b)-n:])
}

// covers reports whether named is the file, or a folder above it.
func covers(named, file string) bool {
	dir := "/" + strings.TrimPrefix(strings.TrimRight(cleanPath(named), "/*"), "./") + "/"
	return SamePath(file, named) || strings.Contains("/"+cleanPath(file), dir)
}
