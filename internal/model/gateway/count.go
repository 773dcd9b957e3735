package gateway

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/internal/model/wire"
)

// countTokens tells an agent how long a request would be: by the provider's count if it gives one, or else by ours.
// Claude Code decides by it whether a file is too long to read.
func (s *Session) countTokens(r *http.Request, body []byte) response {
	request, err := wire.ParseRequest(wire.Messages, body)
	if err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	c := call{Request: request, header: r.Header}
	count, counted := 0, false
	if provider, ok := s.trial.Upstream.(*Provider); ok {
		count, counted = provider.countTokens(r.Context(), c)
	}
	if !counted {
		count = s.count(c, wire.Reply{}).Input
	}
	return response{status: http.StatusOK, body: fmt.Appendf(nil, `{"input_tokens":%d}`, count)}
}

func (p *Provider) countTokens(ctx context.Context, c call) (count int, counted bool) {
	const limit = 5 * time.Second // the agent asks from within a tool call, which has a limit too
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	request, err := p.newRequest(ctx, wire.CountTokens, c, []byte(p.secrets.Hide(string(c.Body))))
	if err != nil {
		return 0, false
	}
	response, err := p.client.Do(request)
	if err != nil {
		return 0, false
	}
	defer response.Body.Close()
	reply, err := readReply(response.Body)
	tokens := gjson.Get(reply, "input_tokens")
	return int(tokens.Int()), err == nil && response.StatusCode == http.StatusOK && tokens.Type == gjson.Number
}
