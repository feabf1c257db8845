package define

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// numberedRow captures the number of a row of the provision's own table: 六の項, 同表の三の項.
var numberedRow = phrase.Pattern(`^(?:(?:同|この|次の)表の?)?([一二三四五六七八九十百]+(?:の[一二三四五六七八九十]+)?)の項$`)

// rowScope returns the scope of a definition that holds only in numbered rows of its provision's table.
func rowScope(l *clause.Law, d *Definition) (Scope, bool) {
	if d.scopeIn == nil {
		return Scope{}, false
	}
	words := phrase.TrimEnd(strings.TrimPrefix(d.scopeIn.Text[d.scopeWords.Start:d.scopeWords.End], "以下"), "において")
	if !strings.HasSuffix(words, "の項") {
		return Scope{}, false
	}
	here := d.Point().Up(1)
	clauses, _ := l.Within(here) // the provision has been parsed, so nothing can fail
	scope := Scope{in: []clause.Extent{here.Extent()}}
	var names []member
	for name := range strings.SplitSeq(connectors.Replace(words), "、") {
		match := numberedRow().FindStringSubmatch(name)
		if match == nil {
			return Scope{}, false
		}
		at := slices.IndexFunc(clauses, func(c *clause.Clause) bool { return isRowNumbered(c, match[1]) })
		if at < 0 {
			return Scope{}, false
		}
		scope.rows = append(scope.rows, clauses[at])
		names = append(names, member{words: match[1] + "の項"})
	}
	scope.Words = l.Label(here) + "の表の" + joinWords(names)
	return scope, true
}

// isRowNumbered reports whether a clause is a row whose first cell is a number, or begins with it.
func isRowNumbered(c *clause.Clause, number string) bool {
	return c.Node.Tag == "TableRow" && len(c.Sentences) > 0 && phrase.Starts(c.Sentences[0].Text+"　", number+"　", number+" ")
}
