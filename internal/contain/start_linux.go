package contain

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	self       = "/proc/self/exe"
	namespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
)

// Running is a box with a program in it.
type Running struct {
	control *control
	// workDirs gives the folder that the kernel needs beside each folder that takes an overlay's changes.
	workDirs    map[string]string
	forwarders  []*forwarder
	stopServing func() // nil unless the box has a Serve
}

// Start is cmd.Start for a contained program. After an error nothing runs. Otherwise cmd.Process is the supervisor,
// which passes SIGTERM on, exits with the program's code, and takes all in the box with it when it ends.
// The caller must wait for it and then call Close.
func Start(box Box, cmd *exec.Cmd) (*Running, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if landlockVersion() < leastLandlock {
		return nil, errOldKernel
	}
	box, err := box.resolved()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return nil, err
	}
	toRun := &program{Path: cmd.Path, Args: cmd.Args, Env: cmd.Environ(), Dir: dir}

	r := &Running{workDirs: map[string]string{}}
	if err := r.startSupervisor(cmd); err != nil {
		return nil, err
	}
	if err := r.run(box, toRun); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it can only report the death that we caused
		r.Close()
		return nil, err
	}
	return r, nil
}

// startSupervisor turns cmd into the supervisor, and starts it in new namespaces as the same user.
func (r *Running) startSupervisor(cmd *exec.Cmd) error {
	ours, theirs, err := controlPair()
	if err != nil {
		return err
	}
	defer theirs.Close()
	cmd.Path, cmd.Args, cmd.Dir, cmd.Env = self, []string{supervisorName}, "/", []string{"GOMAXPROCS=2"}
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setpgid:     true,
		Pdeathsig:   syscall.SIGKILL,
		Cloneflags:  namespaces,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
	}
	// Only ambient capabilities outlast an ordinary user's exec. They count in the new namespaces alone.
	for capability := range uintptr(unix.CAP_CHECKPOINT_RESTORE + 1) {
		cmd.SysProcAttr.AmbientCaps = append(cmd.SysProcAttr.AmbientCaps, capability)
	}
	if err := cmd.Start(); err != nil {
		ours.close()
		return fmt.Errorf("make namespaces: %w", err)
	}
	r.control = ours
	return nil
}

// run has the supervisor prepare the box, opens the ports, and only then has it start the program.
func (r *Running) run(box Box, toRun *program) error {
	for _, changes := range append(slices.Collect(maps.Values(box.Layers)), box.Tmp) {
		if changes == "" {
			continue
		}
		work, err := os.MkdirTemp(filepath.Dir(changes), ".overlay-")
		if err != nil {
			return err
		}
		r.workDirs[changes] = work
	}
	if _, err := r.control.ask(request{Prepare: &layout{Box: box, WorkDirs: r.workDirs}}); err != nil {
		return err
	}
	for _, port := range slices.Compact(slices.Sorted(slices.Values(box.Ports))) {
		if err := r.forward(port); err != nil {
			return err
		}
	}
	if box.Serve != nil {
		stop, err := box.Serve(r)
		if err != nil {
			return err
		}
		r.stopServing = stop
	}
	_, err := r.control.ask(request{Run: toRun})
	return err
}

// Close releases what the box held outside itself.
func (r *Running) Close() {
	r.control.close()
	for _, f := range r.forwarders {
		f.close()
	}
	if r.stopServing != nil {
		r.stopServing()
	}
	for _, work := range r.workDirs {
		removeWorkDir(work)
	}
}

// removeWorkDir first opens up the folders in it, which the kernel makes with mode 0.
// What it cannot remove goes with the caller's scratch folder.
func removeWorkDir(work string) {
	_ = filepath.WalkDir(work, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(work)
}
