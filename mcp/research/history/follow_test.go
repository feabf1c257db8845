package history_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	keeper = "（灯火）\n第%s条 灯台守は、日没から日の出まで、灯火を絶やしてはならない。\n"
	ship   = "（汽笛）\n第%s条 船長は、霧の中を航行するときは、二分ごとに汽笛を鳴らさなければならない。\n"
	port   = "（測量）\n第%s条 港湾の管理者は、毎年、水深を測量し、その結果を公表するものとする。\n"
	logs   = "２ 船長は、次に掲げる事項を日誌に記載する。\n一 汽笛を鳴らした時刻\n二 視界の距離\n"
	suppl  = "附則\n第一条 この法律は、公布の日から施行する。\n"
)

// lighthouses is a law in which 汽笛 goes from 2 to 3 (2022), gains a paragraph and an item ahead of its own
// (2024), and goes back to 2 when 測量, which had taken that number, is deleted (2027).
func lighthouses() *egovtest.World {
	widened := "２ 漁船の船長は、汽笛に代えて、鐘を打つことができる。\n３ 船長は、次に掲げる事項を日誌に記載する。\n一 針路及び速力\n二 汽笛を鳴らした時刻\n三 視界の距離\n"
	first := egovtest.Revision{LawID: "502AC0000000950", Title: "試験法", Enforced: "2020-04-01", Text: fmt.Sprintf(keeper+ship+logs+suppl, "一", "二")}
	world := egovtest.New(egovtest.SampleToday, first)
	for i, step := range []struct {
		day  law.Day
		text string
	}{
		{"2022-04-01", fmt.Sprintf(keeper+port+ship+logs+suppl, "一", "二", "三")},
		{"2024-04-01", fmt.Sprintf(keeper+port+ship+widened+suppl, "一", "二", "三")},
		{"2027-04-01", fmt.Sprintf(keeper+ship+widened+suppl, "一", "二")},
	} {
		next := first.Amend(egovtest.Amendment{AmendID: fmt.Sprint("502AC000000096", i), AmendPromulgated: "2020-12-01"}, step.day)
		next.Text = step.text
		world.Add(next)
	}
	return world
}

// mirrorOf returns a session on an offline mirror of the lighthouse law's archives of some days, and today's.
func mirrorOf(t *testing.T, days ...law.Day) *source.Session {
	t.Helper()
	world := lighthouses()
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	for _, day := range days {
		rig.Import(world.Full(day))
	}
	session := rig.Source.Begin()
	t.Cleanup(session.End)
	return session
}

var everyRevision = []law.Day{"2020-06-01", "2022-03-31", "2024-03-31"}

func find(t *testing.T, s *source.Session, day law.Day, citation string) (*source.Text, law.Found) {
	t.Helper()
	text, err := s.Open(t.Context(), "試験法", day)
	if err != nil {
		t.Fatal(err)
	}
	address, err := law.ParseAddress(citation)
	if err != nil {
		t.Fatal(err)
	}
	found, err := text.Locate(address)
	if err != nil {
		t.Fatal(err)
	}
	return text, found.Best()
}

func describe(trail history.Trail) string {
	var words []string
	for _, step := range trail.Steps {
		words = append(words, string(step.After.Date()[:4])+" "+string(step.Kind))
	}
	if trail.Gone {
		return strings.Join(append(words, "gone"), ", ")
	}
	return strings.Join(append(words, fmt.Sprintf("%s moved=%v reworded=%v", trail.End.Label(), trail.Moved, trail.Reworded)), ", ")
}

