package reader

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify/document"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// maxFormBytes leaves room for the largest file beside the longest pasted text.
const maxFormBytes = document.MaxBytes + 4*document.MaxLength + 1<<20

var statusNames = map[verify.Status]string{
	verify.Found: "実在", verify.NotFound: "存在しない", verify.Deleted: "削除", verify.CaptionMismatch: "見出しが違う",
	verify.QuoteMismatch: "文言が違う", verify.Moved: "番号が変わった", verify.Changed: "内容が変わった",
	verify.Ambiguous: "特定できない", verify.NotChecked: "未確認",
}

type verifyView struct {
	frame
	// Draft is the text that was checked, and FileName the file that it came from, if any.
	Draft, FileName string
	WrittenOn       law.Day
	// Failure says why the input could not be checked.
	Failure string
	Checked bool
	Counts  []statusCount
	Total   int
	// Runs are the whole draft. Findings are those that need a look, in its order.
	Runs     []run
	Findings []findingView
	Laws     []checkedLaw
}

type statusCount struct {
	Name, Class string
	Count       int
}

// run is some words of the draft: a citation, if it has a Class, or what lies between two.
type run struct{ Words, ID, Class, Status, Href string }

type findingView struct {
	ID, Raw, Class, Status string
	Place                  string
	Reason, Correction     string
	Guessed                bool
	Links                  []link
	Notices                []notice
}

type checkedLaw struct {
	link
	Revision   law.RevisionID
	EnforcedOn law.Day
}

func (v *visit) newVerifyView() verifyView {
	page := verifyView{frame: v.frame("引用を確かめる")}
	page.Form, page.Kept = "draft", nil
	return page
}

func verifyForm(v *visit) (response, error) { return v.show("verify", v.newVerifyView()) }

// verifyPage checks a pasted text or a file, and marks each citation in place. The text is held in memory
// only, for as long as the request lasts.
func verifyPage(v *visit) (response, error) {
	size := v.request.ContentLength
	if size > maxFormBytes {
		return v.refuseDraft(v.newVerifyView(), document.ErrTooLarge)
	}
	if size < 0 {
		size = maxFormBytes
	}
	if err := v.takeTurn(int(size)); err != nil {
		return response{}, err
	}
	name, content, err := v.readForm()
	if err != nil {
		return v.refuseDraft(v.newVerifyView(), err)
	}
	if v.at, err = v.day("at"); err != nil {
		return response{}, err
	}
	page := v.newVerifyView()
	if page.WrittenOn, err = v.day("written_on"); err != nil {
		return response{}, err
	}
	draft, err := document.Read(name, bytes.NewReader(content))
	if err != nil {
		return v.refuseDraft(page, err)
	}
	page.Draft, page.FileName = draft.Text, name
	if strings.TrimSpace(draft.Text) == "" {
		return v.refuseDraft(page, errors.New("文章がありません。文章を貼り付けるか、文字の入ったファイルを選んでください"))
	}
	report, err := verify.Text(v.ctx, v.Session, draft.Text, verify.Days{At: v.at, WrittenOn: page.WrittenOn},
		func(verdict verify.Verdict) wording.Finding { return wording.FindingOf(verdict, false) })
	if errors.Is(err, verify.ErrWrittenLater) {
		return v.refuseDraft(page, errors.New("文章を書いた日が、確かめる時点より後です"))
	}
	if err != nil {
		return response{}, err
	}
	page.fill(v, draft, report.Citations)
	return v.show("verify", page)
}

// readForm returns the chosen file or else the pasted text, whose name is "". The form's other fields join
// the query. It reads the parts itself, because ParseMultipartForm writes large ones to disk.
func (v *visit) readForm() (name string, content []byte, err error) {
	v.request.Body = http.MaxBytesReader(nil, v.request.Body, maxFormBytes)
	parts, err := v.request.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		err = v.request.ParseForm()
		v.query = v.request.Form
		return "", []byte(v.query.Get("text")), err
	}
	for err == nil {
		part, nextErr := parts.NextPart()
		if nextErr == io.EOF { // a form that is cut short gives a wrapped EOF
			return name, content, nil
		}
		if nextErr != nil {
			return "", nil, nextErr
		}
		var value []byte
		value, err = io.ReadAll(part)
		switch field := part.FormName(); {
		case part.FileName() != "":
			name, content = part.FileName(), value
		case field == "text" && name == "":
			content = value
		case field == "at", field == "written_on":
			v.query.Set(field, string(value))
		}
	}
	return "", nil, err
}

