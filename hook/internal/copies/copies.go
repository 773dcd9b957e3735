// Package copies grows a file of a hook's store by repeating what one session added to it.
//
// It knows the formats, and nothing of the hook: package corpus tries the hook on the result.
package copies

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

// Gain is what a file gained over a stretch of time.
type Gain interface {
	// End closes the stretch.
	End(ctx context.Context) error
	// Repeat adds the gain to the file once for each copy.
	Repeat(ctx context.Context, each []Copy) error
}

// Copy is one repetition.
type Copy struct {
	Number  int // from 1
	Renamer *strings.Replacer
}

// unique returns a key that no other copy has. It keeps the key's length and punctuation where it can, so that
// a UUID or a hash still looks like one.
func (c Copy) unique(key string) string {
	if renamed := c.Renamer.Replace(key); renamed != key {
		return renamed
	}
	const varied = 12
	digits := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c.Number, key)))[:varied]
	if len(key) < varied || strings.Trim(key[len(key)-varied:], "0123456789abcdefABCDEF") != "" {
		return fmt.Sprint(key, "-", c.Number)
	}
	return key[:len(key)-varied] + digits
}

// Path returns where this copy of a whole file goes.
func (c Copy) Path(file string) string {
	if renamed := c.Renamer.Replace(file); renamed != file {
		return renamed
	}
	extension := filepath.Ext(file)
	return c.unique(strings.TrimSuffix(file, extension)) + extension
}
