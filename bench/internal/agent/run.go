// Package agent runs an agent program against the gateway, and says why one failed.
//
// Run lets a model, or the probe, give it a task. A Driver plays the model itself, so that the agent's tools can be
// called like a server's. Which calls to make is left to the suites, and the model traffic to package gateway.
package agent

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/proc"
)

// maxOutput ends an agent that floods its stdout.
const maxOutput = 64 << 20

// Run runs an agent until it or its session ends, and ends the other. An error is the agent's failure.
// Its answer comes from the wire, since its stdout may hold tool results too.
func Run(session *gateway.Session, command proc.Command) (gateway.Record, error) {
	session.HideInRequests(command.Secrets)
	process, err := proc.Start(command)
	if err != nil {
		return session.End(), err
	}
	_ = process.Stdin.Close() // agents wait for the end of a piped prompt
	flooded := make(chan struct{})
	go func() {
		if n, _ := io.Copy(io.Discard, io.LimitReader(process.Stdout, maxOutput+1)); n > maxOutput {
			close(flooded)
		}
	}()

	ending := ""
	select {
	case <-process.Exited():
		ending = fmt.Sprintf("exited with code %d", process.ExitCode())
	case <-flooded:
		ending = fmt.Sprintf("printed more than %d MiB", maxOutput>>20)
	case <-session.Context().Done():
	}
	record := session.End()
	process.StopAll()

	stderr := process.Stderr()
	switch {
	case record.Protocol == "":
		ending = whyNoRequest(record, ending)
	case ending == "":
		return record, nil
	case record.Unanswered > 0 && Refusal(stderr) != "":
		ending = "ended at a tool call, since " + Refusal(stderr)
	case process.ExitCode() == 0 && record.Turns > 0:
		return record, nil
	case record.Turns == 0:
		ending += " before any model call was answered"
	}
	if stderr != "" {
		ending += "; its stderr ends:\n" + stderr
	}
	return record, errors.New("the agent " + ending)
}

// whyNoRequest explains an agent that made no request that the gateway could serve.
func whyNoRequest(record gateway.Record, ending string) string {
	stray := record.Stray
	switch {
	case stray != nil && stray.WrongKey:
		return fmt.Sprintf("sent %s without this trial's key; pass it $API_KEY, as a bearer token or in x-api-key", stray)
	case stray != nil && !stray.OnlyLooks():
		return fmt.Sprintf("asked for %s, which the gateway does not serve; "+
			"set it to use Chat Completions, Responses or Anthropic Messages over HTTP at $BASE_URL", stray)
	}
	why := ending + " and never called the gateway"
	if ending == "" {
		why = fmt.Sprintf("did not call the gateway within %s", record.Wall.Round(time.Second/10))
	}
	if stray != nil {
		return fmt.Sprintf("%s for a model's answer; it asked only for %s, which is not served", why, stray)
	}
	return why + "; point it at $BASE_URL with $API_KEY"
}
