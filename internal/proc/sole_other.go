//go:build !linux

package proc

import (
	"context"
	"os/exec"
)

// StartSole is Start. Only Linux can keep hold of a process that leaves its
// group, and on Windows none can leave.
func StartSole(ctx context.Context, cmd *exec.Cmd) (*Process, error) { return Start(ctx, cmd) }
