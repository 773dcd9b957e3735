package openapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/benchbot/benchbot/internal/mcp/schema"
)

// fields are the parameters of a query, or the fields of a form, which are written the same way.
type fields struct {
	declared []field
	open     bool // others may be sent too
}

// field is one parameter. Its value is decoded and checked by kin-openapi, which knows the styles of writing a list.
type field struct {
	parameter *openapi3.Parameter
	required  bool
	form      *schema.Form
}

// add declares a parameter of OpenAPI 3 or Swagger 2.
func (f *fields) add(all files, node object) {
	described := node["schema"]
	if described == nil { // in Swagger 2 the parameter is its own schema
		described = node
	}
	f.addForm(schema.FormOf(all.standAlone(described, inRequests)), node)
}

func (f *fields) addForm(form *schema.Form, node object) {
	parameter := openapi3.NewQueryParameter(asText(node["name"])).WithSchema(checkable(form))
	parameter.AllowEmptyValue = node["allowEmptyValue"] == true || form.Takes("")
	parameter.Style, parameter.Explode = styleOf(node)
	f.declared = append(f.declared, field{parameter: parameter, required: node["required"] == true, form: form})
}

// styleOf says how a list is written: with which separator, or exploded into one parameter for each item.
func styleOf(node object) (style string, explode *bool) {
	switch {
	case node["style"] == "spaceDelimited" || node["collectionFormat"] == "ssv":
		return "spaceDelimited", new(node["explode"] == true)
	case node["style"] == "pipeDelimited" || node["collectionFormat"] == "pipes":
		return "pipeDelimited", new(node["explode"] == true)
	case node["type"] == "array": // Swagger 2
		return "form", new(node["collectionFormat"] == "multi")
	}
	return "form", new(node["explode"] != false)
}

// checkable gives a form's type, choices and range in kin-openapi's terms. For an object or a union it takes any text,
// since APIs write those in too many ways.
func checkable(form *schema.Form) *openapi3.Schema {
	if form.Type == "" || form.Type == "object" || len(form.Others) > 0 {
		return openapi3.NewStringSchema()
	}
	plain := &openapi3.Schema{Type: &openapi3.Types{form.Type}, Min: form.Minimum, Max: form.Maximum}
	if form.Type != "array" {
		return plain.WithEnum(form.Enum...)
	}
	if form.Items.Type == "array" {
		return openapi3.NewStringSchema()
	}
	return plain.WithItems(checkable(form.Items))
}

// objection says what is wrong with the values, or gives "". The noun is what it calls a field.
func (f *fields) objection(noun string, values url.Values) string {
	names := sortedKeys(values)
	for _, name := range names {
		if !f.open && !slices.ContainsFunc(f.declared, func(each field) bool { return each.owns(name) }) {
			return fmt.Sprintf("the %s %q is not declared", noun, name)
		}
	}
	for _, each := range f.declared {
		name := each.parameter.Name
		if each.required && !slices.ContainsFunc(names, each.owns) {
			return fmt.Sprintf("the required %s %q is missing", noun, name)
		}
		if fault := each.fault(values[name]); fault != "" {
			return fmt.Sprintf("the %s %q cannot be %q: %s", noun, name, strings.Join(values[name], ","), fault)
		}
	}
	return ""
}

// owns reports whether a name in a query is the field's, or that of a part of it, as in filter[state] or ids[].
func (f field) owns(name string) bool {
	if name == f.parameter.Name {
		return true
	}
	hasParts := slices.ContainsFunc(append([]*schema.Form{f.form}, f.form.Others...), func(form *schema.Form) bool {
		return form.Type == "" || form.Type == "object" || form.Type == "array"
	})
	if hasParts && (strings.HasPrefix(name, f.parameter.Name+"[") || strings.HasPrefix(name, f.parameter.Name+".")) {
		return true
	}
	// An exploded object's members are parameters of their own.
	if f.form.Type != "object" || !*f.parameter.Explode {
		return false
	}
	return f.form.Properties[name] != nil || len(f.form.Properties) == 0
}

// fault says why the field cannot have these values, or gives "".
func (f field) fault(values []string) string {
	if len(values) == 0 {
		return ""
	}
	input := &openapi3filter.RequestValidationInput{
		Request:     &http.Request{URL: &url.URL{}},
		QueryParams: url.Values{f.parameter.Name: values},
		Options:     &openapi3filter.Options{SkipSettingDefaults: true},
	}
	err := openapi3filter.ValidateParameter(context.Background(), input, f.parameter)
	if err == nil {
		return ""
	}
	if broken, is := errors.AsType[*openapi3.SchemaError](err); is {
		return broken.Reason
	}
	if f.form.Type == "array" {
		return "its items must be of type " + f.form.Items.Type
	}
	return "it must be of type " + f.form.Type
}
