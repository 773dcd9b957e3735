package plan

import (
	"cmp"
	"strings"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/lists"
	"github.com/benchbot/benchbot/internal/secrets"
	"github.com/benchbot/benchbot/internal/suite"
)

// HideNames hides the secrets in the run's models and settings, which name its cells and folders. The suites still get the real ones.
func (p *Plan) HideNames(hidden secrets.Set) {
	p.Run.Filter = strings.Join(Flags(HideInSelection(p.selection, hidden)), " ")
	hidden.HideInFlags(p.Run.Flags)
	for i := range p.settings {
		p.settings[i].name = hidden.Hide(p.settings[i].name)
	}
	p.realModels = realModels{}
	for i := range p.Run.Cells {
		cell := &p.Run.Cells[i]
		cell.Setting = hidden.Hide(cell.Setting)
		if spec, _ := p.Run.Suites.Find(cell.Suite); spec.UsesModel(cell.Variant) {
			shown := hidden.Hide(cell.Variant)
			p.realModels[shown], cell.Variant = cell.Variant, shown
		}
	}
}

// HideInSelection returns a selection that can be shown.
func HideInSelection(selection suite.Selection, hidden secrets.Set) suite.Selection {
	selection.Grid = lists.Keys(selection.Grid, hidden.Hide)
	selection.Models = lists.Keys(selection.Models, hidden.Hide)
	return selection
}

// realModels has each model's name by the one that is shown.
type realModels map[string]string

func (m realModels) restore(id result.CellID) result.CellID {
	id.Variant = cmp.Or(m[id.Variant], id.Variant)
	return id
}
