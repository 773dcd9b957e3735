// Package tokens counts text with cl100k_base.
//
// The counts compare two sides. They are no vendor's bill.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Naming the one codec keeps the other vocabularies, 8 MB, out of the binary.
var cl100k = sync.OnceValue(codec.NewCl100kBase)

// Count returns the number of tokens in text.
func Count(text string) int {
	count, err := cl100k().Count(text)
	if err != nil {
		panic(err) // only a match timeout or strict UTF-8 mode can fail, and neither is set
	}
	return count
}
