package redact

import (
	"strings"
	"testing"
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

// In each case «» surround what must be masked.
var masked = []string{
	"postgres://app:«hunter2»@db:5432/app",
	"redis://:«p@ss»@cache",
	"https://«" + body + "»@example.com/repo.git",
	"export DB_PASSWORD=«hunter» && make",
	"PGPASSWORD='«two words»' psql",
	"DB_PASS=«abc»\nPORT=80",
	"AWS_SECRET_ACCESS_KEY=«wJal/K7MDENG+bPxRfi»",
	"STRIPE_KEY=«abcdefghijkl»",
	"aws_secret_access_key = «wJal/K7MDENG+bPxRfi»",
	`{"apiKey": "«a1b2c3d4e5»", "user": "x"}`,
	`{\"client_secret\":\"«a1b2c3d4e5»\"}`,
	`password := "«correct horse»"`,
	"  password: «s3cr3t!x»\n  host: db",
	"'password' => '«abc»',",
	"Server=db;Password=«abc»;User=sa",
	"https://example.com/cb?access_token=«abcdefghij»&state=1",
	"//registry.example/:_authToken=«0a1b2c3d-4e5f»",
	"tool --password «hunter2» --verbose",
	"tool --api-key=«abcdefghij»",
	"curl -s -u admin:«hunter» https://example.com",
	`curl -H "Authorization: Bearer «abc123def456»" https://example.com`,
	"authorization: Basic «dXNlcjpwYXNz0A==»\r\nHost: x",
	"X-Api-Key: «0123456789abcdef»",
	"Set-Cookie: «sid=31d4d96e407aad42; Path=/»\n",
	"send Bearer «abcdef0123456789abcdef» along",
	"-----BEGIN RSA PRIVATE" + " KEY-----«\n" + body + "\nabc==\n»-----END RSA PRIVATE KEY-----\nok",
	`"-----BEGIN PRIVATE` + ` KEY-----«\n` + body + `\n»-----END PRIVATE KEY-----\n"`,
	"$ tail -3 id_rsa\n«" + body + "\nabc==\n»-----END RSA PRIVATE" + " KEY-----",
	"-----BEGIN OPENSSH PRIVATE" + " KEY-----«\n  2→" + body + "\n  3→" + body + "»\n[output cut]",
}

func TestMasksSecretsInContext(t *testing.T) {
	for _, c := range masked {
		before, rest, _ := strings.Cut(c, "«")
		secret, after, _ := strings.Cut(rest, "»")
		got := Secrets(before + secret + after)
		if want := before + Mask + after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := Secrets(got); again != got {
			t.Errorf("masking %q again gave %q", got, again)
		}
	}
}

var ordinary = []string{
	"--- FAIL: TestParseToken (0.00s)\n--- PASS: TestPassword (0.01s)",
	"PASS: 12 FAIL: 0 PWD=/home/me/app",
	"max_tokens: 4096, input_tokens=123456789",
	"token := lexer.Next()",
	"token = base64.encode(raw)",
	"password: string;",
	"if password == other1 {",
	"connect(password=password, token=cfg.apiToken)",
	"API_KEY=$OPENAI_API_KEY PASSWORD=${PW} TOKEN=<your token>",
	`"Authorization": "Bearer ${token}"`,
	"Authorization: required for this route",
	"SyntaxError: Unexpected token: 'else'",
	"Token::Identifier1234",
	"pip install sk-learn-compatible-estimators; task-0123456789012345678901234",
	"commit 3f786850e387550fdab836ed7e6dc881de23001b",
	"ssh://git@example.com:22/repo and http://localhost:8080/a@b",
	"docker run -u 1000:1000 image",
	"The --password flag is optional. Use Bearer authentication.",
	`if strings.HasPrefix(s, "-----BEGIN PRIVATE` + ` KEY-----") { return nil }`,
	"-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----",
}

func TestLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range ordinary {
		if got := Secrets(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for _, text := range append(masked, ordinary...) {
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
		"ordinary":    strings.Join(ordinary, "\n"),
		"secrets":     strings.Join(masked, "\n"),
		"near misses": "token:eyJ.sk-a://",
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
