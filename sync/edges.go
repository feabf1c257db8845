package sync

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// lawGraph gathers the citations of one law, revision by revision.
type lawGraph struct {
	*mirror.Citations
	catalog *ref.Laws
	memo    ref.Memo[provisionEdges]
	edges   []mirror.Edge // of the provision being digested
}

// provisionEdges is what the graph keeps of a provision: the sets that its revision must join.
type provisionEdges struct {
	sets    []*mirror.RevisionSet
	parents []string
}

// add analyses a revision, in place of any earlier text under its id.
func (g *lawGraph) add(r *mirror.Revision, doc *law.Document) error {
	n := slices.IndexFunc(g.Revisions, func(a mirror.Analysed) bool { return a.ID == r.ID })
	if n < 0 {
		n, g.Revisions = len(g.Revisions), append(g.Revisions, mirror.Analysed{})
	} else {
		for _, set := range g.Edges {
			set.Set(n, false)
		}
	}
	self := &ref.Law{ID: r.ID.LawID(), Num: r.Num, Title: r.Title}
	resolver := ref.NewResolver(doc, self, &ref.Trace{Laws: g.catalog, Probes: g.Probes})
	provisions, err := g.memo.Digest(resolver, func(i int, a *ref.Analysis) provisionEdges { return g.digest(self, doc, i, a) })
	g.Revisions[n] = mirror.Analysed{ID: r.ID, Hash: r.Hash}
	for _, p := range provisions {
		for _, set := range p.sets {
			set.Set(n, true)
		}
		g.Revisions[n].Parents = append(g.Revisions[n].Parents, p.parents...)
	}
	return err
}

func (g *lawGraph) digest(self *ref.Law, doc *law.Document, i int, a *ref.Analysis) provisionEdges {
	place := doc.Provisions[i].Place
	g.edges = g.edges[:0]
	for j := range a.References {
		if r := &a.References[j]; leadsElsewhere(r, self.ID) {
			g.keep(mirror.Edge{Link: mirror.Link(r.Law.ID), Citation: mirror.CitationOf(r, place)}, r)
		}
	}
	g.edges = append(g.edges, mirror.ApplicationEdges(readas.Read(doc.Outline, self, i, a))...)
	out := provisionEdges{sets: make([]*mirror.RevisionSet, len(g.edges))}
	for j, edge := range g.edges {
		out.sets[j] = g.setOf(edge)
	}
	if place.Kind == law.Enactment {
		for _, parent := range a.Parents() {
			out.parents = append(out.parents, parent.ID)
		}
	}
	return out
}

// leadsElsewhere reports whether a reference is to a 本則, and to something other than the law or the
// article that it stands in.
func leadsElsewhere(r *ref.Reference, self string) bool {
	if !r.Certain() || r.Suppl != 0 {
		return false
	}
	return r.Law.ID != self || r.Division != "" || r.Num != "" && (!r.From.IsMainArticle() || r.Num != r.From.Num)
}

// setOf returns the set of the revisions that have an edge.
func (g *lawGraph) setOf(edge mirror.Edge) *mirror.RevisionSet {
	set := g.Edges[edge]
	if set == nil {
		set = &mirror.RevisionSet{0}
		// Strings that are cut from the XML would pin the whole file.
		edge.From.Num, edge.Words = law.Num(strings.Clone(string(edge.From.Num))), strings.Clone(edge.Words)
		g.Edges[edge] = set
	}
	return set
}

// keep adds an edge unless a recent one of the provision says as much.
func (g *lawGraph) keep(edge mirror.Edge, r *ref.Reference) {
	for j := len(g.edges) - 1; j >= max(0, len(g.edges)-64); j-- {
		if old := &g.edges[j]; old.Article == edge.Article && old.Paragraph == edge.Paragraph && old.Relation <= edge.Relation &&
			old.ThroughArticle == edge.ThroughArticle && old.ThroughParagraph == edge.ThroughParagraph && old.Link == edge.Link && old.Divisions == edge.Divisions &&
			(old.Item == edge.Item || edge.Item == "" && old.Relation < edge.Relation) {
			return
		}
	}
	edge.Sentence = ref.SentenceMark(r.Sentence)
	g.edges = append(g.edges, edge)
}
