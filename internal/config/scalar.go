package config

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/lazy"

	"go.yaml.in/yaml/v4"
)

// maxExactInteger is the largest count that a float64 holds exactly.
const maxExactInteger = 1 << 53

var leadingZero = lazy.Pattern(`^0\d`)

// setScalar stores n in target. If it cannot, it says what was wanted.
// It goes by the text, not by YAML's guess at a type, so quotes never matter.
func setScalar(n *yaml.Node, target reflect.Value, tag reflect.StructTag) (want string) {
	text := strings.TrimSpace(n.Value)
	switch {
	case target.Kind() == reflect.String:
		return setText(n, target, tag)
	case target.Kind() == reflect.Bool:
		return setBool(text, target)
	case target.Type() == durationType:
		return setDuration(text, target, tag)
	}
	return setNumber(text, target, tag)
}

func setText(n *yaml.Node, target reflect.Value, tag reflect.StructTag) string {
	// A key with nothing after it is "". A written null or ~ could mean either that or itself.
	if n.Kind != yaml.ScalarNode || isNull(n) && n.Value != "" {
		return "it must be text; if it is meant as text, put it in quotes"
	}
	if choices := choicesOf(tag); choices != nil && !slices.Contains(choices, n.Value) {
		return Advise(n.Value, choices)
	}
	text := n.Value
	if rest, fromHome := strings.CutPrefix(text, "~/"); fromHome && tag.Get("home") != "" {
		text = "$HOME/" + rest
	}
	target.SetString(text)
	return ""
}

func setBool(text string, target reflect.Value) string {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		target.SetBool(true)
	case "false", "no", "off":
		target.SetBool(false)
	default:
		return "it must be true or false"
	}
	return ""
}

func setDuration(text string, target reflect.Value, tag reflect.StructTag) string {
	value, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		return "it must be a duration with a unit (ms, s, m or h), such as 90s or 1h30m"
	}
	parse := func(bound string) time.Duration {
		duration, _ := time.ParseDuration(bound)
		return duration
	}
	target.SetInt(int64(value))
	return checkRange(value, tag, parse)
}

func setNumber(text string, target reflect.Value, tag reflect.StructTag) string {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	finite := err == nil && math.Abs(value) <= maxExactInteger
	switch {
	case leadingZero().MatchString(text):
		// Octal in YAML 1.1, decimal in 1.2, and what [1,000] splits into.
		return "write a number with no leading zero and no comma"
	case target.CanFloat() && finite:
		target.SetFloat(value)
	case target.CanFloat():
		return "it must be a number, such as 2.5, with no unit or comma"
	case finite && value == math.Trunc(value):
		target.SetInt(int64(value))
	default:
		return "it must be a whole number, such as 1000, with no unit or comma"
	}
	return checkRange(value, tag, func(bound string) float64 {
		number, _ := strconv.ParseFloat(bound, 64)
		return number
	})
}

// checkRange applies the min and max tags. With no min tag, nothing may be negative.
func checkRange[T cmp.Ordered](value T, tag reflect.StructTag, parse func(string) T) string {
	low, high := cmp.Or(tag.Get("min"), "0"), tag.Get("max")
	switch {
	case value >= parse(low) && (high == "" || value <= parse(high)):
		return ""
	case high == "":
		return "it must be at least " + low
	case low == high:
		return "it must be " + low
	}
	return fmt.Sprintf("it must be from %s to %s", low, high)
}
