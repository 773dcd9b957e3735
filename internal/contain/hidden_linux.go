package contain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// covers makes the null device for each hidden file, and an empty folder for each hidden folder.
func (l layout) covers() ([]mount, error) {
	var mounts []mount
	for _, path := range l.Hidden {
		info, err := os.Stat(path)
		if err != nil { // the program cannot reach what we cannot
			continue
		}
		var cover mount
		var spared []mount
		if info.IsDir() {
			cover, spared, err = l.coverFolder(path)
		} else {
			cover, err = bind(os.DevNull, path, withDevices)
		}
		if err != nil {
			return nil, err
		}
		cover.isCover = true
		mounts = slices.Concat(mounts, []mount{cover}, spared)
	}
	return mounts, nil
}

// replacements makes a cover for each replaced file, out of the file that takes its place.
func (l layout) replacements() ([]mount, error) {
	var mounts []mount
	for file, shown := range l.Replaced {
		cover, err := bind(shown, file, readOnly)
		if err != nil {
			return nil, err
		}
		cover.isCover = true
		mounts = append(mounts, cover)
	}
	return mounts, nil
}

// coverFolder makes a cover with a place for each of the box's folders below it, and the mounts that show those.
func (l layout) coverFolder(hidden string) (cover mount, spared []mount, err error) {
	cover, err = create("tmpfs", hidden, readWrite, "mode=755")
	if err != nil {
		return mount{}, nil, err
	}
	for _, folder := range l.folders() {
		below, ok := strings.CutPrefix(folder, hidden+"/")
		if !ok {
			continue
		}
		if err := os.MkdirAll(filepath.Join(descriptorPath(cover.fd), below), 0o755); err != nil {
			return mount{}, nil, err
		}
		if slices.Contains(l.Writable, folder) { // which has a mount in any case
			continue
		}
		shown, err := view(folder)
		if err != nil {
			shown, err = bind(folder, folder, readOnly)
		}
		if err != nil {
			return mount{}, nil, err
		}
		spared = append(spared, shown)
	}
	cover.writable = false
	return cover, spared, cover.seal()
}
