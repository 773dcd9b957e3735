package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
)

// ApplyTo gives the run the outlook's flags, and takes the suite's cases that no side handles out of it.
func (o Outlook) ApplyTo(run *result.Run, name string) {
	if len(o.Unhandled) > 0 {
		dropUnhandled(run, name, o.Unhandled)
	}
	for _, flag := range o.Flags {
		if !result.HasFlag(run.Flags, flag.Code) {
			run.Flags = append(run.Flags, flag)
		}
	}
}

func dropUnhandled(run *result.Run, name string, unhandled []string) {
	if run.Base == (result.Revision{}) { // a label, which may be compared with one that handles them
		if run.Unhandled == nil {
			run.Unhandled = map[string][]string{}
		}
		run.Unhandled[name] = unhandled
	}
	planned := map[string]bool{}
	for _, cell := range run.Cells {
		if cell.Suite == name {
			planned[cell.Case] = true
		}
	}
	cases := slices.DeleteFunc(slices.Clone(unhandled), func(id string) bool { return !planned[id] })
	if len(cases) == 0 {
		return
	}
	flag := result.Flag{Code: result.EventsSkipped, Message: "no handler is registered for " + byGroup(cases)}
	run.Cells = slices.DeleteFunc(slices.Clone(run.Cells), func(cell result.PlannedCell) bool {
		return cell.Suite == name && slices.Contains(cases, cell.Case)
	})
	if !slices.Contains(run.Flags, flag) {
		run.Flags = append(run.Flags, flag)
	}
}

// byGroup lists cases, and gives only a count where many share the name before the slash.
func byGroup(cases []string) string {
	const mostNamed = 5
	var names []string
	groupOf := func(name string) string { return name[:strings.Index(name, "/")+1] }
	for _, members := range lists.GroupBy(cases, groupOf) {
		if group := groupOf(members[0]); group != "" && len(members) > mostNamed {
			members = []string{fmt.Sprintf("%d cases under %s", len(members), group)}
		}
		names = append(names, members...)
	}
	return strings.Join(names, ", ")
}
