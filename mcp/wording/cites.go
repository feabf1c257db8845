package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// CitingCoverage says what a list of citing provisions leaves out.
func CitingCoverage(graphIsCurrent bool) string {
	if !graphIsCurrent {
		return "引用の索引が旧版の規則のままです。章・節などによる引用を含まず、準用の除外も反映しません（次の同期か --repair で作り直します）。改正法令の附則と告示も含みません。"
	}
	return "法令全体の引用、改正法令の附則、告示は含みません。"
}

// RewordedNotice says that other provisions change the words of one in a text. It is nil if none does.
func RewordedNotice(r cites.Rewording, text *source.Text) *Notice {
	if len(r.By) == 0 {
		return nil
	}
	var names []string
	for _, by := range r.By {
		name := by.Address().Label()
		if by.Revision.ID.LawID() != text.Identity.ID {
			name = by.Revision.Title + name
		}
		if by.Relation == ref.Applies {
			name += "（準用）"
		}
		names = append(names, name)
	}
	list := strings.Join(names, "、")
	if r.More {
		list += "など"
	}
	first := &r.By[0]
	link := &Link{View: ViewReadAs, Label: "読み替えた後の条文を読めます", Law: first.Revision.ID.LawID(), Address: first.Address(), At: text.Day()}
	return &Notice{KindReadAs, list + "が定める場合には、この規定の字句を読み替えます", link}
}

// ReferenceCoverage says what a list of references and delegations leaves out.
func ReferenceCoverage(hasMirror bool) string {
	note := "本文の書き方との照合で見つけたものだけで、網羅は保証しません。前項・同法などの相対参照と法令名は、確実に決まるものだけを解決し、残りは resolved: false です。"
	if !hasMirror {
		return note + fmt.Sprintf("ミラーが無いため、委任先は法令までで、条は示しません。e-Gov に問い合わせる法令名と法令番号は各 %d 件までです。", source.MaxLookups)
	}
	return note + "委任先の articles は、この条を引いて委任を受けている条です。この条を引かずに定めるものと告示は含みません。"
}

// FamilyCoverage says what a list of related laws leaves out.
func FamilyCoverage(f *cites.Family, hasMirror bool) string {
	note := "題名の末尾に「施行令」「施行規則」を付け外しして見つかった法令と、制定文が根拠として挙げる関係だけです。" +
		"そのどちらにも当たらない政省令と告示は含まず、網羅は保証しません。not_found は題名の規則から作った候補で、実在するとは限りません。"
	if !hasMirror {
		note += "ミラーが無いため、この法令に基づく別の題名の政省令は調べていません。"
	}
	if len(f.Guessed) == 0 {
		note += f.Of.Title + " は法律・施行令・施行規則のどれでもないため、題名からの候補は作っていません。"
	}
	return note
}

// RelativeLink leads to the contents of a related law.
func RelativeLink(r *cites.Relative) Link {
	label := "目次から、委任を受けた条を探せます"
	if r.Kinship == cites.ParentAct || r.Kinship == cites.ParentOrder {
		label = "目次から、委任している条を探せます"
	}
	return Link{View: ViewContents, Label: label, Law: r.Name}
}

// ReferenceLink leads to what a reference in a provision of a text cites. It is nil when that is not
// known, or is the provision itself.
func ReferenceLink(r *cites.Reference, text *source.Text, from law.Place) *Link {
	if !r.Certain() || r.Existence == cites.Missing || r.Suppl != 0 && r.Existence == cites.Unknown {
		return nil
	}
	link := &Link{Label: "引かれている条文を読めます", Law: r.Cited.Name, At: r.Cited.At, Address: r.Address}
	own := r.Law.ID == text.Identity.ID
	if own {
		link.Label = "この法令の中で引かれている条文を読めます"
	}
	switch {
	case r.Title != "":
		link.Address = law.Address{Title: r.Title}
	case !r.Numbered() && r.Form == ref.External:
		link.View, link.Label, link.Address = ViewContents, "引かれている法令の目次を見られます", law.Address{}
	case !r.Numbered(), own && r.Form == ref.Relative && r.Place == from:
		return nil
	default:
		link.Address.Place = r.Place
	}
	return link
}

// DelegationLinks lead to the first of the provisions that fill in a delegation.
func DelegationLinks(d *cites.Delegation, at law.Day) (links []Link) {
	for _, c := range d.Articles[:min(len(d.Articles), MaxAlternatives)] {
		label := fmt.Sprintf("「%s」を受けた %s の条文を読めます", d.Uses[0].Raw, c.Revision.Title)
		links = append(links, Link{Label: label, Law: c.Revision.ID.LawID(), Address: law.Address{Place: c.From}, At: at})
	}
	return links
}

// DelegationSearch returns the words with which to search for what fills in a delegation, when no
// provision is known to, and what the search is for. They are "" when there is no such search.
func DelegationSearch(d *cites.Delegation, text *source.Text, from law.Place) (keyword, label string) {
	short := "法"
	if strings.HasSuffix(text.Revision.Title, "施行令") {
		short = "令"
	} else if text.Self().Rank() != ref.Act {
		return "", ""
	}
	if d.Law == nil || d.Law.ID == text.Identity.ID || len(d.Articles) > 0 || !from.IsMainArticle() {
		return "", ""
	}
	return d.Law.Title + " " + short + from.Num.KanjiLabel("条"), d.Law.Title + " でこの条を受けている条を探せます（ミラーが必要です。無ければ get_toc で探してください）"
}

// Around returns up to length characters of a sentence, from a little before an offset.
func Around(sentence string, offset, length int) string {
	characters := []rune(sentence)
	start := max(0, min(len([]rune(sentence[:min(offset, len(sentence))]))-length/4, len(characters)-length))
	end := min(len(characters), start+length)
	snippet := string(characters[start:end])
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(characters) {
		snippet += "…"
	}
	return snippet
}
