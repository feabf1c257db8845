package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify/document"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// verifyReport is the result of --verify, as --json writes it.
type verifyReport struct {
	Summary struct {
		Files      int `json:"files"`
		Unreadable int `json:"unreadable"`
		Citations  int `json:"citations"`
		Problems   int `json:"problems"`
		Coming     int `json:"coming_changes"`
		NotChecked int `json:"not_checked"`
	} `json:"summary"`
	Files     []verifiedFile `json:"files"`
	Skipped   []string       `json:"skipped,omitempty"`
	At        law.Day        `json:"at"`
	WrittenOn law.Day        `json:"written_on,omitempty"`
	DataDate  law.Day        `json:"last_sync_date,omitempty"`
}

type verifiedFile struct {
	Path      string             `json:"file"`
	Error     string             `json:"error,omitempty"`
	Citations []verifiedCitation `json:"citations"`
}

type verifiedCitation struct {
	Line     int           `json:"line"`
	Part     document.Part `json:"part,omitempty"`
	Note     int           `json:"note,omitempty"`
	Raw      string        `json:"raw"`
	Status   verify.Status `json:"status"`
	Problem  bool          `json:"problem"`
	LawID    string        `json:"law_id,omitempty"`
	LawTitle string        `json:"law_title,omitempty"`
	citedAddress
	Now        *citedAddress `json:"now,omitempty"`
	Correction string        `json:"correction,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Inferred   bool          `json:"inferred,omitempty"`
	Notices    []citedNotice `json:"notices,omitempty"`

	// unavailable marks a citation of a statute whose text could not be had.
	unavailable bool
}

type citedAddress struct {
	Article   string `json:"article,omitempty"`
	Paragraph int    `json:"paragraph,omitempty"`
	Item      string `json:"item,omitempty"`
}

type citedNotice struct {
	Kind    wording.Kind `json:"kind"`
	Message string       `json:"message"`
}

func addressOf(a law.Address) citedAddress {
	return citedAddress{a.Article(), a.Paragraph, a.Item.String() + a.Subitem}
}

func citationAt(at document.Position, checked verify.Checked[wording.Finding]) verifiedCitation {
	f := checked.Result
	c := verifiedCitation{
		Line: at.Line, Part: at.Part, Note: at.Note, Raw: checked.Raw, Status: f.Status, Problem: f.Suspect,
		citedAddress: addressOf(f.Address), Correction: f.Correction, Reason: f.Reason.String(), Inferred: f.Guessed,
		unavailable: slices.Contains([]verify.Ground{verify.Unavailable, verify.NoTextThen, verify.UnlistedName, verify.TooManyLaws}, f.Ground),
	}
	if f.Law != nil {
		c.LawID, c.LawTitle = f.Law.ID, f.Law.Title
	}
	if f.Now != nil {
		c.Now = new(addressOf(*f.Now))
	}
	for _, n := range f.Notices {
		c.Notices = append(c.Notices, citedNotice{n.Kind, n.Message})
	}
	return c
}

func (r *verifyReport) add(file verifiedFile) {
	r.Files = append(r.Files, file)
	s := &r.Summary
	s.Files++
	if file.Error != "" {
		s.Unreadable++
	}
	for _, c := range file.Citations {
		s.Citations++
		if c.Problem {
			s.Problems++
		}
		if c.Status == verify.NotChecked {
			s.NotChecked++
		}
		if slices.ContainsFunc(c.Notices, func(n citedNotice) bool { return n.Kind == wording.KindPending }) {
			s.Coming++
		}
	}
}

// printReport writes a line for each problem and coming change. All else goes to standard error, so
// that a run with nothing to report writes nothing to standard output.
func (a *app) printReport(session *source.Session, r verifyReport) error {
	if session.Mirror != nil {
		r.DataDate = session.Mirror.Record.DataDate()
	}
	if a.args.has(flagJSON) {
		data, err := mcp.Marshal(r)
		a.printf("%s", data)
		return err
	}
	for _, file := range r.Files {
		if file.Error != "" {
			a.logf("[ERROR] %s: %s", oneLine(file.Path), file.Error)
		} else if len(file.Citations) == 0 {
			a.logf("%s: 引用は見つかりません", oneLine(file.Path))
		}
		for _, c := range file.Citations {
			if line := c.line(); line != "" {
				a.printf("%s:%d: %s", oneLine(file.Path), c.Line, oneLine(line))
			}
		}
	}
	for _, path := range r.Skipped {
		a.logf("%s: .docx、.txt、.md ではないため、確かめていません", oneLine(path))
	}
	s := r.Summary
	a.logf("ファイル %d 件（読めないもの %d 件）、引用 %d 件: 問題 %d 件、改正予定 %d 件、未確認 %d 件", s.Files, s.Unreadable, s.Citations, s.Problems, s.Coming, s.NotChecked)
	if session.Mirror == nil {
		a.logf("ミラーが無いため、改正予定と番号の付け替えは確かめていません。作るには: %s", a.command(flagFull))
	} else if !session.Fresh() {
		a.logf("ミラーは %s 時点のもので、その後に公布された改正は含みません", r.DataDate)
	}
	return nil
}

// printedKinds are the notices that call for a change to the document, now or soon.
var printedKinds = []wording.Kind{
	wording.KindNumberReassigned, wording.KindPending, wording.KindRepealed, wording.KindNotListed, wording.KindNotYetInForce,
	wording.KindRenamed, wording.KindIncomplete,
}

// line returns what follows file:line for a citation, or "" if there is nothing to report.
func (c verifiedCitation) line() string {
	var labels, sentences []string
	if c.Status != verify.Found && (c.Problem || c.unavailable) {
		labels, sentences = append(labels, string(c.Status)), append(sentences, c.Reason)
	}
	for _, n := range c.Notices {
		if slices.Contains(printedKinds, n.Kind) {
			labels, sentences = append(labels, string(n.Kind)), append(sentences, n.Message)
		}
	}
	if labels == nil {
		return ""
	}
	cited := law.Clip(oneLine(c.Raw), 200)
	if part := wording.DocumentPart(document.Position{Part: c.Part, Note: c.Note}); part != "" {
		cited = "（" + part + "）" + cited
	}
	if c.Correction != "" {
		cited += " → " + c.Correction
	}
	return fmt.Sprintf("%s: %s: %s", strings.Join(slices.Compact(labels), ","), cited, strings.Join(sentences, "。"))
}

// oneLine keeps a document's line breaks and control characters away from the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}
