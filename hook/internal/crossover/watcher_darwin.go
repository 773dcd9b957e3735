package crossover

// watcher sees nothing on macOS, which kills a signed program whose file has been rewritten.
type watcher struct{}

func newWatcher() *watcher { return &watcher{} }

func (*watcher) add(string)       {}
func (*watcher) opened() []string { return nil }
func (*watcher) close() error     { return nil }
