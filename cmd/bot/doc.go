// Bot measures whether a change made an agent's tools better or worse.
//
// It turns flags into options and outcomes into exit codes, with a file for
// each command. The work is package app's.
package main
