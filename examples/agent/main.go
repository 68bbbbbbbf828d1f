// Command agent is a small coding agent that doneyet keeps at work until it is
// done. It talks to any server with OpenAI's chat API:
//
//	export OPENAI_BASE_URL=http://localhost:11434/v1
//	go run ./examples/agent -model qwen3 -dir ~/scratch "Make the tests pass."
//
// It runs whatever commands the model asks for, with your rights and without
// asking. Try it in a container.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/doneyet-dev/doneyet"
)

const maxCallsPerStep = 50

type agent struct {
	chat chat
	dir  string
	out  io.Writer
}

func main() {
	model := flag.String("model", "", "the model's name")
	dir := flag.String("dir", ".", "the folder to work in")
	flag.Parse()
	log.SetFlags(0)
	if *model == "" || flag.NArg() != 1 {
		log.Fatal("usage: agent -model NAME [-dir FOLDER] TASK")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	url := cmp.Or(os.Getenv("OPENAI_BASE_URL"), "https://api.openai.com/v1")
	a := agent{chat{url, os.Getenv("OPENAI_API_KEY"), *model}, *dir, os.Stdout}
	v, err := a.work(ctx, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", v.Status, v.Reason)
}

// work is all that doneyet adds to the agent.
func (a agent) work(ctx context.Context, task string) (doneyet.Verdict, error) {
	r := doneyet.Request{Messages: []doneyet.Message{{Role: "user", Content: task}}}
	return doneyet.Judge{Unattended: true}.Loop(ctx, &r, a.step)
}

// step is an ordinary agent loop: it ends when the model calls no tool.
func (a agent) step(ctx context.Context, r *doneyet.Request) error {
	fmt.Fprintf(a.out, "> %s\n", r.Messages[len(r.Messages)-1].Content)
	for range maxCallsPerStep {
		reply, finishReason, err := a.chat.complete(ctx, r.Messages)
		if err != nil {
			return err
		}
		r.Messages, r.StopReason = append(r.Messages, reply), finishReason
		if len(reply.ToolCalls) == 0 {
			fmt.Fprintln(a.out, reply.Content)
			return nil
		}
		for _, call := range reply.ToolCalls {
			fmt.Fprintf(a.out, "  %s %.70q\n", call.Function.Name, call.Function.Arguments)
			result, err := a.use(ctx, call.Function)
			if err != nil {
				result = "Error: " + err.Error()
			}
			r.Messages = append(r.Messages, doneyet.Message{Role: "tool", ToolCallID: call.ID, Content: result})
		}
	}
	return fmt.Errorf("the model was still calling tools after %d replies", maxCallsPerStep)
}