func TestFollowTo(t *testing.T) {
	s := mirrorOf(t, everyRevision...)
	for _, c := range []struct {
		name, citation string
		from, to       law.Day
		want           string
	}{
		{"untouched", "1", "2021-01-01", "2028-01-01", "第1条 moved=false reworded=false"},
		{"within one revision", "2", "2020-05-01", "2021-01-01", "第2条 moved=false reworded=false"},
		{"moved", "2", "2021-01-01", "2023-01-01", "2022 renumbered, 第3条 moved=true reworded=false"},
		{"moved back to its number", "2", "2021-01-01", "2028-01-01", "2022 renumbered, 2024 modified, 2027 renumbered, 第2条 moved=false reworded=true"},
		{"a paragraph that only goes along", "2条1項", "2021-01-01", "2025-01-01", "2022 renumbered, 第3条第1項 moved=true reworded=false"},
		{"an item", "2条2項1号", "2021-01-01", "2025-01-01", "2022 renumbered, 2024 renumbered, 第3条第3項第2号 moved=true reworded=false"},
		{"an item, going back", "3条3項2号", "2025-01-01", "2021-01-01", "2022 renumbered, 2024 renumbered, 第2条第2項第1号 moved=true reworded=false"},
		{"deleted", "2", "2023-01-01", "2028-01-01", "2027 deleted, gone"},
		{"yet to be added", "3条2項", "2025-01-01", "2021-01-01", "2024 added, gone"},
		{"in the 附則", "附則1条", "2028-01-01", "2021-01-01", "附則(1) 第1条 moved=false reworded=false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			from, found := find(t, s, c.from, c.citation)
			to, _ := find(t, s, c.to, "1")
			trail, err := history.Held(s, from).FollowTo(t.Context(), found, to)
			if got := describe(trail); got != c.want || err != nil {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestFollowingStopsWhenCancelled(t *testing.T) {
	s := mirrorOf(t, everyRevision...)
	text, found := find(t, s, "", "3")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := history.Held(s, text).Past(ctx, found); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReassignments(t *testing.T) {
	s := mirrorOf(t, everyRevision...)
	for _, c := range []struct {
		name, citation string
		day, since     law.Day
		want           string
	}{
		{"always its own", "1", "", "", ""},
		{"a number that was free", "3", "", "", ""},
		{"passed on", "2", "", "2022-04-01", "2022 renumbered, 2024 modified, 第3条 moved=true reworded=true"},
		{"too long ago", "2", "", "2022-04-02", ""},
		{"a paragraph's", "3条2項", "", "", "2024 renumbered, 第3条第3項 moved=true reworded=true"},
		{"taken back", "2", "2028-01-01", "", "2027 deleted, gone"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, found := find(t, s, c.day, c.citation)
			all, err := history.Held(s, text).Reassignments(t.Context(), found, c.since)
			var got []string
			for _, r := range all {
				got = append(got, describe(r.Trail))
			}
			if strings.Join(got, "; ") != c.want || err != nil {
				t.Errorf("got %q (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestTheNumberOnAnEarlierDay(t *testing.T) {
	for _, c := range []struct {
		name, citation string
		archives       []law.Day
		day            law.Day
		want           string
		presence       history.Presence
	}{
		{"before it moved", "3", everyRevision, "2022-03-31", "2", history.Present},
		{"from the day it moved", "3", everyRevision, "2022-04-01", "3", history.Present},
		{"before it was added", "2", everyRevision, "2021-01-01", "", history.Absent},
		{"before all that is held", "3", nil, "2023-01-01", "", history.Unknown},
		{"in a gap across which it moved", "3", everyRevision[:1], "2021-01-01", "", history.Unknown},
		{"on the proven side of that gap", "3", everyRevision[:1], "2020-06-01", "2", history.Present},
		{"in a gap across which it stayed", "1", everyRevision[:1], "2021-01-01", "1", history.Present},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := mirrorOf(t, c.archives...)
			text, found := find(t, s, "", c.citation)
			past, err := history.Held(s, text).Past(t.Context(), found)
			if address, presence := past.On(c.day); address.Article() != c.want || presence != c.presence || err != nil {
				t.Errorf("got %q, %v (%v)", address.Article(), presence, err)
			}
		})
	}
}
