package archive

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// maxNameBytes is the longest name that file systems take. A rep file says in full what it holds.
const maxNameBytes = 255

// repPath is where a pair's records go, below a side's folder.
func (f Folder) repPath(id result.CellID, rep int) (string, error) {
	if !filepath.IsLocal(id.Suite) {
		return "", fmt.Errorf("%q cannot name a folder of results", id.Suite)
	}
	suiteDir := ""
	if id.Suite != result.Readtool {
		suiteDir = escapeName(id.Suite)
	}
	variant := cmp.Or(result.ModelSlug(id.Variant), "default")
	name, unescaped := escapeName(variant), variant
	if id.Setting != "" {
		name += "@" + strings.ReplaceAll(url.PathEscape(id.Setting), ":", "%3A")
		unescaped += "@" + url.PathEscape(id.Setting)
	}
	dir := filepath.Join(suiteDir, shorten(name))
	// Some stored folders have the name unescaped. Their transcripts are looked up, and their journals sorted, under that name.
	if unescaped != name && unescaped != "." && filepath.IsLocal(unescaped) {
		earlier := filepath.Join(suiteDir, shorten(unescaped))
		if _, err := os.Lstat(filepath.Join(f.sideDir(result.Head), earlier)); err == nil {
			dir = earlier
		}
	}
	return filepath.Join(dir, fmt.Sprintf("rep%d.json", rep)), nil
}

// escapeName percent-encodes what GitHub's artifacts refuse in a path, and a leading dot, since they skip hidden files.
func escapeName(name string) string {
	var escaped strings.Builder
	for i, char := range []byte(name) {
		if char < ' ' || strings.IndexByte(`":<>|*?\%`, char) >= 0 || (i == 0 && char == '.') {
			fmt.Fprintf(&escaped, "%%%02X", char)
		} else {
			escaped.WriteByte(char)
		}
	}
	return escaped.String()
}

func shorten(name string) string {
	if len(name) <= maxNameBytes {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s~%x", strings.ToValidUTF8(name[:maxNameBytes-17], ""), sum[:8])
}
