package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

func TestAnArticleIsFollowedThroughRenumbering(t *testing.T) {
	rig := reference(t)
	rig.EGov.SetToday("2027-01-04")
	rig.Run(t, "get_law_revisions", []mcptest.Case{
		{Name: "労働施策総合推進法 31", Args: args{"law_name": "労働施策総合推進法", "article": "31"}, Want: want{
			"article_history.0.enforced_on": "2026-10-01", "article_history.0.kind": "renumbered", "article_history.0.old_article": "30の2",
			"notices.*.kind": "~number_reassigned", "notices.1.next_action.example.article": "40", "unseen.0.from": "1966-07-21",
		}},
		{Name: "均等法 12", Args: args{"law_name": "男女雇用機会均等法", "article": "12"}, Want: want{"notices.1.next_action.example.article": "17"}},
		{Name: "民法 754 is deleted", Args: args{"law_name": "民法", "article": "754"}, Want: want{"article_history.*.kind": "deleted"}},
		{Name: "民法 709 is untouched", Args: args{"law_name": "民法", "article": "709"}, Want: want{"article_history": "[]"}},
	})
}

func TestNoBehindRevisionIsAnnouncedAsAnAmendment(t *testing.T) {
	rig := reference(t)
	rig.EGov.SetToday("2027-01-04")
	rig.Call(t, "get_law", args{"law_name": "健康保険法", "article": "68の2"}).Check(want{"notices.*.message": "!~削除"})
	rig.Call(t, "get_law_revisions", args{"law_name": "健康保険法", "article": "68の2"}).Check(want{"article_history.*.kind": "added"})
	rig.Call(t, "get_law_revisions", args{"law_name": "社会保険労務士法", "article": "1"}).Check(want{"article_history": "[]"})
	rig.Call(t, "compare_revisions", args{"law_name": "健康保険法", "from": "2027-05-17", "to": "2027-05-18", "article": "68の2"}).Check(want{"changes": "[]"})
	rig.Call(t, "list_changes", args{"law_names": []string{"健康保険法"}, "from": "2026-04-02", "to": "2035-01-01"}).Check(want{"changes.*.captions.deleted": "!~68の2"})
}

// revisionsByLaw returns the ids of the revisions of each law that has several, oldest first.
func revisionsByLaw(t *testing.T, rig *mcptest.Rig) [][]string {
	t.Helper()
	session := rig.Source.Begin()
	defer session.End()
	laws, err := session.Mirror.Laws()
	if err != nil {
		t.Fatal(err)
	}
	var all [][]string
	for _, l := range laws {
		var ids []string
		for i := range l.Revisions {
			ids = append(ids, string(l.Revisions[i].ID))
		}
		if len(ids) > 1 {
			all = append(all, ids)
		}
	}
	return all
}

// step is a change as both tools name it.
type step struct {
	Revision   string `json:"law_revision_id"`
	Kind       string
	Article    string
	OldArticle string `json:"old_article"`
}

func TestTimelinesAgreeWithComparisons(t *testing.T) {
	rig := reference(t)
	pairs, total, unnamed := 0, 0, 0
	for _, ids := range revisionsByLaw(t, rig) {
		compared := map[step]string{} // the revision in which each change's provision can be asked for
		for i, id := range ids[1:] {
			pairs++
			changes, _ := allChanges(t, rig, args{"law_name": id[:15], "from": ids[i], "to": id})
			for _, c := range changes {
				if c.SupplIndex > 0 && c.Article != fmt.Sprintf("附則(%d)", c.SupplIndex) {
					c.Article = fmt.Sprintf("附則(%d) %s", c.SupplIndex, c.Article)
				}
				key := step{id, c.Kind, c.Article, c.OldArticle}
				compared[key] = id
				if c.Kind == "deleted" {
					compared[key] = ids[i]
				}
			}
		}
		followed := map[step]bool{}
		for _, key := range slices.SortedFunc(maps.Keys(compared), compareSteps) {
			if followed[key] {
				continue
			}
			answer := rig.Call(t, "get_law_revisions", args{"law_name": compared[key], "article": key.Article})
			if answer.Get("code") == "INVALID_ARGUMENT" { // several appendices share the title
				unnamed++
				continue
			}
			var timeline struct {
				Steps []step `json:"article_history"`
			}
			answer.Decode(&timeline)
			for _, s := range timeline.Steps {
				s.OldArticle = withoutSuppl(s.OldArticle)
				followed[s] = true
				if compared[s] == "" {
					t.Errorf("the timeline of %s in %s invents %v", key.Article, compared[key], s)
				}
			}
			if !followed[key] {
				t.Errorf("the timeline misses %v: %.300s", key, answer.Get("error"))
			}
		}
		total += len(compared)
	}
	t.Logf("%d pairs, %d changes, of which %d are to appendices that share a title", pairs, total, unnamed)
	if pairs != 972 || unnamed > total/100 {
		t.Errorf("%d pairs, and %d of %d changes could not be asked about", pairs, unnamed, total)
	}
}

func compareSteps(a, b step) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }

func withoutSuppl(article string) string {
	if _, number, ok := strings.Cut(article, ") "); ok {
		return number
	}
	return article
}

func TestEveryRenumberedArticleIsFollowedBothWays(t *testing.T) {
	rig := reference(t)
	session := rig.Source.Begin()
	defer session.End()
	follow := func(from, to *source.Text, address law.Address) law.Address {
		found, err := from.Locate(address)
		if err != nil {
			t.Fatalf("%s %s: %v", from.Revision.ID, address.Label(), err)
		}
		trail, err := history.Held(session, from).FollowTo(t.Context(), found.Best(), to)
		if err != nil || !trail.Moved {
			t.Errorf("%s %s has not moved: %v", from.Revision.ID, address.Label(), err)
		}
		return trail.End.Address
	}
	count := 0
	for _, ids := range revisionsByLaw(t, rig) {
		for i, id := range ids[1:] {
			c, err := history.Compare(t.Context(), session, id, history.Endpoint{Revision: law.RevisionID(ids[i])}, history.Endpoint{})
			if err != nil {
				t.Fatal(err)
			}
			for n := range c.Summary().Total {
				change, err := c.Change(n)
				if err != nil {
					t.Fatal(err)
				}
				if change.Kind != diff.Renumbered || change.New.Kind != law.Article {
					continue
				}
				count++
				if now, was := follow(c.From, c.To, change.Old), follow(c.To, c.From, change.New); now != change.New || was != change.Old {
					t.Errorf("%s: %s → %s, but followed to %s and back to %s", id, change.Old.Label(), change.New.Label(), now.Label(), was.Label())
				}
			}
		}
	}
	t.Logf("%d renumbered articles", count)
	if count == 0 {
		t.Error("no article is renumbered")
	}
}
