package redact

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// body is joined to prefixes at run time, so that no scanner takes this file for a leak.
const body = "Zq7Lm2Xc9Vb4Nd8Kf3Hj6Gs1Tw5Ry0Pe7Ua2Io9Bn4Mk8Cx3Dv6Fz1Q"

func TestMasksEveryShape(t *testing.T) {
	for _, group := range shapes {
		for _, shape := range group {
			for _, around := range [][2]string{{"", ""}, {"use ", "."}, {`"a\n`, `\n"`}, {"-", "\n"}, {"\x1b[1;32m", "\x1b[0m"}, {"é=", " x"}} {
				got := Secrets(around[0] + shape.prefix + body + around[1])
				if want := around[0] + Mask + around[1]; got != want {
					t.Errorf("%s: got %q, want %q", shape.prefix, got, want)
				}
			}
		}
	}
}

// cases reads a file of testdata, whose first line gives its notation.
func cases(t testing.TB, file string) []string {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
			list = append(list, strings.NewReplacer("⏎", "\n", "␛", "\x1b").Replace(line))
		}
	}
	return list
}

func masked(t testing.TB) []string {
	return append(cases(t, "masked.txt"),
		"https://«"+body+"»@example.com/repo.git",
		"API_KEY=«"+strings.Repeat(body, 20)+"»\nPORT=1",
		`"token": "«`+strings.Repeat(body, 20)+`»"`,
		"-----BEGIN RSA PRIVATE"+" KEY-----«\n"+body+"\nabc==\n»-----END RSA PRIVATE KEY-----\nok",
		`"-----BEGIN PRIVATE`+` KEY-----«\n`+body+`\n»-----END PRIVATE KEY-----\n"`,
		"$ tail -3 id_rsa\n«"+body+"\nabc==\n»-----END RSA PRIVATE"+" KEY-----",
		"-----BEGIN OPENSSH PRIVATE"+" KEY-----«\n  2→"+body+"\n  3→"+body+"»\n[output cut]",
		"private_key: |\n  -----BEGIN PRIVATE"+" KEY-----«\n  "+body+"\n  »-----END PRIVATE KEY-----",
		"PRIVATE_KEY=\"-----BEGIN PRIVATE"+" KEY-----«\n"+body+"\n»-----END PRIVATE KEY-----\"",
	)
}

func ordinary(t testing.TB) []string {
	return append(cases(t, "ordinary.txt"),
		`if strings.HasPrefix(s, "-----BEGIN PRIVATE`+` KEY-----") { return nil }`,
		"-----BEGIN CERTIFICATE-----\n"+body+"\n-----END CERTIFICATE-----",
	)
}

var (
	marked = regexp.MustCompile(`(?s)«(.*?)»`)
	unmark = strings.NewReplacer("«", "", "»", "").Replace
)

func TestMasksSecretsInContext(t *testing.T) {
	for _, c := range masked(t) {
		got := Secrets(unmark(c))
		if want := marked.ReplaceAllLiteralString(c, Mask); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := Secrets(got); again != got {
			t.Errorf("masking %q again gave %q", got, again)
		}
	}
}

// A file or command reaches a transcript inside a tool's JSON, among other lines, or numbered.
func TestMasksSecretsHoweverTheyAreCarried(t *testing.T) {
	for name, carry := range map[string]func(string) string{
		"CRLF":     func(s string) string { return strings.ReplaceAll("first\n"+s+"\nlast", "\n", "\r\n") },
		"JSON":     func(s string) string { return `{"content":` + string(must(jsontext.AppendQuote(nil, s))) + `}` },
		"green":    func(s string) string { return "\x1b[32m" + s + "\x1b[m" },
		"numbered": func(s string) string { return "     7→" + s },
	} {
		for _, c := range masked(t) {
			if name == "JSON" && strings.Contains(c, `\`) {
				continue // it is JSON already
			}
			got := Secrets(carry(unmark(c)))
			for _, secret := range marked.FindAllStringSubmatch(c, -1) {
				if strings.Count(got, secret[1]) > strings.Count(marked.ReplaceAllString(c, ""), secret[1]) {
					t.Errorf("%s: got %q", name, got)
				}
			}
		}
	}
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}

func TestLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range ordinary(t) {
		if got := Secrets(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

// Transcripts are cut anywhere, and every rule looks to both sides of a word.
func TestTextCutAnywhereDoesNotHideALaterKey(t *testing.T) {
	for _, c := range append(masked(t), ordinary(t)...) {
		text := unmark(c)
		for i := range min(len(text), 200) {
			Secrets(text[:i])
			Secrets(text[i:])
			if got := Secrets(text[:i] + "\n ghp_" + body); strings.HasSuffix(got, body) {
				t.Errorf("got %q", got)
			}
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for _, text := range append(masked(f), ordinary(f)...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Secrets(text + "\n ghp_" + body + "\n"); strings.Count(got, body) > strings.Count(text, body) {
			t.Errorf("the key after %q survived: %q", text, got)
		}
	})
}

func BenchmarkSecrets(b *testing.B) {
	for name, unit := range map[string]string{
		"ordinary":       strings.Join(ordinary(b), "\n"),
		"secrets":        unmark(strings.Join(masked(b), "\n")),
		"near misses":    "token:eyJ.sk-a://",
		"names only":     "password ",
		"prose and code": "// Close releases the file, and reports what went wrong.\nfunc (f *File) Close() error {\n\treturn f.inner.close(defaultTimeout)\n}\n",
		"one word":       "a",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Secrets(text)
			}
		})
	}
}
