package roles

import "github.com/benchbot/benchbot/internal/lazy"

var (
	searchID     = lazy.Pattern(`(?i)(?:session(?:[ _]?id)?|(?:search|job|task)[ _]?id|handle)"?(?::|=) ?"?([\w$-]+)`)
	stillRunning = lazy.Pattern(`(?i)status\W+(running|in.progress|pending)|"?(running"?\W+true|(is.?)?complete"?\W+false)`)
)

// SearchID returns the id under which a search goes on in the background, from the result that started it, or "".
func SearchID(result string) string {
	if match := searchID().FindStringSubmatch(result); match != nil {
		return match[1]
	}
	return ""
}

// StillRunning reports whether a search's result says that the search is not done.
func StillRunning(result string) bool { return stillRunning().MatchString(result) }
