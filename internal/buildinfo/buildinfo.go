// Package buildinfo says which build of the bot this is. A release sets its variables with -ldflags.
package buildinfo

import "runtime/debug"

// What a release knows of itself.
var (
	Version    = "devel"
	Commit     = ""
	Repository = "benchbot/benchbot"
)

// String describes the build, from what Go recorded when no release did.
func String() string {
	version := Version
	info, ok := debug.ReadBuildInfo()
	if ok && version == "devel" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	if Commit != "" {
		version += " (" + Commit + ")"
	}
	return version
}
