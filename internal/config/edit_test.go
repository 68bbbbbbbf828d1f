package config

import "testing"

func TestWithSetting(t *testing.T) {
	for before, want := range map[string]string{
		"": "model = 'cli:codex'\n",
		"\ufeffask = \"open\"\r\nModel = \"off\"\r\n": "ask = \"open\"\r\nmodel = 'cli:codex'\r\n",
		"model = '''exec:a\nb'''\n":                   "",
		"[broken":                                     "",
	} {
		got, err := WithSetting("config.toml", []byte(before), "model", "cli:codex")
		if string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
