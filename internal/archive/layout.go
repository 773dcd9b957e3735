package archive

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
)

// A suite's rep files are at <suite>/<variant>, and name both. The two suites of the first
// release keep the forms that it gave them: a "model" with no folder for the suite, and "rows".

// variant returns the cell that the file's records belong to, without its case.
func (f *repFile) variant() result.CellID {
	id := result.CellID{Suite: f.Suite, Variant: f.Variant, Setting: f.Setting}
	if f.Model != "" {
		id.Suite, id.Variant = result.Readtool, f.Model
	} else if f.Rows != 0 {
		id.Suite, id.Variant = result.Hook, strconv.Itoa(f.Rows)
	}
	return id
}

func (f *repFile) setVariant(id result.CellID) {
	f.Setting = id.Setting
	switch id.Suite {
	case result.Readtool:
		f.Model = id.Variant
	case result.Hook:
		f.Rows, _ = strconv.Atoi(id.Variant)
	default:
		f.Suite, f.Variant = id.Suite, id.Variant
	}
}

// maxNameBytes is the longest name that file systems take. A rep file says in full what it holds.
const maxNameBytes = 255

// repPath is where a pair's records go, below a side's folder.
func repPath(id result.CellID, rep int) (string, error) {
	folder := cmp.Or(result.ModelSlug(id.Variant), "default")
	if id.Setting != "" {
		folder += "@" + url.PathEscape(id.Setting)
	}
	if len(folder) > maxNameBytes {
		sum := sha256.Sum256([]byte(folder))
		folder = fmt.Sprintf("%s~%x", strings.ToValidUTF8(folder[:maxNameBytes-17], ""), sum[:8])
	}
	if !filepath.IsLocal(folder) || folder == "." || !filepath.IsLocal(id.Suite) {
		return "", fmt.Errorf("%q cannot name a folder of results", id.Variant)
	}
	if id.Suite != result.Readtool {
		folder = filepath.Join(id.Suite, folder)
	}
	return filepath.Join(folder, fmt.Sprintf("rep%d.json", rep)), nil
}
