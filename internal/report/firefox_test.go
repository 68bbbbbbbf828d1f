//go:build e2e

package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A firefox is driven over WebDriver BiDi, which it speaks with no driver program.
type firefox struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
	tab  string
	sent int
}

type object = map[string]any

type bidiResult struct {
	Context string
	// Type, Result and ExceptionDetails are a script's, and Data a screenshot's.
	Type             string
	Result           struct{ Value string }
	ExceptionDetails struct{ Text string }
	Data             []byte
}

// startFirefox fails the test on any error in a page.
func startFirefox(t *testing.T) browser {
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		program = "firefox"
	}
	ctx, cancel := context.WithTimeout(context.Background(), browserTime)
	t.Cleanup(cancel)
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("network.dns.disabled", true);`), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, said := "", ""
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); said += lines.Text() + "\n" {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	f := &firefox{t: t, ctx: ctx}
	if f.conn, _, err = websocket.Dial(ctx, address+"/session", nil); err != nil { //nolint:bodyclose // the connection owns it
		t.Fatalf("%v\n%s", err, said)
	}
	f.conn.SetReadLimit(-1)
	t.Cleanup(func() {
		_, _ = f.call("browser.close", object{}) // it may go before it answers
		_ = cmd.Wait()
	})
	must := func(r bidiResult, err error) bidiResult {
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	must(f.call("session.new", object{"capabilities": object{}}))
	must(f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}))
	// In the first tab the address bar keeps the focus, so keys would activate nothing.
	f.tab = must(f.call("browsingContext.create", object{"type": "tab"})).Context
	must(f.call("browsingContext.activate", object{"context": f.tab}))
	return f
}

func (f *firefox) call(method string, params object) (bidiResult, error) {
	f.sent++
	if err := wsjson.Write(f.ctx, f.conn, object{"id": f.sent, "method": method, "params": params}); err != nil {
		return bidiResult{}, err
	}
	for {
		var reply struct {
			Type, Message string
			Params        struct{ Text string }
			Result        bidiResult
		}
		switch err := wsjson.Read(f.ctx, f.conn, &reply); {
		case err != nil:
			return bidiResult{}, err
		case reply.Type == "event":
			f.t.Errorf("console: %s", reply.Params.Text)
		case reply.Type == "error", reply.Result.Type == "exception":
			return bidiResult{}, fmt.Errorf("%s: %s%s", method, reply.Message, reply.Result.ExceptionDetails.Text)
		default:
			return reply.Result, nil
		}
	}
}

func (f *firefox) inTab(method string, params object) error {
	params["context"] = f.tab
	_, err := f.call(method, params)
	return err
}

func (f *firefox) navigate(url string) error {
	return f.inTab("browsingContext.navigate", object{"url": url, "wait": "complete"})
}

func (f *firefox) reload() error {
	return f.inTab("browsingContext.reload", object{"wait": "complete"})
}

func (f *firefox) resize(width, height int) error {
	return f.inTab("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

func (f *firefox) act(device string, actions ...object) error {
	return f.inTab("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func (f *firefox) clickAt(x, y int) error {
	return f.act("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer("\b", "\ue003", "\t", "\ue004").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.act("key", actions...)
}

func (f *firefox) evaluate(expression string) (string, error) {
	r, err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": false})
	return r.Result.Value, err
}

func (f *firefox) screenshot() ([]byte, error) {
	r, err := f.call("browsingContext.captureScreenshot", object{"context": f.tab})
	return r.Data, err
}
