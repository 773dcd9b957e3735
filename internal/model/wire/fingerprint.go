package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Fingerprint is equal for requests that give a model the same work.
type Fingerprint [sha256.Size]byte

// bookkeeping holds the fields that name a session or a user, and never reach the model.
var bookkeeping = []string{"prompt_cache_key", "client_metadata", "metadata", "user", "session_id", "safety_identifier"}

// Fingerprint hashes the request without its bookkeeping and key order. Every string goes through mask first.
func (r *Request) Fingerprint(mask func(string) string) Fingerprint {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // ParseRequest has checked it
	for _, name := range bookkeeping {
		delete(fields, name)
	}
	items, _ := fields["input"].([]any)
	for _, item := range items {
		// An item that is only an id refers to stored content.
		if item, ok := item.(map[string]any); ok && len(item) > 1 && item["type"] != "item_reference" {
			delete(item, "id")
		}
	}
	hash := sha256.New()
	fmt.Fprint(hash, r.Protocol)
	writeCanonical(hash, fields, mask)
	return Fingerprint(hash.Sum(nil))
}

func writeCanonical(w io.Writer, value any, mask func(string) string) {
	switch value := value.(type) {
	case map[string]any:
		fmt.Fprintf(w, "{%d:", len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			writeCanonical(w, key, mask)
			writeCanonical(w, value[key], mask)
		}
	case []any:
		fmt.Fprintf(w, "[%d:", len(value))
		for _, element := range value {
			writeCanonical(w, element, mask)
		}
	case string:
		masked := mask(value)
		fmt.Fprintf(w, `"%d:%s`, len(masked), masked)
	default:
		fmt.Fprintf(w, "%v,", value)
	}
}
