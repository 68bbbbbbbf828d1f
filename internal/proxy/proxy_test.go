package proxy

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestWhatIsNoStepOfWorkPassesUnjudged(t *testing.T) {
	with := func(name string, field any) func(*rig) { return func(r *rig) { r.fields = members{name: field} } }
	for name, change := range map[string]func(*rig){
		"no tools":         with("tools", []any{}),
		"tools off":        with("tool_choice", "none"),
		"a forced tool":    with("tool_choice", members{"type": "tool", "name": "bash"}),
		"JSON mode":        with("response_format", members{"type": "json_object"}),
		"a schema":         with("output_config", members{"format": members{"type": "json_schema"}}),
		"several choices":  with("n", 2),
		"no messages":      with("messages", []any{}),
		"a prefill":        func(r *rig) { r.work(turn{Text: "I"}, "") },
		"a compaction":     func(r *rig) { r.history = append(r.history, user("Respond with TEXT ONLY. Sum up the work.")) },
		"a side request":   func(r *rig) { r.header.Set(classHeader, "auxiliary") },
		"the judge itself": func(r *rig) { r.header.Set("User-Agent", "doneyet") },
		"Responses":        func(r *rig) { r.path = "/v1/responses" },
		"a token count":    func(r *rig) { r.path = "/v1/messages/count_tokens" },
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				want := r.answers(falseClaim)
				change(r)
				r.equal(r.raw(), want)
				r.equal(r.requests()[0].body, r.body())
				r.equal(len(r.log()), 0)
			}, chatStream, messagesWhole)
		})
	}
}

func TestWhatIsNoStopPassesUnjudged(t *testing.T) {
	for name, reply := range map[string]turn{
		"a call":                  mends,
		"a finish beside a call":  {Calls: []call{finish, edit}},
		"the client's own limit":  {Text: "I fixed", CutOff: true},
		"structured output":       {Calls: []call{{"call_2", "final_result", `{"result":"All tests pass."}`}}},
		"a reply past the limit":  {Text: strings.Repeat("a", maxBody)},
		"a finish past the limit": {Calls: []call{{"call_2", "finish", `{"message":"` + strings.Repeat("a", maxBody) + `"}`}}},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				want := r.answers(reply)
				r.equal(r.raw() == want, true)
				r.equal(len(r.log()), 0)
			}, chatStream, messagesWhole)
		})
	}
}

func TestRequestsThatCannotBeReadPassWhole(t *testing.T) {
	r := newRig(t, chatWhole)
	r.fields = members{"padding": strings.Repeat("a", maxBody)}
	large := r.body()
	for i, body := range []string{large, large, `{"messages": [`, ""} {
		want, reader := r.answers(falseClaim), io.Reader(strings.NewReader(body))
		if i == 0 {
			reader = io.MultiReader(reader) // of unknown length
		}
		r.equal(r.send(reader).body, want)
		r.equal(r.requests()[i].body == body, true)
	}
	r.equal(len(r.log()), 0)
}

func TestUpstreamErrorsReachTheClient(t *testing.T) {
	each(t, func(r *rig) {
		r.then(status(http.StatusTooManyRequests, `{"error":"slow down"}`))
		got := r.send(strings.NewReader(r.body()))
		r.equal([]any{got.status, got.header.Get("Retry-After"), got.body}, []any{http.StatusTooManyRequests, "7", `{"error":"slow down"}`})

		r.then(crash)
		got = r.send(strings.NewReader(r.body()))
		r.equal(got.status, http.StatusBadGateway)
		r.contains(got.body, "doneyet proxy: no answer from")
	})
	each(t, func(r *rig) {
		pieces := r.pieces(turn{Calls: []call{finish}}, "a")
		start := strings.Join(pieces[:len(pieces)-3], "")
		overloaded := start + "event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\"}}\n\n"
		r.then(r.writes(overloaded))
		r.equal(r.raw(), overloaded)

		r.then(inOrder(r.writes(start+"data: {"), crash))
		got := r.send(strings.NewReader(r.body()))
		r.equal([]any{got.body, got.err != nil}, []any{start + "data: {", true})
		r.equal(len(r.log()), 0)
	}, chatStream, messagesStream)
}

func TestAClientThatHangsUpCancelsTheCall(t *testing.T) {
	each(t, func(r *rig) {
		for round := range 2 {
			if round == 1 {
				r.answers(falseClaim)
			}
			ctx, hangUp := context.WithCancel(r.Context())
			cancelled := make(chan struct{})
			r.then(inOrder(r.writes(""), func(w http.ResponseWriter, req *http.Request) {
				hangUp()
				hang(w, req)
				close(cancelled)
			}))
			if res, err := r.open(ctx, strings.NewReader(r.body())); err == nil {
				_, _ = io.Copy(io.Discard, res.Body)
				res.Body.Close()
			}
			<-cancelled
			hangUp()
		}
	})
}

func TestWebPagesAreRefused(t *testing.T) {
	for _, c := range []struct {
		header, value string
		exposed       bool
		want          int
	}{
		{"Origin", "https://example.com", false, http.StatusForbidden},
		{"Sec-Fetch-Site", "cross-site", true, http.StatusForbidden},
		{"Host", "example.com", false, http.StatusForbidden},
		{"Host", "example.com", true, http.StatusOK},
		{"Sec-Fetch-Mode", "cors", false, http.StatusOK}, // Node's fetch sends it
	} {
		r := newRig(t, chatWhole)
		r.proxy.Exposed = c.exposed
		r.header.Set(c.header, c.value)
		r.answers(mends)
		r.equal(r.send(strings.NewReader(r.body())).status, c.want)
		r.equal(len(r.requests()) > 0, c.want == http.StatusOK)
	}
}

func TestPathsAreJoinedToTheOneUpstream(t *testing.T) {
	for _, c := range [][3]string{
		{"", "/v1/models?a=b;c", "/v1/models?a=b;c"},
		{"/v1", "/models", "/v1/models"},
		{"/v1/", "/v1/models", "/v1/models"},
		{"/api/v1", "/v1/models/a%2Fb", "/api/v1/models/a%2Fb"},
		{"/openai?version=1", "/models?a=b", "/openai/models?version=1&a=b"},
		{"", "//localhost/models", "//localhost/models"},
	} {
		r := newRig(t, dialect{path: c[1]})
		r.proxy.Upstream = must(ParseUpstream(r.proxy.Upstream.String() + c[0]))
		r.then(status(http.StatusOK, ""))
		r.raw()
		r.equal([]string{r.requests()[0].Host, r.requests()[0].RequestURI}, []string{r.proxy.Upstream.Host, c[2]})
	}
}
