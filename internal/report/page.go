package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/audit"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// measured is how the offline checks did under auto on real stops from repositories
// that they were not tuned on. docs/figures.md has the method.
const measured = `{"unfinished": 6, "caught": 0, "finished": 749, "nudged": 4}`

// Page is an audit as one self-contained web page. The audit travels
// as JSON, and the page's policy lets nothing but its own script and style run.
func Page(r audit.Report) ([]byte, error) {
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; base-uri 'none'; form-action 'none'",
		hashSource(pageScript), hashSource(pageStyle))
	fill := strings.NewReplacer("{{policy}}", policy, "{{style}}", pageStyle, "{{script}}", pageScript, "{{measured}}", measured)
	before, after, _ := strings.Cut(pageHTML, "{{data}}")
	r.Stops = slices.DeleteFunc(slices.Clone(r.Stops), func(s audit.Stop) bool { return s.Repeat })

	data, err := json.Marshal(r, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	return slices.Concat([]byte(fill.Replace(before)), data, []byte(fill.Replace(after))), err
}

// hashSource hashes code as a browser does, after it has normalised line ends.
func hashSource(code string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(code, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
