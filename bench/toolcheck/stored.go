package toolcheck

import "encoding/json"

// decode reads JSON that a trial has stored. Text that a secret's placeholder has garbled gives the zero value.
func decode[T any](text string) T {
	var value T
	_ = json.Unmarshal([]byte(text), &value)
	return value
}
