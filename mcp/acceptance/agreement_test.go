package acceptance

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// The kinds of provision that are drawn.
const (
	mainArticle     = "article"
	branchArticle   = "branch article"
	deletedArticle  = "deleted article"
	inDeletedRange  = "inside a deleted range"
	repeatedNumber  = "repeated number"
	ownSupplArticle = "article of the own 附則"
	numberedOn      = "附則 numbered on from the 本則"
	appendix        = "appendix"
	deletedAppendix = "deleted appendix"
)

// drawn is a provision, with what every tool must say of a citation of it.
type drawn struct {
	lawID, title string
	place        law.Place // where it stands
	num          law.Num   // by which it is cited
	prefix       string    // 附則, or the title of an appendix
	paragraphs   int
	deleted      bool
}

// provisionsByKind sorts the provisions of every stride-th law in force, and the rare kinds of all.
func provisionsByKind(t *testing.T, r *mcptest.Rig, stride int) map[string][]drawn {
	t.Helper()
	session := r.Source.Begin()
	defer session.End()
	state, err := r.Source.Dir.ReadState()
	noError(t, err)
	store, err := r.Source.Dir.OpenStore(state.Generation)
	noError(t, err)
	defer func() { _ = store.Close() }()
	laws, err := store.Laws()
	noError(t, err)
	byKind := map[string][]drawn{}
	for n, l := range laws {
		text, err := session.Open(t.Context(), l.Revisions[len(l.Revisions)-1].Title, "")
		// Names are not under test, so a title that is shared or holds a citation is passed over.
		if err != nil || text.Identity.ID != l.ID || text.Standing != mirror.InForce || strings.ContainsAny(text.Revision.Title, "第（　「") {
			continue
		}
		seen := numbers{}
		for i := range text.Provisions {
			if kind, d := describeProvision(t, text.Document, i, seen, n%stride == 0); kind != "" {
				d.lawID, d.title = l.ID, text.Revision.Title
				byKind[kind] = append(byKind[kind], d)
			}
		}
	}
	return byKind
}

// numbers are the articles of a law that have been seen.
type numbers map[law.Place]bool

// add reports whether the number is new.
func (seen numbers) add(place law.Place) bool {
	defer func() { seen[place] = true }()
	return !seen[place]
}

// describeProvision returns the kind of the ith provision, or "" if it is not drawn.
func describeProvision(t *testing.T, doc *law.Document, i int, seen numbers, common bool) (string, drawn) {
	p := doc.Provisions[i]
	d := drawn{place: p.Place, num: p.Num}
	repeated := p.Kind == law.Article && !seen.add(p.Place)
	if p.Kind != law.Article && (p.Kind != law.Appendix || p.Suppl > 0) || p.Suppl != 0 && p.Suppl != doc.OwnSuppl() || !common && !repeated {
		return "", d
	}
	if _, err := law.ParseNum(string(p.Num.First()), "条"); err != nil {
		return "", d
	}
	all, err := doc.Locate(law.Address{Place: p.Place})
	noError(t, err)
	node := all.Best().Node
	d.deleted = law.IsDeleted(node)
	if len(all) == 1 && !d.deleted {
		d.paragraphs = len(node.All("Paragraph"))
	}
	first, last := p.Num.Bounds()
	if p.Suppl == 0 && d.paragraphs > 0 && repeatsAParagraph(node) {
		repeated = true
	}
	switch {
	case p.Kind == law.Appendix:
		return describeAppendix(doc, node, d)
	case repeated && p.Suppl > 0:
		d.prefix = "附則"
		return repeatedNumber, d
	case p.Suppl > 0 && doc.Find(law.Place{Num: first}) == i:
		d.num = first
		return numberedOn, d
	case p.Suppl > 0:
		d.num, d.prefix = first, "附則"
		return ownSupplArticle, d
	case repeated:
		return repeatedNumber, d
	case first != last:
		d.num = last
		if doc.Find(law.Place{Num: last}) != i {
			return "", d
		}
		return inDeletedRange, d
	case d.deleted:
		return deletedArticle, d
	case strings.Contains(string(p.Num), "_"):
		return branchArticle, d
	}
	return mainArticle, d
}

func repeatsAParagraph(article *law.Node) bool {
	seen := numbers{}
	return slices.ContainsFunc(article.All("Paragraph"), func(p *law.Node) bool { return !seen.add(law.Place{Num: p.Number()}) })
}

// describeAppendix draws a 別表 that has a number of its own.
func describeAppendix(doc *law.Document, node *law.Node, d drawn) (string, drawn) {
	d.prefix, d.num, d.paragraphs = law.AppendixName(node), "", 0
	chain := law.ScanChain(d.prefix, law.Statute)
	if _, err := doc.Locate(law.Address{Title: d.prefix}); err != nil || chain.Size == 0 || chain.Title != d.prefix || d.prefix == law.OnlyAppendix {
		return "", d
	}
	if d.deleted {
		return deletedAppendix, d
	}
	return appendix, d
}

