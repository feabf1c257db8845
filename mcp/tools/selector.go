package tools

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// mainProvision is the path of the whole 本則.
const mainProvision = "MainProvision"

// selector is a range of a law as a caller asks for it: by levels, by path or by 附則.
type selector struct {
	Part       mcp.Numeral `json:"part"`
	Chapter    mcp.Numeral `json:"chapter"`
	Section    mcp.Numeral `json:"section"`
	Subsection mcp.Numeral `json:"subsection"`
	Division   mcp.Numeral `json:"division"`
	Path       *string     `json:"path"`
	SupplIndex int         `json:"suppl_index"`
}

// steps checks the selector and returns its levels, of which a 附則 and the whole 本則 have none.
func (s selector) steps(name string) ([]law.DivisionName, error) {
	levels := []mcp.Numeral{s.Part, s.Chapter, s.Section, s.Subsection, s.Division}
	var kinds []string
	if i := slices.IndexFunc(levels, func(n mcp.Numeral) bool { return n.Given }); i >= 0 {
		kinds = append(kinds, strings.ToLower(law.DivisionTags[i]))
	}
	if s.Path != nil {
		kinds = append(kinds, "path")
	}
	if s.SupplIndex > 0 {
		kinds = append(kinds, "suppl_index")
	}
	const hint = `part・chapter・section・subsection・division、path、suppl_index のどれか 1 通りで指定してください。本則の全体は path: "MainProvision" です`
	switch {
	case len(kinds) == 0:
		return nil, mcp.Invalid("範囲が指定されていません").WithHint(hint).
			WithActions(mcp.Suggest("get_toc", "目次で path と附則の番号を確かめられます", mcp.Example("law_name", name)))
	case len(kinds) > 1:
		return nil, mcp.Invalid("範囲の指定が重なっています: " + strings.Join(kinds, "、")).WithHint(hint)
	case s.Path != nil:
		return parsePath(*s.Path)
	}
	var steps []law.DivisionName
	for i, level := range levels {
		if !level.Given {
			continue
		}
		argument, unit := strings.ToLower(law.DivisionTags[i]), law.DivisionUnits[i]
		num, err := law.ParseNumOrRange(law.Typed(level.Text), unit)
		if err != nil {
			return nil, mcp.Invalid(fmt.Sprintf("%sの番号を読めません: %s", unit, level.Text), mcp.Issue{Path: argument, Message: "番号として読めません"}).
				WithHint(fmt.Sprintf(`%s は 3、"三"、"第三%s"、"2の2" のように指定してください`, argument, unit))
		}
		steps = append(steps, law.DivisionName{Tag: law.DivisionTags[i], Num: num})
	}
	return steps, nil
}

var pathSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z]+)(\d+(?:[_:]\d+)*)$`) })

func parsePath(path string) ([]law.DivisionName, error) {
	segments := strings.Split(strings.Trim(strings.ReplaceAll(law.Narrow(law.Typed(path)), "／", "/"), "/"), "/")
	if strings.EqualFold(segments[0], mainProvision) || segments[0] == "本則" {
		segments = segments[1:]
	}
	var steps []law.DivisionName
	for _, segment := range segments {
		parts := pathSegment().FindStringSubmatch(strings.TrimSpace(segment))
		level := slices.IndexFunc(law.DivisionTags, func(tag string) bool { return parts != nil && strings.EqualFold(tag, parts[1]) })
		if level < 0 {
			return nil, mcp.Invalid("path を読めません: "+path, mcp.Issue{Path: "path", Message: "get_toc が返す形ではありません"}).
				WithHint("path は Part3/Chapter2、Chapter4_2、MainProvision（本則の全体）のように、get_toc が返す形で指定してください")
		}
		steps = append(steps, law.DivisionName{Tag: law.DivisionTags[level], Num: law.Num(parts[2])})
	}
	return steps, nil
}

// extent is the part of a law that a selector leads to.
type extent struct {
	path       string
	suppl      int
	tag        string
	titles     []string
	provisions []int
	nested     []int // the divisions inside it
}

func (s selector) find(r request, text *source.Text, steps []law.DivisionName) (extent, error) {
	e := extent{path: mainProvision, tag: mainProvision, titles: []string{"本則"}}
	var roots []int
	if s.SupplIndex > 0 {
		if s.SupplIndex > len(text.Suppls) {
			return e, &provision.MissingError{Text: text, MissingError: &law.MissingError{Miss: law.NoSuppl, Asked: law.Address{Place: law.Place{Suppl: s.SupplIndex}}}}
		}
		e = extent{suppl: s.SupplIndex, tag: "SupplProvision", titles: []string{text.SupplTitle(s.SupplIndex)}}
	} else if len(steps) > 0 {
		var err error
		if roots, err = s.divisions(r, text, steps); err != nil {
			return e, err
		}
		e = extent{path: text.DivisionPath(roots[0]), tag: steps[len(steps)-1].Tag, titles: text.DivisionTitles(roots[0])}
	}
	inside := func(suppl, division int) bool {
		for division >= 0 && !slices.Contains(roots, division) {
			division = text.Divisions[division].Parent
		}
		return suppl == e.suppl && (roots == nil || division >= 0)
	}
	for i, p := range text.Provisions {
		if inside(p.Suppl, p.Division) && (p.Suppl > 0 || p.Kind == law.Article || p.Kind == law.Paragraphs) {
			e.provisions = append(e.provisions, i)
		}
	}
	for i, d := range text.Divisions {
		if inside(d.Suppl, i) && (roots == nil || i != roots[0]) {
			e.nested = append(e.nested, i)
		}
	}
	return e, nil
}

// divisions returns the division that the steps name, and any others that repeat its path: nothing
// could tell those apart, so they are read as one.
func (s selector) divisions(r request, text *source.Text, steps []law.DivisionName) ([]int, error) {
	var found []int
	var paths []string
	for _, i := range text.FindDivisions(steps) {
		if s.Path == nil || len(text.Ancestors(i)) == len(steps) {
			found, paths = append(found, i), append(paths, text.DivisionPath(i))
		}
	}
	var asked string
	for _, step := range steps {
		asked += step.Label()
	}
	read := func(path string) mcp.Args {
		return onDay(mcp.Example("law_name", text.Identity.Name).With("path", path), text.At)
	}
	if len(found) == 0 {
		e := mcp.Errorf(mcp.CodeRangeNotFound, "%s の本則に%sはありません", text.Revision.Title, asked).WithActions(*r.action(new(wording.Contents(text))))
		if !slices.ContainsFunc(text.Divisions, func(d law.Division) bool { return d.Suppl == 0 }) {
			return nil, e.WithHint("この法令の本則は編・章・節に分かれていません").WithActions(mcp.Suggest("get_law_range", "本則の全体を読めます", read(mainProvision)))
		}
		return nil, e.WithHint("目次で番号を確かめてください。path は最上位の階層から書きます")
	}
	if slices.ContainsFunc(paths, func(path string) bool { return path != paths[0] }) {
		e := mcp.Invalid(fmt.Sprintf("%s に%sは %d か所あり、1 つに決められません", text.Revision.Title, asked, len(found))).
			WithHint("path で 1 つを指定してください: " + strings.Join(paths, "、"))
		for n, i := range found[:min(len(found), wording.MaxAlternatives)] {
			e.WithActions(mcp.Suggest("get_law_range", strings.Join(text.DivisionTitles(i), " "), read(paths[n])))
		}
		return nil, e
	}
	return found, nil
}
