package crossover

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// watcher tells which of some files have been opened or run. One that it cannot watch counts as opened.
type watcher struct {
	inotify   int                // -1 if the system gives us none
	paths     map[int32][]string // by watch descriptor, which hard links share
	unwatched []string
}

func newWatcher() *watcher {
	inotify, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		inotify = -1
	}
	return &watcher{inotify: inotify, paths: map[int32][]string{}}
}

func (w *watcher) add(path string) {
	watch, err := unix.InotifyAddWatch(w.inotify, path, unix.IN_OPEN|unix.IN_ONESHOT)
	if err != nil {
		w.unwatched = append(w.unwatched, path)
		return
	}
	w.paths[int32(watch)] = append(w.paths[int32(watch)], path)
}

// opened returns each file once.
func (w *watcher) opened() []string {
	opened := w.unwatched
	w.unwatched = nil
	// The events of a watch on a file carry no name, so they are all of one size.
	var event [unix.SizeofInotifyEvent]byte
	for {
		if n, _ := unix.Read(w.inotify, event[:]); n < len(event) {
			return opened
		}
		watch := int32(binary.NativeEndian.Uint32(event[:]))
		opened = append(opened, w.paths[watch]...)
		delete(w.paths, watch)
	}
}

func (w *watcher) close() error {
	inotify := w.inotify
	w.inotify = -1
	if inotify < 0 {
		return nil
	}
	return unix.Close(inotify)
}
