package doctor

// RunSuites is Run with other suites than the built-in ones.
var RunSuites = run
