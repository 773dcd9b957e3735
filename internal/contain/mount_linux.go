package contain

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// mount is a file system that is ready to be attached. Its descriptor lasts as long as the supervisor.
type mount struct {
	fd       int
	target   string
	writable bool
	isCover  bool // it is needed only if its target exists
}

// Attributes of mounts.
const (
	readWrite = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly  = readWrite | unix.MOUNT_ATTR_RDONLY
	// A device on a read-only mount can still be written to, but its mode and owner cannot be changed.
	withDevices = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_RDONLY
)

// bind shows a file or a folder at the target.
func bind(source, target string, attributes uint64) (mount, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err == nil {
		err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
	}
	if err != nil {
		return mount{}, &os.PathError{Op: "bind", Path: source, Err: err}
	}
	return mount{fd: fd, target: target, writable: attributes&unix.MOUNT_ATTR_RDONLY == 0}, nil
}

// create makes a new file system for the target. An option is a flag or name=value.
func create(kind, target string, attributes int, options ...string) (mount, error) {
	fail := func(err error) (mount, error) { return mount{}, fmt.Errorf("mount %s at %s: %w", kind, target, err) }
	settings, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return fail(err)
	}
	defer unix.Close(settings)
	for _, option := range options {
		if name, value, hasValue := strings.Cut(option, "="); hasValue {
			err = unix.FsconfigSetString(settings, name, value)
		} else {
			err = unix.FsconfigSetFlag(settings, name)
		}
		if err != nil {
			return fail(err)
		}
	}
	if err := unix.FsconfigCreate(settings); err != nil {
		return fail(err)
	}
	fd, err := unix.Fsmount(settings, unix.FSMOUNT_CLOEXEC, attributes)
	if err != nil {
		return fail(err)
	}
	return mount{fd: fd, target: target, writable: attributes&unix.MOUNT_ATTR_RDONLY == 0}, nil
}

// layer shows a folder as writable, with its changes kept in another.
func layer(folder, changes, work string) (mount, error) {
	names, err := plainNames(folder, changes, work)
	if err != nil {
		return mount{}, err
	}
	// Without volatile, the end of every box would wait for the whole disk to be flushed.
	return create("overlay", folder, readWrite,
		"lowerdir="+names[0], "upperdir="+names[1], "workdir="+names[2], "userxattr", "index=off", "volatile")
}

// view shows a folder as read-only. Unlike a bind, it cuts the folder's FIFOs off from the machine's processes.
func view(folder string) (mount, error) {
	// An overlay that takes no changes needs a second folder.
	names, err := plainNames(folder, emptyFolder)
	if err != nil {
		return mount{}, err
	}
	return create("overlay", folder, readOnly, "lowerdir="+names[0]+":"+names[1], "userxattr")
}

// plainNames gives each folder a name with none of the commas and colons at which the options of an overlay are split.
func plainNames(folders ...string) ([]string, error) {
	names := make([]string, len(folders))
	for i, folder := range folders {
		fd, err := openPath(folder)
		if err != nil {
			return nil, err
		}
		names[i] = descriptorPath(fd)
	}
	return names, nil
}

// seal makes a mount read-only, once the places for other mounts have been made in it.
func (m mount) seal() error {
	return unix.MountSetattr(m.fd, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: readOnly})
}

func (m mount) attach() error {
	if err := unix.MoveMount(m.fd, "", unix.AT_FDCWD, m.target, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return &os.PathError{Op: "mount", Path: m.target, Err: err}
	}
	return nil
}

func openPath(path string) (int, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func descriptorPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }
