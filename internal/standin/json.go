package standin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// opensJSON reports whether the text starts as a JSON object or list does.
func opensJSON(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// decodeJSON reads one value or several, with canonical numbers. It stops once it has more than can become fields.
func decodeJSON(text []byte) (values []any, ok bool) {
	if !utf8.Valid(text) { // the decoder would make all bad bytes alike
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for len(values) <= MaxFields {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, false
		}
		values = append(values, withCanonicalNumbers(value))
	}
	return values, len(values) > 0
}

// withCanonicalNumbers changes the value in place, and returns it.
func withCanonicalNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		return canonicalNumber(string(value))
	case []any:
		for i, item := range value {
			value[i] = withCanonicalNumbers(item)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = withCanonicalNumbers(member)
		}
	}
	return value
}

// maxZeros is the most zeros that are written out in place of an exponent.
const maxZeros = 20

// canonicalNumber gives equal numbers one spelling. It works on the digits, since a float would round a long id.
func canonicalNumber(number string) json.Number {
	unsigned, isNegative := strings.CutPrefix(strings.ToLower(number), "-")
	mantissa, exponentText, hasExponent := strings.Cut(unsigned, "e")
	exponent := 0
	if hasExponent {
		parsed, err := strconv.ParseInt(exponentText, 10, 32)
		if err != nil { // no program means such a number
			return json.Number(number)
		}
		exponent = int(parsed)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	spelt := spellNumber(digits, exponent-len(fraction)+len(padded)-len(digits))
	if isNegative {
		spelt = "-" + spelt
	}
	return json.Number(spelt)
}

// spellNumber writes the digits times ten to the exponent.
func spellNumber(digits string, exponent int) string {
	point := len(digits) + exponent
	switch {
	case exponent > maxZeros || point < -maxZeros:
		return digits + "e" + strconv.Itoa(exponent)
	case exponent >= 0:
		return digits + strings.Repeat("0", exponent)
	case point > 0:
		return digits[:point] + "." + digits[point:]
	}
	return "0." + strings.Repeat("0", -point) + digits
}
