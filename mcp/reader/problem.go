package reader

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// echoedChars is as much of an unreadable input as a page repeats.
const echoedChars = 100

// problem is why a page cannot be shown, and what to do about it.
type problem struct {
	status  int
	Heading string
	Advice  []string
	Links   []link
}

func (p *problem) Error() string { return p.Heading }

func newProblem(status int, heading string, advice ...string) *problem {
	return &problem{status: status, Heading: heading, Advice: advice}
}

func badInput(heading string, advice ...string) *problem {
	return newProblem(http.StatusBadRequest, heading, advice...)
}

var errNoPage = errors.New("no such page")

func unknownPage(*visit) (response, error) { return response{}, errNoPage }

func (v *visit) problemPage(err error) response {
	p := v.problemOf(err)
	f := v.frame(p.Heading)
	if missing, ok := errors.AsType[*provision.MissingError](err); ok {
		f = v.textFrame(p.Heading, missing.Text, articlePath(v.request.PathValue("article")))
		f.Notices = v.notices(v.renumbering(missing.Text, missing.Asked)...)
	}
	f.Query = v.param("q")
	page, err := v.show("problem", struct {
		frame
		Problem *problem
	}{f, p})
	if err != nil {
		v.server.log.Error("problem page failed", "err", err)
	}
	page.status = p.status
	return page
}

// problemOf is the one place where errors from below become pages.
func (v *visit) problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if p := cmp.Or(v.nameProblem(err), v.citationProblem(err)); p != nil {
		return p
	}
	load, isLoad := errors.AsType[*source.LoadError](err)
	switch {
	case errors.Is(err, errNoPage):
		return newProblem(http.StatusNotFound, "このページはありません", "アドレスを確かめるか、上の欄に法令名や条番号を入れて探してください。")
	case source.IsDamage(err):
		v.Monitor.Doubt()
		return newProblem(http.StatusInternalServerError, "ミラーが壊れています", err.Error(), wording.RepairHint(v.Session))
	case v.ctx.Err() != nil, errors.Is(err, context.Canceled):
		return newProblem(http.StatusServiceUnavailable, "時間内に終わりませんでした", "しばらくしてから、もう一度開いてください。")
	case isLoad:
		return v.loadProblem(load)
	}
	v.server.log.Error("page failed", "page", v.request.Pattern, "err", err)
	return newProblem(http.StatusInternalServerError, "このページを作れませんでした", err.Error(), "プログラムの不具合の可能性があります。このページのアドレスを添えて報告してください。")
}

func (v *visit) nameProblem(err error) *problem {
	if e, ok := errors.AsType[*source.OutOfScopeError](err); ok {
		return newProblem(http.StatusNotFound, e.Entry.Title+"は、ここでは読めません", "読めるのは e-Gov にある法令だけです。通達や判例は、それを出した官庁や裁判所のサイトで確かめてください。")
	}
	if e, ok := errors.AsType[*history.AmendingLawError](err); ok {
		message, _ := wording.AmendingLawFailure(e)
		p := newProblem(http.StatusNotFound, message, "改正法令は、法令番号・題名・法令 ID のどれかで指定してください。")
		for _, a := range e.Candidates[:min(len(e.Candidates), listedAtFirst)] {
			p.Links = append(p.Links, link{a.Title + "（" + a.Num + "）", v.again("amending_law", a.ID)})
		}
		return p
	}
	e, ok := errors.AsType[*source.NameError](err)
	if !ok {
		return nil
	}
	p := newProblem(http.StatusNotFound, law.Clip(e.Error(), echoedChars), "次の法令から選んでください。")
	if len(e.Candidates) == 0 {
		p.Advice = []string{wording.NoSuchName(e)}
	}
	for _, l := range append(e.Candidates, e.Similar...) {
		p.Links = append(p.Links, link{l.Title + "（" + l.Num + "）", v.to(l.ID).law()})
	}
	if v.Mirror == nil {
		p.Advice = append(p.Advice, wording.NoMirror(v.Session).String())
	}
	return p
}

func (v *visit) citationProblem(err error) *problem {
	if e, ok := errors.AsType[*provision.MissingError](err); ok {
		missing := wording.Missing(e)
		p := newProblem(http.StatusNotFound, missing.Message, missing.Details...)
		p.Links = v.followAll(missing.Links)
		return p
	}
	if e, ok := errors.AsType[*provision.UnreadableError](err); ok {
		return badInput(law.Clip(wording.Unreadable(e), echoedChars), "条は 709、57の2、附則第3条、別表第一 のように指定してください。")
	}
	return nil
}

// loadProblem is for a law whose text could not be had.
func (v *visit) loadProblem(e *source.LoadError) *problem {
	id := e.Identity
	name := law.Clip(cmp.Or(id.Title, id.Name, id.ID, "法令"), echoedChars)
	if e.At != "" {
		name = string(e.At) + " 時点の" + name
	}
	p := newProblem(http.StatusServiceUnavailable, name+"を読めません", wording.Failed(e), wording.Held(e))
	switch {
	case errors.Is(e, source.ErrNotEnacted):
		p.status = http.StatusNotFound
	case v.Mirror == nil:
		p.Advice = append(p.Advice, wording.NoMirror(v.Session).String())
	case id.Law == nil:
		p.status = http.StatusNotFound
		p.Advice = append(p.Advice, "この法令はミラーにありません。法令 ID を確かめるか、上の欄に法令名を入れて探してください。")
	default:
		p.Advice = append(p.Advice, "過去の版は、e-Gov に接続できる端末で "+v.Command("--prefetch "+id.ID)+" を実行すると取り込めます。")
	}
	if id.Law != nil {
		today := target{name: id.ID}
		p.Links = []link{{"今日の時点で読む", today.law()}, {"版の一覧を見る", today.page("/compare") + "#revisions"}}
	}
	return p
}

// needMirror is the problem of a page that only a mirror can show on the visit's day, or nil. The ids are
// those of the laws that it is limited to.
func (v *visit) needMirror(lawIDs ...string) error {
	switch {
	case v.Mirror == nil:
		if source.IsDamage(v.NoMirror) {
			v.Monitor.Doubt()
		}
		m := wording.NoMirror(v.Session)
		return newProblem(http.StatusServiceUnavailable, "このページにはミラー（法令データの手元の写し）が必要です", m.Cause, m.Remedy)
	case !query.Provable(v.Session, v.at, lawIDs):
		return v.unprovenDay(v.at)
	}
	return nil
}

func (v *visit) unprovenDay(day law.Day) *problem {
	p := newProblem(http.StatusNotFound, string(day)+" の時点の法令は、ミラーからは探せません", wording.SearchableDays(v.Session),
		"法令名や「法令名＋条番号」を入れると、その法令だけをこの時点で開けることがあります。")
	p.Links = []link{{"今日の時点で探す", v.again("at", "", "occasion_date", "")}}
	return p
}
