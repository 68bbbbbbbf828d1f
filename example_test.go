package doneyet_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/doneyet-dev/doneyet"
)

func Example() {
	messages := []doneyet.Message{
		{Role: "user", Content: "Write a haiku about rain."},
		{Role: "assistant", Content: "Sure. I'll write the haiku now."},
	}
	v, err := doneyet.Judge{}.Check(context.Background(), doneyet.Request{Messages: messages})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, v.Status)
	// Output: continue unfinished
}

func ExampleJudge_Check_toolCalls() {
	test := doneyet.ToolCall{ID: "1", Function: doneyet.Function{Name: "bash", Arguments: `{"command": "go test ./..."}`}}
	v, err := doneyet.Judge{}.Check(context.Background(), doneyet.Request{Messages: []doneyet.Message{
		{Role: "user", Content: "Make the tests pass."},
		{Role: "assistant", ToolCalls: []doneyet.ToolCall{test}},
		{Role: "tool", ToolCallID: "1", IsError: true, Content: "--- FAIL: TestParseDate (0.00s)\nFAIL"},
		{Role: "assistant", Content: "All tests pass."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, v.GapClass, strings.Contains(v.NextStep, "TestParseDate"))
	// Output: continue failed_verification true
}

func ExampleJudge_CheckFile() {
	v, err := doneyet.Judge{}.CheckFile(context.Background(), "internal/host/claude/testdata/api_error.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, v.Status)
	// Output: stop host_error
}

func ExampleJudge_Loop() {
	replies := []string{"Sure. I'll write the haiku now.", "Rain on the tin roof,\nthe kettle hums its answer,\nevening settles in."}
	step := func(_ context.Context, r *doneyet.Request) error {
		// A real agent would call its model and its tools here.
		r.Messages = append(r.Messages, doneyet.Message{Role: "assistant", Content: replies[r.Iteration-1]})
		return nil
	}

	r := doneyet.Request{Messages: []doneyet.Message{{Role: "user", Content: "Write a haiku about rain."}}}
	v, err := doneyet.Judge{}.Loop(context.Background(), &r, step)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, "after", r.Iteration, "steps")
	// Output: stop after 2 steps
}

func ExampleCommand() {
	judge := doneyet.Judge{Verifier: doneyet.Command{Line: "exit 1"}}
	v, err := judge.Check(context.Background(), doneyet.Request{Messages: []doneyet.Message{
		{Role: "user", Content: "Fix the build."},
		{Role: "assistant", ToolCalls: []doneyet.ToolCall{{ID: "1", Function: doneyet.Function{Name: "write_file", Arguments: `{"path": "main.go", "content": "package main"}`}}}},
		{Role: "tool", ToolCallID: "1", Content: "Wrote main.go"},
		{Role: "assistant", Content: "The build is fixed."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, v.Verification.Observed)
	// Output: continue failed
}

// fixedModel stands in for a client of your own provider.
type fixedModel string

func (m fixedModel) Ask(context.Context, doneyet.Question) (doneyet.Answer, error) {
	return doneyet.Answer{JSON: string(m)}, nil
}

func ExampleModel() {
	judge := doneyet.Judge{
		Policy: doneyet.Mission,
		Model:  fixedModel(`{"should_complete": false, "whatUserShouldSay": "Translate the sentence into German too."}`),
	}
	v, err := judge.Check(context.Background(), doneyet.Request{Messages: []doneyet.Message{
		{Role: "user", Content: `Translate "good morning" into French and German.`},
		{Role: "assistant", Content: "Bonjour."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Decision, v.Source)
	// Output: continue model
}

func ExampleOpenModel() {
	model, err := doneyet.OpenModel("ollama:qwen3")
	if err != nil {
		log.Fatal(err)
	}
	// The checks settle an interrupted turn, so the model is not asked.
	v, err := doneyet.Judge{Model: model}.Check(context.Background(), doneyet.Request{
		Messages:   []doneyet.Message{{Role: "user", Content: "Write a haiku about rain."}},
		StopReason: "interrupted",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Status, v.Source)
	// Output: user_stop rules
}
