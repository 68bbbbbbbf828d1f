package server

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

// apitest holds every response of every other test to the document.

func TestDocumentHasEveryRouteAndNoOther(t *testing.T) {
	c := start(t)
	want, got := map[string]bool{}, map[string]bool{}
	for _, r := range (&server{metrics: new(metrics)}).routes() {
		want[strings.ToLower(r.method)+" "+r.path] = true
	}
	for path := range c.At(c.Document, "paths") {
		for method := range c.At(c.Document, "paths", path) {
			got[method+" "+path] = true
		}
	}
	equal(t, "routes", got, want)
	equal(t, "version", c.Get("/openapi.json").StatusCode == http.StatusOK && c.Document["openapi"] == "3.1.0", true)
}

func TestDocumentHasEveryField(t *testing.T) {
	c := start(t)
	var walk func(reflect.Type, map[string]any)
	walk = func(typ reflect.Type, schema map[string]any) {
		switch typ.Kind() {
		case reflect.Pointer:
			walk(typ.Elem(), schema)
		case reflect.Slice:
			walk(typ.Elem(), c.At(schema, "items"))
		case reflect.Struct:
			for _, field := range reflect.VisibleFields(typ) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if described := c.At(schema, "properties", name); described != nil {
					walk(field.Type, described)
				} else if name != "" && name != "-" {
					t.Errorf("openapi.json lacks the field %q of %v", name, typ)
				}
			}
		}
	}
	walk(reflect.TypeFor[page](), c.At(c.Document, "components", "schemas", "Page"))
}

func TestDocumentsExample(t *testing.T) {
	c := start(t)
	example, err := json.Marshal(c.At(c.Document, "paths", "/v1/judge", "post", "requestBody", "content", "application/json", "example"))
	if err != nil {
		t.Fatal(err)
	}
	r := c.Judge("", string(example))
	equal(t, "decision and session", []string{r.Decision, r.Session}, []string{"continue", "job-17"})

	for _, edit := range [][2]string{{`"continue"`, `"go on"`}, {`"nudge"`, `"undescribed"`}, {`"id":"`, `"id":"x`}} {
		broken := r
		broken.Body = strings.Replace(r.Body, edit[0], edit[1], 1)
		if c.Conforms(http.MethodPost, "/v1/judge", broken) == nil {
			t.Errorf("the contract allows %s", broken.Body)
		}
	}
	if c.Conforms(http.MethodPost, "/v1/judge", apitest.Reply{StatusCode: http.StatusTeapot, Header: r.Header, Body: r.Body}) == nil {
		t.Error("the contract allows any status")
	}
}
