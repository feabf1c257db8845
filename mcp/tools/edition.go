package tools

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// edition is a revision with its text.
type edition struct {
	revision *mirror.Revision
	*law.Document
}

// stored returns a revision that the mirror holds.
func (r request) stored(revision *mirror.Revision) (edition, error) {
	doc, err := r.Mirror.Store.Document(revision.ID)
	return edition{revision, doc}, err
}

// comparisons are kept by the hashes of the two files, so no sync can make one wrong. A result is a few
// numbers for each change.
var comparisons = sync.OnceValue(func() *lru.Cache[[2]law.Hash, *diff.Result] {
	cache, _ := lru.New[[2]law.Hash, *diff.Result](1024) // fails only for a size below 1
	return cache
})

// compareEditions returns what changed between two editions. The caller must not change it.
func compareEditions(from, to edition) (*diff.Result, error) {
	key := [2]law.Hash{from.revision.Hash, to.revision.Hash}
	if result, ok := comparisons().Get(key); ok {
		return result, nil
	}
	result, err := diff.Compare(from.Document, to.Document)
	if err == nil && from.revision.Stored() && to.revision.Stored() { // one from e-Gov has no hash
		comparisons().Add(key, result)
	}
	return result, err
}

// numberOf names a provision within its 本則 or 附則, as get_law takes it: 57の2, 別表第一.
func numberOf(place law.Place, provision *law.Node) string {
	if place.Kind == law.Appendix {
		if name := law.AppendixName(provision); law.NamesAppendix(name) {
			return name
		}
	}
	if place.Kind != law.Paragraphs {
		place.Suppl = 0
	}
	return place.String()
}

// compareAction suggests the 新旧対照表 of two revisions, narrowed to an article of the 本則.
func compareAction(lawID string, from, to law.RevisionID, place law.Place) *mcp.Action {
	example := mcp.Example("law_name", lawID).With("from", from).With("to", to)
	if place.Kind == law.Article && place.Suppl == 0 && place.Num != "" {
		example = example.With("article", place.String())
	}
	return new(mcp.Suggest("compare_revisions", "改正の前後を対照できます", example))
}
