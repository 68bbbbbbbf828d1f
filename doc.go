// Package doneyet tells whether an AI agent that has just stopped is really
// done. If it is not, the verdict has one next step to send it back with.
//
//	var judge doneyet.Judge
//	v, err := judge.Check(ctx, doneyet.Request{Messages: messages})
//	if err == nil && v.Decision == doneyet.Continue { send(doneyet.Nudge(v)) }
//
// The zero [Judge] works offline, needs no key and, when in doubt, lets the
// agent stop. [Judge.Loop] runs an agent until it may stop, within a budget.
package doneyet
