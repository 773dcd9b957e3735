// Package roomy, when imported, lets a package's tests collect garbage as seldom as the bot does.
// Tests that measure or render in their own process spend up to a third of their time on it otherwise.
package roomy

import "runtime/debug"

func init() { debug.SetGCPercent(400) }