// spell writes a citation in one of the ways that people do.
func (d drawn) spell(random *rand.Rand) string {
	written := d.prefix
	if d.num != "" {
		written += d.num.Label("条")
	}
	if d.paragraphs > 1 && random.IntN(3) == 0 {
		written += "第1項"
	}
	switch written = law.Arabic(written); random.IntN(5) {
	case 0:
		return law.KanjiNumbers(written)
	case 1:
		return width.Widen.String(written)
	case 2:
		if strings.Contains(written, "の") { // 4条の21項 could be cut in two places
			return strings.Replace(written, "第", "", 1)
		}
		return strings.ReplaceAll(written, "第", "")
	case 3:
		return strings.Replace(written, "第1項", "①", 1)
	}
	return written
}

// verdict is what one tool says of a citation.
type verdict struct {
	lawID, article string
	suppl          string // suppl_index, where the tool gives it apart
	deleted        bool
}

func noticed(a mcptest.Answer, path string) bool {
	return slices.Contains(a.List(path+"notices.*.kind"), "deleted")
}

// verdicts asks every tool that takes a citation.
func verdicts(t *testing.T, r *mcptest.Rig, d drawn, written string) map[string]verdict {
	t.Helper()
	cited := args{"law_name": d.title, "article": written}
	all := map[string]verdict{}
	a := r.Call(t, "get_law", args{"law_name": d.title, "article": written, "format": "json"})
	all["get_law"] = verdict{a.Get("meta.law_id"), a.Get("data.article_num"), a.Get("data.suppl_index"), noticed(a, "")}
	a = r.Call(t, "explain_article", args{"law_name": d.title, "article": written, "include": []string{"transitional"}})
	all["explain_article"] = verdict{a.Get("meta.law_id"), a.Get("article"), "", noticed(a, "")}
	for _, tool := range []string{"get_article_references", "get_citing_articles", "read_as_applied"} {
		if tool != "get_citing_articles" || d.place.IsMainArticle() {
			a = r.Call(t, tool, cited)
			all[tool] = verdict{a.Get("meta.law_id"), a.Get("meta.article"), "", noticed(a, "")}
		}
	}
	a = r.Call(t, "verify_citations", args{"citations": []args{cited}})
	all["verify_citations"] = verdict{a.Get("results.0.law.law_id"), a.Get("results.0.article.num"), a.Get("results.0.article.suppl_index"), noticed(a, "results.0.")}
	a = r.Call(t, "verify_text", args{"text": "この点は、" + d.title + written + "による。"})
	all["verify_text"] = verdict{a.Get("citations.0.law_id"), a.Get("citations.0.article"), a.Get("citations.0.suppl_index"), a.Get("citations.0.status") == "deleted"}
	for tool, argument := range map[string]string{"search_fulltext": "keyword", "find_articles": "question"} {
		a = r.Call(t, tool, args{argument: d.title + written, "limit": 1})
		all[tool] = verdict{a.Get("hits.0.law_id"), a.Get("hits.0.article_num"), "", noticed(a, "")}
	}
	return all
}

// agrees reports whether a verdict names the drawn provision, by its own number or the one that was cited.
func (v verdict) agrees(d drawn) bool {
	address, err := law.ParseAddress(v.article)
	if suppl, err := strconv.Atoi(v.suppl); err == nil {
		address.Suppl = suppl
	}
	asCited := law.Place{Suppl: d.place.Suppl, Num: d.num}
	samePlace := address.Place == d.place || address.Place == asCited || address.Title != "" && address.Title == d.prefix
	return err == nil && v.lawID == d.lawID && samePlace && v.deleted == d.deleted
}

// checkAgreement draws that many citations, as many of one kind as of another.
func checkAgreement(t *testing.T, r *mcptest.Rig, byKind map[string][]drawn, count int) {
	t.Helper()
	random := rand.New(rand.NewPCG(12, 1))
	var kinds []string
	for kind := range byKind {
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	failures := 0
	for n := 0; n < count && failures < 40; n++ {
		kind := kinds[n%len(kinds)]
		d := byKind[kind][random.IntN(len(byKind[kind]))]
		written := d.spell(random)
		for tool, v := range verdicts(t, r, d, written) {
			if !v.agrees(d) {
				failures++
				t.Errorf("%s%s (%s): %s says %+v, want %s, deleted: %v", d.title, written, kind, tool, v, d.place, d.deleted)
			}
		}
	}
}

func TestEveryToolAgreesOnRealCitations(t *testing.T) {
	r := reference(t)
	byKind := provisionsByKind(t, r, 3)
	if len(byKind) < 9 {
		t.Fatalf("only %d kinds of provision were found: %v", len(byKind), slices.Collect(maps.Keys(byKind)))
	}
	checkAgreement(t, r, byKind, 5000)
}

func TestEveryToolAgreesOnInventedCitations(t *testing.T) {
	r := mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline)
	byKind := provisionsByKind(t, r, 1)
	if len(byKind) < 5 {
		t.Fatalf("only %d kinds of provision were found: %v", len(byKind), slices.Collect(maps.Keys(byKind)))
	}
	checkAgreement(t, r, byKind, 150)
}
