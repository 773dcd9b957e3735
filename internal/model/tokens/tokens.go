// Package tokens counts text with cl100k_base.
//
// The counts compare two sides. They are no vendor's bill.
package tokens

import (
	"hash/maphash"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Naming the one codec keeps the other vocabularies, 8 MB, out of the binary.
var cl100k = sync.OnceValue(codec.NewCl100kBase)

// Counts are remembered by the hash of their text, since most texts repeat and counting takes milliseconds.
var (
	mu     sync.Mutex
	seed   = maphash.MakeSeed()
	counts = map[uint64]int{}
)

const maxRemembered = 1 << 16

// Count returns the number of tokens in text.
func Count(text string) int {
	key := maphash.String(seed, text)
	mu.Lock()
	count, known := counts[key]
	mu.Unlock()
	if known {
		return count
	}
	count, err := cl100k().Count(text)
	if err != nil {
		panic(err) // only a match timeout or strict UTF-8 mode can fail, and neither is set
	}
	mu.Lock()
	defer mu.Unlock()
	if len(counts) >= maxRemembered {
		clear(counts)
	}
	counts[key] = count
	return count
}
