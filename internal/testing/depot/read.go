package depot

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
)

// fieldsOf leaves out the texts that the crate lacks.
func (d *Depot) fieldsOf(c crate) []field {
	fields := []field{
		{"id", c.ID}, {"label", c.Label}, {"note", c.Note}, {"size", c.Size},
		{"quantity", c.Quantity}, {"due", c.Due}, {"fragile", c.Fragile}, {"owner", c.Owner},
	}
	if d.has(NewFields) {
		fields = append(fields, field{"aisle", "north"}, field{"shelf", 4.0}, field{"sealed", false})
	}
	return slices.DeleteFunc(fields, func(f field) bool { return f.value == "" })
}

func (d *Depot) get(a arguments) answer {
	found := d.find(a.text("id"))
	if found == nil && d.has(GetFailsUnmarked) {
		return unmarked("no crate with id " + a.text("id"))
	}
	if found == nil {
		return d.noCrate(a.text("id"))
	}
	c := *found
	var further []field
	switch {
	case d.has(GetCrashesOnEmoji) && strings.ContainsFunc(c.Note, func(r rune) bool { return r > 0xffff }):
		return answer{Result: Result{Crashes: true}}
	case d.has(GetEscapesNote):
		c.Note = html.EscapeString(c.Note)
	case d.has(GetSwapsTexts):
		c.Label, c.Note = c.Note, c.Label
	case d.has(GetShowsUndefined):
		c.Note = cmp.Or(c.Note, "undefined")
	case d.has(GetShowsKey):
		further = []field{{"source", "https://depot.example/?key=" + Key}}
	case d.has(GetFloods):
		further = []field{{"trace", strings.Repeat("looked on a shelf, ", 600)}}
	}
	return answer{says: d.either("Crate", "Here is what we hold on it"), fields: append(d.fieldsOf(c), further...)}
}

// matching returns a copy of the crates that match, in the build's usual order.
func (d *Depot) matching(matches func(crate) bool) (found []crate) {
	for _, c := range d.Crates {
		if matches(c) {
			found = append(found, c)
		}
	}
	if d.has(NewestFirst) {
		slices.Reverse(found)
	}
	return found
}

func (d *Depot) listing(crates []crate, total int) answer {
	listed := answer{says: d.either("Crates", "These are in the depot"), fields: []field{{"total", float64(total)}}, list: "crates"}
	for _, c := range crates {
		listed.rows = append(listed.rows, d.fieldsOf(c))
	}
	return listed
}

func (d *Depot) list(a arguments) answer {
	found := d.matching(func(c crate) bool {
		hasSize := a["size"] == nil || c.Size == a.text("size") || d.has(ListIgnoresSize)
		return hasSize && c.Quantity >= a.number("min_quantity", c.Quantity)
	})
	d.sort(found, a.text("sort"), a.text("order"))
	total, offset, limit := len(found), int(a.number("offset", 0)), int(a.number("limit", 50))
	switch {
	case d.has(ListShowsOneMore):
		limit++
	case d.has(ListSkipsOne) && offset > 0:
		offset++
	case d.has(ListMiscounts):
		total++
	case d.has(ListSlipsOnFilter) && a["size"] != nil:
		for i, c := range found {
			found[i].Note, found[i].Due = c.Due, c.Note
		}
	}
	found = found[min(offset, len(found)):]
	return d.listing(found[:min(limit, len(found))], total)
}

// sort goes by age where there is an order and no key.
func (d *Depot) sort(crates []crate, key, order string) {
	if d.has(NewestFirst) && key+order != "" {
		slices.Reverse(crates)
	}
	switch key {
	case "label":
		slices.SortStableFunc(crates, func(x, y crate) int { return strings.Compare(x.Label, y.Label) })
	case "quantity":
		slices.SortStableFunc(crates, func(x, y crate) int { return cmp.Compare(x.Quantity, y.Quantity) })
	}
	if order == "desc" && !d.has(ListIgnoresOrder) {
		slices.Reverse(crates)
	}
}

func (d *Depot) search(a arguments) answer {
	fold := strings.ToLower
	if d.has(SearchMindsCase) {
		fold = strings.Clone
	}
	query, within := fold(a.text("query")), a.text("within")
	switch {
	case d.has(SearchIgnoresWithin):
		within = ""
	case d.has(SearchSkipsNotes):
		within = cmp.Or(within, "labels")
	}
	found := d.matching(func(c crate) bool {
		return within != "notes" && strings.Contains(fold(c.Label), query) || within != "labels" && strings.Contains(fold(c.Note), query)
	})
	return d.listing(found, len(found))
}

func (d *Depot) listRemarks(a arguments) answer {
	if d.find(a.text("crate_id")) == nil {
		return d.noCrate(a.text("crate_id"))
	}
	listed := answer{says: d.either("Remarks", "What people have said of it"), list: "remarks"}
	for _, r := range d.Remarks {
		if r.CrateID == a.text("crate_id") || d.has(RemarksOfAllCrates) {
			listed.rows = append(listed.rows, []field{{"id", r.ID}, {"text", r.Text}})
		}
	}
	listed.isVerbatim, listed.Invalid = d.has(RemarksAreBlank), d.has(RemarksAreInvalid)
	listed.OnlyStructured = d.has(RemarksHaveNoText)
	return listed
}

func (d *Depot) calculate(a arguments) answer {
	says, value := d.either("Added", "This is the sum"), a.number("a", 0)+a.number("b", 0)
	switch {
	case a.text("mode") == "product" && !d.has(ModeIsIgnored):
		says = d.either("Multiplied", "This is the product")
		if !d.has(ProductIsASum) {
			value = a.number("a", 0) * a.number("b", 0)
		}
	case d.has(SumIsOneTooMany):
		value++
	}
	return answer{says: says, fields: []field{{"value", value}}}
}

func (d *Depot) average(arguments) answer {
	total := 0.0
	for _, c := range d.Crates {
		total += c.Quantity
	}
	return answer{says: "Average", fields: []field{{"average", fmt.Sprintf("%.2f", total/float64(len(d.Crates)))}}}
}

func (d *Depot) permit(a arguments) answer {
	if a.text("serial") != PermitCode {
		return refuse("That serial is not on file")
	}
	return answer{says: "Permit", fields: []field{{"holder", "the harbour office"}}}
}
