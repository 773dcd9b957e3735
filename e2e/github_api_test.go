//go:build e2e

package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// apiDescription is GitHub's own OpenAPI description.
type apiDescription struct{ router routers.Router }

func loadAPIDescription(t *testing.T) *apiDescription {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromFile(testbot.Tool(t, "octokit/api.github.com.json"))
	if err != nil {
		t.Fatal(err)
	}
	document.Servers = openapi3.Servers{{URL: fakegithub.APIPrefix}}
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		t.Fatal(err)
	}
	return &apiDescription{router}
}

func (d *apiDescription) check(request *http.Request, reply *http.Response) error {
	route, parameters, err := d.router.FindRoute(request)
	if err != nil {
		return err
	}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route}
	if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
		return err
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.StatusCode, Header: reply.Header, Body: reply.Body,
	})
}

func (d *apiDescription) watch(t *testing.T, server *fakegithub.Server) {
	server.Inspect = func(request *http.Request, reply *http.Response) {
		if err := d.check(request, reply); err != nil {
			t.Errorf("%s %s does not fit GitHub's description: %.600s", request.Method, request.URL, err)
		}
	}
}

// wantRefusals shows that the check can fail, on either side of an exchange.
func (d *apiDescription) wantRefusals(t *testing.T) {
	for body, want := range map[string]string{`{"state": "neutral"}`: "request body", `{"state": "success"}`: "response body"} {
		request := httptest.NewRequest(http.MethodPost, fakegithub.APIPrefix+"/repos/o/r/statuses/abc", strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		reply := httptest.NewRecorder()
		reply.Header().Set("Content-Type", "application/json")
		reply.WriteHeader(http.StatusCreated)
		_, _ = reply.WriteString("{}")
		if err := d.check(request, reply.Result()); err == nil || !strings.Contains(err.Error(), want) { //nolint:bodyclose // it is in memory
			t.Errorf("%s: got %.200v, want a fault in the %s", body, err, want)
		}
	}
}
