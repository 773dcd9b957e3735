// Bot measures whether a change made an agent's tools better or worse.
//
// It turns flags into options and outcomes into exit codes. The work is package app's.
package main
