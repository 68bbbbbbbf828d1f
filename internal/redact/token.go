package redact

import "strings"

// A shape is a vendor's kind of token: a prefix, and at least so many more bytes.
type shape struct {
	prefix string
	length int
	body   func(byte) bool
}

// shapes are grouped by first letter, so that most words are compared with none.
var shapes = [128][]shape{
	'A': {
		{"AKIA", 16, isAlnum}, {"ASIA", 16, isAlnum}, // AWS
		{"ABSK", 40, isBase64},           // Bedrock
		{"AIza", 30, isName},             // Google
		{"AGE-SECRET-KEY-", 40, isAlnum}, // age
		{"ATATT", 40, isName},            // Atlassian
	},
	'G': {{"GOCSPX-", 20, isName}}, // Google OAuth
	'S': {{"SG.", 40, isDotted}},   // SendGrid
	'd': {
		{"dop_v1_", 32, isAlnum}, {"doo_v1_", 32, isAlnum}, // DigitalOcean
		{"dckr_pat_", 20, isName}, // Docker
		{"dapi", 32, isAlnum},     // Databricks
		{"dp.pt.", 32, isAlnum},   // Doppler
	},
	'e': {{"eyJ", 40, isDotted}}, // JSON web tokens
	'g': {
		{"ghp_", 20, isAlnum}, {"gho_", 20, isAlnum}, {"ghu_", 20, isAlnum}, {"ghs_", 20, isDotted}, {"ghr_", 20, isAlnum},
		{"github_pat_", 20, isName},
		{"glpat-", 20, isDotted}, {"glrt-", 20, isDotted}, {"gldt-", 20, isDotted}, // GitLab
		{"glsa_", 32, isName}, // Grafana
		{"gsk_", 32, isAlnum}, // Groq
	},
	'h': {
		{"hf_", 30, isAlnum}, // Hugging Face
		{"hvs.", 24, isName}, // Vault
		{"hooks.slack.com/services/", 24, isBase64},
	},
	'l': {{"lin_api_", 32, isAlnum}},                    // Linear
	'n': {{"npm_", 30, isAlnum}, {"ntn_", 32, isAlnum}}, // npm, Notion
	'p': {{"pypi-", 50, isName}, {"pplx-", 32, isAlnum}},
	'r': {{"rk_live_", 16, isAlnum}, {"rk_test_", 16, isAlnum}, {"r8_", 32, isAlnum}}, // Stripe, Replicate
	's': {
		{"sk-", 20, isName},                                  // Anthropic, OpenAI, OpenRouter and others
		{"sk_live_", 16, isAlnum}, {"sk_test_", 16, isAlnum}, // Stripe
		{"shpat_", 32, isAlnum}, {"shpss_", 32, isAlnum}, // Shopify
		{"sbp_", 32, isAlnum}, {"sb_secret_", 20, isName}, // Supabase
		{"sntrys_", 32, isBase64}, {"sntryu_", 32, isAlnum}, // Sentry
	},
	't': {{"tskey-", 20, isName}},   // Tailscale
	'w': {{"whsec_", 24, isBase64}}, // webhook signing secrets
	'x': {
		{"xoxb-", 16, isName}, {"xoxp-", 16, isName}, {"xoxa-", 16, isName}, {"xoxr-", 16, isName}, {"xoxs-", 16, isName}, {"xapp-", 16, isName}, // Slack
		{"xai-", 40, isAlnum},
	},
	'y': {{"ya29.", 24, isDotted}}, // Google OAuth
}

// token finds a vendor's token that starts at from.
func token(s string, from int) span {
	if from >= len(s) || int(s[from]) >= len(shapes) {
		return span{}
	}
	for _, shape := range shapes[s[from]] {
		if !strings.HasPrefix(s[from:], shape.prefix) {
			continue
		}
		// Only the start is examined, so that a near miss costs a fixed amount.
		const examined = 96
		start := from + len(shape.prefix)
		end := skip(s[:min(len(s), start+examined)], start, shape.body)
		if end-start >= shape.length && random(s[start:end]) {
			return span{from, from + len(strings.TrimRight(s[from:skip(s, end, shape.body)], "."))}
		}
	}
	return span{}
}

// random tells generated text from lower-case words such as "sk-learn-compatible-api".
func random(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r < 128 && (isDigit(byte(r)) || isUpper(byte(r))) })
}

// bearer finds the token after the word "Bearer", which ends at from.
func bearer(s string, from int) span {
	start := skipAny(s, from, blanks)
	end := skip(s, start, isCredential)
	if value := s[start:end]; start == from || len(value) < 16 || !strings.ContainsAny(value, "0123456789") {
		return span{}
	}
	return span{start, end}
}

func isCredential(c byte) bool { return isDotted(c) || isBase64(c) || c == '~' || c == '|' }
