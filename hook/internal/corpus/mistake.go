package corpus

// mistake is a reason why a hook cannot be measured, with the advice that `bot doctor` gives for it.
type mistake struct {
	error
	remedy string
}

func (m mistake) Unwrap() error  { return m.error }
func (m mistake) Remedy() string { return m.remedy }

const (
	startRemedy = "The hook runs in $WORKSPACE, so name the repository's files as \"$REV/path\". Have `build` make them,\n" +
		"and add the folder of a program that is started by name to PATH, as in env: {PATH: $REV/bin:$PATH}."
	hangRemedy = "The hook must end by itself, soon and with little output, once its stdin is closed.\n" +
		"If it waits for a service or a download, there is none in a trial. If it is only slow, raise hook.timeout."
	exitRemedy   = "Mend that error. The hook gets a fresh $HOME, and only the variables in hook.env and keep_env."
	silentRemedy = "It wrote no file with the events' text. If it takes the store's path from a variable, set that to $DB\n" +
		"under hook.env. If it keeps no store, take hook.db, $DB and any SQL out of the config."
	sqlRemedy = "Make the SQL fit the tables that the hook creates, or remove it: each of these keys has a default."
)
