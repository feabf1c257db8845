package egovtest

import (
	"cmp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Change returns the next revision of the same law, with pairs of old and new words replaced and
// the amending law's 附則 added. It panics if the text lacks the old words.
//
// A pending revision that is made from an older text than the revision before it is behind, as
// e-Gov's are until it prepares them again:
//
//	pending := first.Change(earlier, "2027-04-01", "三月", "六月")
//	current := first.Change(later, "2026-06-01", "目的", "使命") // pending lacks this
func (r Revision) Change(by Amendment, enforced law.Day, oldAndNew ...string) Revision {
	r = r.Amend(by, enforced)
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(r.Text, oldAndNew[i]) {
			panic("egovtest: the text lacks " + oldAndNew[i])
		}
		r.Text = strings.Replace(r.Text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	// A 附則 gives the whole date where the law's number has only the year.
	_, serial, _ := strings.Cut(cmp.Or(by.AmendNum, lawNum(by.AmendID)), "年")
	number := cmp.Or(by.AmendPromulgated, enforced).Era() + serial
	r.Text = strings.TrimRight(r.Text, "\n") + "\n附則 " + number + "\nこの法律は、" + enforced.Era() + "から施行する。\n"
	return r
}

// Correct registers another text under the same id today, and no daily zip says so. The API and
// later full zips have it. For a correction that a daily zip brings, use Replace.
func (w *World) Correct(revisionID, text string) Revision {
	return w.Replace(revisionID, func(r *Revision) { r.Text, r.Silent = text, true })
}
