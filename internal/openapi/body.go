package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/mcp/schema"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// bodyRule is what an operation asks of a body.
type bodyRule struct {
	required bool
	// content has, for each media type, the function that gives an objection to a body of that type.
	content map[string]bodyCheck
}

type bodyCheck func(contentType string, body []byte) string

func newBodyRule(all files, operation object, parameters []object) *bodyRule {
	request := all.resolve(operation["requestBody"])
	rule := &bodyRule{required: request["required"] == true, content: map[string]bodyCheck{}}
	for name, media := range asObject(request["content"]) {
		rule.content[name] = checkFor(all, bareMediaType(name), asObject(media))
	}
	if operation["requestBody"] != nil && len(rule.content) == 0 { // it cannot be read
		rule.content["*/*"] = takeAny
	}
	// Swagger 2 describes the body among the parameters.
	form := &fields{open: true}
	for _, parameter := range parameters {
		switch parameter["in"] {
		case "body":
			rule.content[jsonType], rule.content["*/*"] = checkFor(all, jsonType, parameter), takeAny
		case "formData":
			form.add(all, parameter)
			rule.content[formType], rule.content[multipartType] = form.checkEncoded, form.checkMultipart
		default:
			continue
		}
		rule.required = rule.required || parameter["required"] == true
	}
	return rule
}

func (r *bodyRule) objection(contentType string, body []byte) string {
	if len(body) == 0 && r.required {
		return "the required body is missing"
	}
	// Many files leave a body out, and many clients send {} where none is needed.
	if len(body) == 0 || len(r.content) == 0 {
		return ""
	}
	sent := cmp.Or(bareMediaType(contentType), jsonType)
	check, found := mediaFor(r.content, sent)
	if !found {
		return fmt.Sprintf("the body is %s, not %s", sent, strings.Join(sortedKeys(r.content), " or "))
	}
	return check(contentType, body)
}

func takeAny(string, []byte) string { return "" }

func checkFor(all files, mediaType string, media object) bodyCheck {
	described := all.standAlone(media["schema"], inRequests)
	switch {
	case isJSON(mediaType):
		return checkJSON(described)
	case mediaType == formType:
		return fieldsOf(schema.FormOf(described), asObject(media["encoding"])).checkEncoded
	case mediaType == multipartType:
		return fieldsOf(schema.FormOf(described), nil).checkMultipart
	}
	return takeAny
}

func checkJSON(described object) bodyCheck {
	var checking sync.Mutex // a validator takes one value at a time
	validator := schema.NewValidator(described)
	return func(_ string, body []byte) string {
		var value any
		if json.Unmarshal(body, &value) != nil {
			return "the body is not valid JSON"
		}
		checking.Lock()
		defer checking.Unlock()
		err := validator.Check(value)
		if errors.Is(err, schema.ErrUnchecked) {
			// A validator that gave up stays so, and the next answer must not depend on this request.
			validator = schema.NewValidator(described)
			return ""
		}
		if err != nil {
			return "the body breaks its schema: " + err.Error()
		}
		return ""
	}
}

// fieldsOf gives the fields of a form's schema. Like a JSON object, a form may have further ones.
func fieldsOf(form *schema.Form, encodings object) *fields {
	all := &fields{open: true}
	if len(form.Others) > 0 {
		return all
	}
	for _, name := range form.Order {
		encoding := asObject(encodings[name])
		all.addForm(form.Properties[name], object{
			"name": name, "required": slices.Contains(form.Required, name),
			"style": encoding["style"], "explode": encoding["explode"],
		})
	}
	return all
}

func (f *fields) checkEncoded(_ string, body []byte) string {
	values, err := url.ParseQuery(string(body))
	if err != nil {
		return "the body is not a valid form"
	}
	return f.objection("form field", values)
}

// checkMultipart looks only for the required parts, since each part may have an encoding of its own.
func (f *fields) checkMultipart(contentType string, body []byte) string {
	_, options, _ := mime.ParseMediaType(contentType)
	parts := multipart.NewReader(bytes.NewReader(body), options["boundary"])
	names := url.Values{}
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			return f.objection("form field", names)
		}
		names[part.FormName()] = nil
	}
}