func (v *visit) refuseDraft(page verifyView, err error) (response, error) {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = document.ErrTooLarge
	}
	page.Failure = wording.UnreadableDocument(err)
	shown, err := v.show("verify", page)
	shown.status = http.StatusBadRequest
	return shown, err
}

// findingClass is the colour of a finding: wrong, open to doubt, right but with a notice, or right.
func findingClass(f *wording.Finding) string {
	switch {
	case f.Status == verify.Ambiguous, f.Status == verify.NotChecked, f.Status == verify.Found && f.Suspect:
		return "doubt"
	case f.Status != verify.Found:
		return "wrong"
	case len(f.Notices) > 0:
		return "noted"
	}
	return "right"
}

func (page *verifyView) fill(v *visit, draft *document.Document, citations []verify.Checked[wording.Finding]) {
	page.Checked, page.Total = true, len(citations)
	text, done := []rune(draft.Text), 0
	for i, c := range citations {
		f := c.Result
		marked := run{ID: "c" + strconv.Itoa(i), Class: findingClass(f), Status: statusNames[f.Status]}
		if marked.Class == "noted" || f.Status == verify.Found && f.Suspect {
			marked.Status += "・注意あり"
		}
		page.count(marked)
		page.addLaw(v, f.Law)
		marked.Href = v.citedPage(f)
		if marked.Class != "right" || f.Guessed {
			page.Findings = append(page.Findings, v.finding(marked, c, draft.Position(c.Offset), page.FileName))
			marked.Href = "#f" + marked.ID
		}
		start := min(max(c.Offset, done), len(text))
		end := min(max(c.Offset+utf8.RuneCountInString(c.Raw), start), len(text))
		marked.Words = string(text[start:end])
		page.Runs = append(page.Runs, run{Words: string(text[done:start])}, marked)
		done = end
	}
	page.Runs = append(page.Runs, run{Words: string(text[done:])})
}

func (page *verifyView) count(marked run) {
	i := slices.IndexFunc(page.Counts, func(c statusCount) bool { return c.Name == marked.Status })
	if i < 0 {
		i, page.Counts = len(page.Counts), append(page.Counts, statusCount{Name: marked.Status, Class: marked.Class})
	}
	page.Counts[i].Count++
}

func (page *verifyView) addLaw(v *visit, l *wording.LawRead) {
	if l != nil && !slices.ContainsFunc(page.Laws, func(c checkedLaw) bool { return c.Revision == l.Revision }) {
		page.Laws = append(page.Laws, checkedLaw{link{l.Title, v.to(string(l.Revision)).law()}, l.Revision, l.EnforcedOn})
	}
}

// citedPage returns the page of what a citation means on the visit's day, or "" if that does not exist.
func (v *visit) citedPage(f *wording.Finding) string {
	address := f.Address
	switch {
	case f.Law == nil:
		return ""
	case f.Now != nil:
		address = *f.Now
	case !slices.Contains([]verify.Status{verify.Found, verify.CaptionMismatch, verify.QuoteMismatch, verify.Changed}, f.Status):
		return ""
	}
	t := v.to(f.Law.ID)
	if f.Ground == verify.FormerText {
		t.name = string(f.Law.Revision)
	}
	if !address.Numbered() && address.Title == "" && address.Kind != law.Appendix {
		return t.law()
	}
	return t.article(address)
}

func (v *visit) finding(marked run, c verify.Checked[wording.Finding], at document.Position, fileName string) findingView {
	f, unit := c.Result, " 行目 "
	if strings.HasSuffix(strings.ToLower(fileName), ".docx") {
		unit = " 段落目 "
	}
	shown := findingView{
		ID: marked.ID, Raw: law.Clip(c.Raw, echoedChars), Class: marked.Class, Status: marked.Status, Reason: f.Reason.String(),
		Place: strings.TrimSpace(strconv.Itoa(at.Line) + unit + wording.DocumentPart(at)), Correction: f.Correction, Guessed: f.Guessed,
		Links: v.followAll(f.Reason.Links), Notices: v.notices(f.Notices...),
	}
	if marked.Href != "" && !slices.ContainsFunc(shown.Links, func(l link) bool { return l.Href == marked.Href }) {
		shown.Links = slices.Insert(shown.Links, 0, link{f.Law.Title + "の条文を読む", marked.Href})
	}
	for _, l := range f.Candidates {
		shown.Links = append(shown.Links, link{l.Title + "（" + l.Num + "）", v.to(l.ID).law()})
	}
	return shown
}
