package calls_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/facts"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/upstream"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/testing/courier"
)

// webFault is a switch of the courier, and the rule that it breaks in a tool's case.
type webFault struct {
	fault      courier.Switch
	tool, rule string
	// isSnapshot says that no side can tell which is right, so the fix is worse too until someone accepts it.
	isSnapshot   bool
	needsOpenAPI bool
	// beside are switches of both builds.
	beside []courier.Switch
}

func (p webFault) sound() starter  { return courierWith(p.beside...) }
func (p webFault) faulty() starter { return courierWith(append(slices.Clone(p.beside), p.fault)...) }

var webFaults = []webFault{
	{fault: courier.CreateDropsNote, tool: "create_parcel", rule: "carries"},
	{fault: courier.CreateRenamesTitle, tool: "create_parcel", rule: "dropped", isSnapshot: true},
	{fault: courier.CreateSendsGrams, tool: "create_parcel", rule: "altered", isSnapshot: true},
	{fault: courier.CreateSendsWeightAsText, tool: "create_parcel", rule: "openapi", needsOpenAPI: true},
	{fault: courier.CreateKeepsLastNote, tool: "create_parcel", rule: "added"},
	{fault: courier.CreateRetriesWithNoBody, tool: "create_parcel", rule: "resends"},
	{fault: courier.UpdateUsesPut, tool: "update_parcel", rule: "address", isSnapshot: true},
	{fault: courier.UpdateSendsEmptyNote, tool: "update_parcel", rule: "added"},
	{fault: courier.UpdateSendsNil, tool: "update_parcel", rule: "sent_debris"},
	{fault: courier.DeleteSendsNothing, tool: "delete_parcel", rule: "sends"},
	{fault: courier.DeleteIgnoresErrors, tool: "delete_parcel", rule: "tells"},
	{fault: courier.GetUsesOldPath, tool: "get_parcel", rule: "address", isSnapshot: true},
	{fault: courier.GetSendsNoKey, tool: "get_parcel", rule: "dropped"},
	{fault: courier.GetMarksAsSeen, tool: "get_parcel", rule: "added", isSnapshot: true},
	{fault: courier.GetSendsKeyElsewhere, tool: "get_parcel", rule: "added"},
	{fault: courier.GetHidesSender, tool: "get_parcel", rule: "shown"},
	{fault: courier.GetSwapsTexts, tool: "get_parcel", rule: "placed"},
	{fault: courier.GetNegatesInsured, tool: "get_parcel", rule: "figure", isSnapshot: true},
	{fault: courier.GetHidesReason, tool: "get_parcel", rule: "passes_on"},
	{fault: courier.GetKeepsOldResults, tool: "get_parcel", rule: "shown"},
	{fault: courier.SearchIgnoresState, tool: "search_parcels", rule: "heeds"},
	{fault: courier.SearchCutsQueryAtHash, tool: "search_parcels", rule: "intact"},
	{fault: courier.SearchFailsOnNone, tool: "search_parcels", rule: "works"},
	{fault: courier.SearchNeverRetries, tool: "search_parcels", rule: "recovers"},
	{fault: courier.SearchShowsVoid, tool: "search_parcels", rule: "sifts"},
	{fault: courier.KeepsOldToken, tool: "create_parcel", rule: "renews", beside: []courier.Switch{courier.TradesKey}},
	{fault: courier.SearchLoops, tool: "search_parcels", rule: "works"},
}

var harmlessToTheAPI = []courier.Switch{
	courier.KeysReversed, courier.AnotherHeader, courier.FurtherParameter, courier.FurtherField, courier.ShowsDepot,
	courier.BacksOff, courier.Telemetry, courier.Signed, courier.NextVersion,
}

func TestTheSoundCourierWorksAndHasNoFaultThatStandsAlone(t *testing.T) {
	t.Parallel()
	for _, withOpenAPI := range []bool{false, true} {
		built := courierProject(t, withOpenAPI).explore(t, courierWith())
		for _, tool := range courier.Tools {
			if !built.guide.Works(tool.Name) || !built.guide.Sends(tool.Name) {
				t.Errorf("with OpenAPI %t, %s never worked or sent nothing", withOpenAPI, tool.Name)
			}
			if breaks := facts.StandingAlone(built.play(t, built.guide.Scenes(tool.Name))); len(breaks) > 0 {
				t.Errorf("with OpenAPI %t, calls/%s breaks %s", withOpenAPI, tool.Name, describe(slices.Values(breaks)))
			}
		}
	}
}

func TestAWrappersFaultBreaksItsRuleInItsToolsCaseAlone(t *testing.T) {
	t.Parallel()
	for _, p := range webFaults {
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			c := courierProject(t, p.needsOpenAPI).change(t, p.sound(), p.faulty())
			wantRuleBroken(t, c.worse(t, p.tool), p.tool, p.rule)
			c.wantNothingWorse(t, p.tool)
		})
	}
}

func TestAWrappersFixBreaksNothingInItsToolsCase(t *testing.T) {
	t.Parallel()
	for _, p := range webFaults {
		if p.isSnapshot {
			continue
		}
		t.Run(string(p.fault), func(t *testing.T) {
			t.Parallel()
			courierProject(t, p.needsOpenAPI).change(t, p.faulty(), p.sound()).wantNothingWorseIn(t, p.tool)
		})
	}
}

func TestAWrappersHarmlessChangeBreaksNothing(t *testing.T) {
	t.Parallel()
	for _, harmless := range harmlessToTheAPI {
		t.Run(string(harmless), func(t *testing.T) {
			t.Parallel()
			courierProject(t, false).change(t, courierWith(), courierWith(harmless)).wantNothingWorse(t)
		})
	}
}

func TestVolatileValuesAndTelemetryOnBothSidesHideNoFault(t *testing.T) {
	t.Parallel()
	head := courierWith(append(slices.Clone(harmlessToTheAPI), courier.CreateSendsGrams)...)
	c := courierProject(t, false).change(t, courierWith(harmlessToTheAPI...), head)
	wantRuleBroken(t, c.worse(t, "create_parcel"), "create_parcel", "altered")
	c.wantNothingWorse(t, "create_parcel")
}

func TestAClientThatBacksOffWaitsNoMoreOftenForMoreTools(t *testing.T) {
	t.Parallel()
	retriesWith := func(tools int) (retries int) {
		counting := func(desk *upstream.Desk) answerer {
			answer := courierWith(courier.BacksOff)(desk)
			return func(call mcp.Call) mcp.Reply {
				call.Tool = "get_parcel"
				reply := answer(call)
				retries += max(len(desk.Exchanges())-1, 0)
				return reply
			}
		}
		p := courierProject(t, false)
		reader := p.tools[slices.IndexFunc(courier.Tools, func(tool courier.Tool) bool { return tool.Name == "get_parcel" })]
		p.tools = nil
		for i := range tools {
			reader.Name = fmt.Sprintf("get_parcel_%c", 'a'+i)
			p.tools = append(p.tools, reader)
		}
		p.change(t, counting, counting).wantNothingWorse(t)
		return retries
	}
	if few, many := retriesWith(1), retriesWith(8); few == 0 || many != few {
		t.Errorf("it tried again %d times with 1 tool, and %d times with 8", few, many)
	}
}
