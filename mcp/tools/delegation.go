package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// What one law is to another.
const (
	enforcementOrder = "enforcement_order"
	enforcementRule  = "enforcement_rule"
	enforcementAct   = "enforcement_act"
	localOrdinance   = "local_ordinance"
	parentAct        = "parent_act"
	parentOrder      = "parent_order"
)

// titleSuffixes are what the titles of a law's own order and ordinance add to its own.
var titleSuffixes = map[string]string{enforcementOrder: "施行令", enforcementRule: "施行規則"}

type delegationEntry struct {
	Kind      string       `json:"kind"`
	Raw       string       `json:"raw"`
	Count     int          `json:"count"`
	Target    string       `json:"target"`
	TargetLaw *delegateLaw `json:"target_law"`
	// Articles is absent when there is no mirror to tell.
	Articles []implementingArticle `json:"articles,omitzero"`

	uses []ref.Delegation
}

type delegateLaw struct {
	Relation string `json:"relation"`
	LawID    string `json:"law_id"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Self     bool   `json:"self,omitempty"`
}

type implementingArticle struct {
	LawID      string `json:"law_id"`
	LawTitle   string `json:"law_title"`
	ArticleNum string `json:"article_num"`
}

func (e *delegationEntry) leadsTo(id, title string, self bool) {
	e.TargetLaw = &delegateLaw{e.Target, id, title, egov.LawURL(id), self}
}

// delegations groups the delegations by wording, and follows each.
func (r request) delegations(ctx context.Context, text *source.Text, at law.Found, uses []ref.Delegation) ([]delegationEntry, error) {
	entries := []delegationEntry{}
	for _, d := range uses {
		i := slices.IndexFunc(entries, func(e delegationEntry) bool { return e.Raw == d.Raw })
		if i < 0 {
			i, entries = len(entries), append(entries, delegationEntry{Kind: "delegation", Raw: d.Raw, Target: delegationTarget(d)})
		}
		entries[i].Count++
		entries[i].uses = append(entries[i].uses, d)
	}
	var implementers []citingProvision
	// The graph knows the numbers of a day, which a revision that was named may not have.
	known := len(entries) > 0 && text.Day() == text.At && r.needDay(text.At, nil) == nil && at.IsMainArticle()
	if known {
		var err error
		if implementers, err = r.citing(text, at); err != nil {
			return nil, err
		}
	}
	for i := range entries {
		e := &entries[i]
		if err := r.followByTitle(ctx, text, e); err != nil {
			return nil, err
		}
		if known {
			e.addArticles(implementers)
		}
	}
	return entries, nil
}

func delegationTarget(d ref.Delegation) string {
	if d.Issuer == "条例" {
		return localOrdinance
	}
	return delegateRelation(d.Rank())
}

func delegateRelation(rank ref.Rank) string {
	if rank == ref.Order {
		return enforcementOrder
	}
	return enforcementRule
}

// followByTitle leads a delegation to the law itself, or to the 施行令 or 施行規則 of its family.
func (r request) followByTitle(ctx context.Context, text *source.Text, e *delegationEntry) error {
	self, d := text.Self(), e.uses[0]
	if self.Rank() != ref.Act && len(ref.Admitting(e.uses[:1], self)) > 0 {
		e.leadsTo(self.ID, self.Title, true)
		return nil
	}
	base, suffix := ref.Family(self.Title)
	if e.Target == localOrdinance || suffix == "" && self.Rank() != ref.Act || suffix == titleSuffixes[e.Target] {
		return nil
	}
	found, ok, err := r.Titled(ctx, base+titleSuffixes[e.Target], text.Day())
	if ok && found.Standing != mirror.Repealed && found.Standing != mirror.NotListed && d.IssuedAs(&ref.Law{Num: found.Num}) {
		e.leadsTo(found.ID, found.Title, false)
	}
	return err
}

func (p citingProvision) implements(d ref.Delegation) bool {
	return slices.Contains(p.admitted, d) && slices.ContainsFunc(p.all, func(c mirror.Citation) bool { return fillsIn(&c, d) })
}

// addArticles lists the provisions that implement a delegation. What they show outweighs the title.
func (e *delegationEntry) addArticles(citing []citingProvision) {
	e.Articles = []implementingArticle{}
	for _, p := range citing {
		if p.From.Kind != law.Enactment && slices.ContainsFunc(e.uses, p.implements) {
			e.Articles = append(e.Articles, implementingArticle{p.revision.ID.LawID(), p.revision.Title, p.From.String()})
		}
	}
	if len(e.Articles) == 0 || e.TargetLaw != nil && (e.TargetLaw.Self || slices.ContainsFunc(e.Articles, func(a implementingArticle) bool { return a.LawID == e.TargetLaw.LawID })) {
		return
	}
	if first := e.Articles[0]; !slices.ContainsFunc(e.Articles, func(a implementingArticle) bool { return a.LawID != first.LawID }) {
		e.leadsTo(first.LawID, first.LawTitle, false)
	}
}

// delegationActions reads the implementing articles or, where none is known, searches for them.
func delegationActions(text *source.Text, at law.Found, entries []delegationEntry) (actions []mcp.Action) {
	for _, e := range entries {
		for _, a := range e.Articles[:min(len(e.Articles), maxSuggestions)] {
			example := withDay(mcp.Example("law_name", a.LawID).With("article", a.ArticleNum), text)
			actions = append(actions, mcp.Suggest("get_law", fmt.Sprintf("「%s」を受けた %s の条文を読めます", e.Raw, a.LawTitle), example))
		}
	}
	short := "法"
	if strings.HasSuffix(text.Revision.Title, titleSuffixes[enforcementOrder]) {
		short = "令"
	} else if text.Self().Rank() != ref.Act {
		return actions
	}
	for _, e := range entries {
		if e.TargetLaw != nil && !e.TargetLaw.Self && len(e.Articles) == 0 && at.IsMainArticle() {
			reason := e.TargetLaw.Title + " でこの条を受けている条を探せます（ミラーが必要です。無ければ get_toc で探してください）"
			actions = append(actions, mcp.Suggest("search_fulltext", reason, onDay(mcp.Example("keyword", e.TargetLaw.Title+" "+short+at.Place.Num.KanjiLabel("条")), text.Day())))
		}
	}
	return actions
}
