package diff

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// pairByCaption finds the articles that moved, however far, by a caption that no other changed one has
// and by much of their wording. One that is more like its namesake is left for that.
func (r *Result) pairByCaption(olds, news []*provision) {
	type key struct {
		group
		label string
	}
	index := func(provisions []*provision) (byCaption map[key][]*provision, byName map[key]*provision) {
		byCaption, byName = map[key][]*provision{}, map[key]*provision{}
		for _, p := range provisions {
			byCaption[key{p.group, p.caption}] = append(byCaption[key{p.group, p.caption}], p)
			byName[key{p.group, p.name}] = p
		}
		return byCaption, byName
	}
	oldCaptions, oldNames := index(olds)
	newCaptions, newNames := index(news)
	for _, a := range olds {
		caption := key{a.group, a.caption}
		if a.kind != law.Article || a.caption == "" || len(oldCaptions[caption]) != 1 || len(newCaptions[caption]) != 1 {
			continue
		}
		b := newCaptions[caption][0]
		score := a.similarity(&b.passage)
		closer := func(p, rival *provision) bool { return rival != nil && p.similarity(&rival.passage) > score }
		if a.name != b.name && score >= 0.4 && !closer(a, newNames[key{a.group, a.name}]) && !closer(b, oldNames[key{b.group, b.name}]) {
			r.pair(a, b)
		}
	}
}
