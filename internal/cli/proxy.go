package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/hook"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/proxy"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

const (
	headerTimeout = 30 * time.Second
	// timeToDrain is what replies under way get after a signal.
	timeToDrain = 5 * time.Second
)

type proxyOptions struct {
	judgeFlags
	upstream, listen, workspace string
	unattended                  bool
}

func (a *app) proxyCommand() *cobra.Command {
	var o proxyOptions
	cmd := &cobra.Command{
		Use:   "proxy --upstream URL",
		Short: "Judge any agent, by a change of its model's base URL",
		Long: `Forward an agent's requests to its model. When a reply ends the turn too early,
ask the model again with the next step, and give the agent one reply that carries on.

It prints the base URL to give the agent, and reads OpenAI's Chat Completions and
Anthropic's Messages. Everything else passes through. The settings are those of
the folder that it is started in.`,
		Example: `  doneyet proxy --upstream http://localhost:11434/v1
  doneyet proxy --upstream https://openrouter.ai/api/v1 --workspace . --unattended`,
		Args: atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.proxy(cmd.Context(), o) },
	}
	o.add(cmd)
	o.addVerify(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.upstream, "upstream", "", "the base `URL` that the agent used until now")
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7434", "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&o.workspace, "workspace", "", "look at the agent's project in this `folder`, and take its settings")
	flags.BoolVar(&o.unattended, "unattended", false, "nobody is there to answer a question")
	return cmd
}

func (a *app) proxy(ctx context.Context, o proxyOptions) error {
	upstream, err := proxy.ParseUpstream(o.upstream)
	if err != nil {
		return hintError{fmt.Errorf("--upstream: %w", err), "give the model's base URL, as in: doneyet proxy --upstream http://localhost:11434/v1"}
	}
	judge, err := a.proxyJudge(o)
	if err != nil {
		return err
	}
	listener, err := listenApartFrom(upstream, o.listen)
	if err != nil {
		return hintError{err, "choose another address, as in --listen 127.0.0.1:7435"}
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	p := &proxy.Proxy{Upstream: upstream, Judge: judge, Exposed: !address.IP.IsLoopback(), Tell: func(note string) { fmt.Fprintln(a.stderr, note) }}
	if p.Exposed {
		a.note("whoever can reach " + address.String() + " can use the upstream, and have your verifier and your judge's model run")
	}

	// A closed terminal or pipe must not end the agent's connection to its model.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprintf(a.stdout, "http://%s\n", address)
	a.status("forwarding to %s: give your agent the base URL above", upstream.Host)
	return serveUntil(signalled, listener, p.Handler())
}

// proxyJudge is the hook, which reads the settings afresh at each stop.
func (a *app) proxyJudge(o proxyOptions) (func(context.Context, *host.Stop) host.Reply, error) {
	dir, err := filepath.Abs(cmp.Or(o.workspace, "."))
	if err == nil {
		_, err = workspace.At(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("--workspace: %w", err)
	}
	h := hook.Hook{
		Machine:  host.Local(a.getenv),
		Settings: func(string) (config.Settings, error) { return a.settings(dir, o.judgeFlags) },
		Judge: func(s config.Settings, _ string) (pipeline.Judge, error) {
			// Nothing in a request says where the agent works: it may be in a container.
			s.Workspace = s.Workspace && o.workspace != ""
			j, err := a.judge(s, dir)
			j.Unattended = o.unattended
			return j, err
		},
	}
	settings, err := h.Settings(dir)
	if err == nil {
		_, err = h.Judge(settings, dir)
	}
	return func(ctx context.Context, stop *host.Stop) host.Reply {
		stop.Dir = dir
		return h.Reply(ctx, stop)
	}, err
}

// listenApartFrom takes "7434" and ":7434" to mean loopback.
func listenApartFrom(upstream *url.URL, address string) (net.Listener, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		name, port = "", address
	}
	isLocal := upstream.Hostname() == "localhost" || net.ParseIP(upstream.Hostname()).IsLoopback()
	if isLocal && upstream.Port() == port {
		return nil, errors.New("--upstream is the proxy's own address")
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port))
}

// serveUntil returns only when the handlers have, so that no verifier outlives the proxy.
func serveUntil(ctx context.Context, listener net.Listener, handler http.Handler) error {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerTimeout, BaseContext: func(net.Listener) context.Context { return requests }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer time.AfterFunc(timeToDrain, abandon).Stop()
	limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*timeToDrain)
	defer cancel()
	_ = server.Shutdown(limit) // what still hangs ends with the process
	return nil
}
