package readtool

import (
	"errors"
	"fmt"
	"io"

	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/proc"
)

// maxAgentOutput ends an agent that floods its stdout.
const maxAgentOutput = 64 << 20

// driveAgent runs an agent program to its end. Its answer comes from the wire, since its stdout may hold tool results too.
func (r *run) driveAgent(session *gateway.Session, command proc.Command) (gateway.Record, error) {
	process, err := proc.Start(command)
	if err != nil {
		return session.End(), err
	}
	_ = process.Stdin.Close() // agents wait for the end of a piped prompt
	flooded := make(chan struct{})
	go func() {
		if n, _ := io.Copy(io.Discard, io.LimitReader(process.Stdout, maxAgentOutput+1)); n > maxAgentOutput {
			close(flooded)
		}
	}()

	ending := ""
	select {
	case <-process.Exited():
		ending = fmt.Sprintf("exited with code %d", process.ExitCode())
	case <-flooded:
		ending = fmt.Sprintf("printed more than %d MiB", maxAgentOutput>>20)
	case <-session.Context().Done():
	}
	record := session.End()
	process.StopAll()

	switch {
	case record.Protocol == "" && ending == "":
		ending = fmt.Sprintf("did not call the gateway within %s; point it at $BASE_URL with $API_KEY", r.serving.Timeout)
	case record.Protocol == "":
		ending += " and never called the gateway; point it at $BASE_URL with $API_KEY"
	case ending == "" || process.ExitCode() == 0 && record.Turns > 0:
		return record, nil
	case record.Turns == 0:
		ending += " before any model call was answered"
	}
	if stderr := process.Stderr(); stderr != "" {
		ending += "; its stderr ends:\n" + stderr
	}
	return record, errors.New("the agent " + ending)
}
