//go:build e2e

package e2e

import "testing"

func TestHook(t *testing.T) {
	each(t, allHosts, func(t *testing.T, h host) {
		for _, s := range []scenario{fixesIt, asks, idles, looksAround, reruns} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, h)
				m.model.Script = s.script(m)
				m.succeed("doneyet", "install", h.name)
				m.succeed(h.command(request)...)
				m.expect(s)
			})
		}
	})
}
