package contain

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	tmp          = "/tmp"
	sharedMemory = "/dev/shm"
	// emptyFolder is where an empty file system lies while the mounts are made. The box's own covers it later.
	emptyFolder = "/dev/pts"
)

// arrangeMounts makes all of the machine's files read-only, and puts the box's own over them.
// It returns the folders in which the program may write.
func arrangeMounts(l layout) ([]string, error) {
	// Private mounts keep out those that the machine makes later, which would be writable.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return nil, fmt.Errorf("make the mounts private: %w", err)
	}
	if err := unix.Mount("tmpfs", emptyFolder, "tmpfs", unix.MS_RDONLY, ""); err != nil {
		return nil, &os.PathError{Op: "mount", Path: emptyFolder, Err: err}
	}
	// All are made before any is attached, while their sources are still in sight and writable.
	mounts, err := l.mounts()
	if err != nil {
		return nil, err
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: readOnly}); err != nil {
		return nil, fmt.Errorf("make the mounts read-only: %w", err)
	}
	slices.SortStableFunc(mounts, func(a, b mount) int { return cmp.Compare(len(a.target), len(b.target)) })
	var writable []string
	for _, m := range mounts {
		err := m.attach()
		if m.isCover && errors.Is(err, os.ErrNotExist) { // it is out of sight already
			continue
		}
		if err != nil {
			return nil, err
		}
		if m.writable {
			writable = append(writable, m.target)
		}
	}
	return writable, nil
}

// mounts makes the box's file systems. Of two with one target, the later lies on top.
func (l layout) mounts() ([]mount, error) {
	// It is read-only since root needs no capability to write to /proc/sys. The option hides the supervisor.
	processes, err := create("proc", "/proc", readOnly|unix.MOUNT_ATTR_NOEXEC, "hidepid=ptraceable")
	if err != nil {
		return nil, err
	}
	inMemory, err := l.viewsBelow(sharedMemory)
	if err != nil {
		return nil, err
	}
	devices, err := deviceMounts(inMemory)
	if err != nil {
		return nil, err
	}
	covers, err := l.covers()
	if err != nil {
		return nil, err
	}
	replacements, err := l.replacements()
	if err != nil {
		return nil, err
	}
	mounts := slices.Concat([]mount{processes}, devices, inMemory, l.tmpMounts(), covers, replacements)
	for folder, changes := range l.Layers {
		// A folder that cannot have a layer stays read-only.
		if m, err := layer(folder, changes, l.WorkDirs[changes]); err == nil {
			mounts = append(mounts, m)
		}
	}
	for _, folder := range l.Writable {
		m, err := bind(folder, folder, readWrite)
		if err != nil {
			return nil, err
		}
		mounts = append(mounts, m)
	}
	return mounts, nil
}

// tmpMounts puts a layer over /tmp, so that a program that is installed there still runs.
// If that cannot be done it returns none, and /tmp stays read-only.
func (l layout) tmpMounts() []mount {
	if l.Tmp == "" {
		return nil
	}
	changed, layerErr := layer(tmp, l.Tmp, l.WorkDirs[l.Tmp])
	// The kernel refuses a path that leads through a layer to that layer's own changes, as one to Tmp often would.
	views, viewErr := l.viewsBelow(tmp)
	if layerErr != nil || viewErr != nil {
		return nil
	}
	return append(views, changed)
}

// viewsBelow makes a view of each entry of the parent that holds one of the box's folders.
func (l layout) viewsBelow(parent string) ([]mount, error) {
	entries := map[string]bool{}
	for _, folder := range append(l.folders(), l.Tmp) {
		if below, ok := strings.CutPrefix(folder, parent+"/"); ok {
			name, _, _ := strings.Cut(below, "/")
			entries[filepath.Join(parent, name)] = true
		}
	}
	var views []mount
	for entry := range entries {
		m, err := view(entry)
		if err != nil {
			return nil, err
		}
		views = append(views, m)
	}
	return views, nil
}
