package tools

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// failure is the one place where errors from below get their codes. What it does not know, it
// returns as it is.
func (r request) failure(err error) error {
	if e, ok := errors.AsType[*mcp.Error](err); ok {
		return e
	}
	if e := r.citationFailure(err); e != nil {
		return e
	}
	if e, ok := errors.AsType[*source.OutOfScopeError](err); ok {
		return outOfScope(e)
	}
	if e, ok := errors.AsType[*source.NameError](err); ok {
		return r.unknownName(e)
	}
	if e, ok := errors.AsType[*mirror.BadDateError](err); ok {
		return mcp.Errorf(mcp.CodeInternalError, "%s", e).WithRetryable(false).WithDetail(mcp.Detail{Cause: e.Error()}).
			WithHint(r.Command("--bulk-download-everything") + " で同期の記録を作り直してください")
	}
	load, ok := errors.AsType[*source.LoadError](err)
	if !ok {
		load = &source.LoadError{}
	}
	if e, ok := source.FailureOf(err); ok {
		return r.egovFailure(e, load, wording.Held(load))
	}
	switch {
	case errors.Is(err, source.ErrNotEnacted):
		return noSuchLaw(load)
	case errors.Is(err, source.ErrDatedRevision):
		return mcp.Invalid(wording.Failed(err), mcp.Issue{Path: "at", Message: "法令履歴 ID と同時には指定できません"})
	case source.IsDamage(err):
		return r.damaged(err)
	}
	return err
}

func outOfScope(e *source.OutOfScopeError) *mcp.Error {
	owner := e.Entry.Owner
	return mcp.Errorf(mcp.CodeOutOfScope, "%s", wording.Failed(e)).
		WithHint(owner + "-mcp で取得してください").
		WithActions(mcp.Suggest("delegate_to_mcp", "この資料を扱うサーバーに問い合わせます", mcp.Example("mcp", owner))).
		WithDetail(mcp.Detail{Cause: "source_mcp_hint=" + owner})
}

func searchLawAction(keyword string) mcp.Action {
	return mcp.Suggest("search_law", "題名の一部から法令を探せます", mcp.Example("keyword", keyword))
}

var standingNames = map[mirror.Standing]string{
	mirror.InForce: "施行中", mirror.NotYetInForce: "未施行", mirror.Repealed: "廃止・失効",
	mirror.NotListed: "現行の一覧に無し", mirror.NotEnacted: "公布前", mirror.Unproven: "その時点の状態は不明",
}

const numeral = `[0-9一二三四五六七八九十百千]+`

var endsInArticle = regexp.MustCompile(numeral + ` *[条項号](?:の` + numeral + `)*$`)

// surplus names what was passed together with a law's name, or returns "".
func surplus(name string) string {
	_, _, numbered := law.CutLawNum(name)
	switch {
	case numbered:
		return "題名と法令番号が同じ法令のものだと確かめられません。どちらか一方だけを渡してください。"
	case strings.Contains(name, "://"):
		return "URL ではなく、その中の法令 ID（例: 129AC0000000089）を渡してください。"
	case endsInArticle.MatchString(law.Narrow(name)) && !law.LooksLikeLawNum(name):
		return "法令名に条番号は含めません。条は article に指定してください。"
	}
	return ""
}

func (r request) unknownName(e *source.NameError) *mcp.Error {
	failure := mcp.Errorf(mcp.CodeLawNotFound, "%s", wording.Failed(e))
	if len(e.Candidates) == 0 {
		for _, similar := range e.Similar {
			if example, ok := r.renamed(e.Name, similar.Title); ok {
				failure.WithActions(mcp.Suggest(r.Tool, similar.Title+"の書き誤りなら、この名前で呼び直せます", example))
			}
		}
		return failure.WithHint(surplus(e.Name)+wording.NoSuchName(e)).WithActions(
			mcp.Suggest("resolve_abbreviation", "略称・通称かどうかを確かめられます", mcp.Example("abbr", e.Name)), searchLawAction(e.Name))
	}
	var names []string
	for _, c := range e.Candidates {
		name, again := c.Title+"（"+c.Num+"）", c.Title
		if e.Shared {
			name, again = fmt.Sprintf("%s（%s、%s、%s）", c.Title, c.Num, c.ID, standingNames[c.Standing]), c.ID
		}
		names = append(names, name)
		if example, ok := r.renamed(e.Name, again); ok {
			failure.WithActions(mcp.Suggest(r.Tool, name+"を指すなら、この名前で呼び直せます", example))
		}
	}
	hint := fmt.Sprintf("部分一致した法令（先頭 %d 件）: %s。求めた法令なら、その題名を law_name に渡して呼び直してください", len(names), strings.Join(names, "、"))
	if e.Shared {
		hint = "同じ名前の法令: " + strings.Join(names, "、") + "。求めた法令の法令 ID を law_name に渡して呼び直してください"
	}
	return failure.WithHint(hint).WithRetryable(false).WithActions(searchLawAction(e.Name))
}

// renamed returns the caller's arguments with another name for a law, in law_name or law_names.
func (r request) renamed(from, to string) (mcp.Args, bool) {
	if _, ok := r.Args.Get("law_name"); ok {
		return r.Args.With("law_name", to), true
	}
	value, _ := r.Args.Get("law_names")
	given, ok := value.([]any)
	names := make([]any, len(given))
	for i, name := range given {
		names[i] = name
		if name == from {
			names[i] = to
		}
	}
	return r.Args.With("law_names", names), ok
}

// noSuchLaw is for a law that was identified, and that does not exist or did not on that day.
func noSuchLaw(load *source.LoadError) *mcp.Error {
	id := load.Identity
	name := cmp.Or(id.Name, id.ID)
	if load.At == "" {
		return mcp.Errorf(mcp.CodeLawNotFound, "e-Gov に law_id %s の法令がありません", cmp.Or(string(id.Revision), id.ID)).WithRetryable(false).
			WithHint("略称辞書の law_id が古い（廃止・統合された）か、law_id の書き間違いの可能性があります").WithActions(searchLawAction(name))
	}
	e := mcp.Errorf(mcp.CodeLawNotFound, "%s は %s の時点の e-Gov に収録されていません", cmp.Or(id.Title, id.ID), load.At).WithRetryable(false).
		WithHint("その時点にこの法令がまだ無いか、law_id が古い可能性があります。改正履歴で施行日を確かめるか、at を省いて呼び直してください")
	if id.Title != "" {
		e.WithActions(mcp.Suggest("get_law_revisions", "各版の施行日を確かめられます", mcp.Example("law_name", name)))
	}
	return e.WithActions(searchLawAction(name))
}

func tooLarge(bytes, limit int64, url string) *mcp.Error {
	return mcp.Errorf(mcp.CodeFileTooLarge, "ファイルが大きすぎます（%d バイト。上限は %d MB）", bytes, limit>>20).
		WithHint("保存せず url をそのまま使ってください").WithRetryable(false).WithDetail(mcp.Detail{URL: url, Bytes: bytes})
}

// egovFailure codes a failed request. held says what can be had without e-Gov, or is "".
func (r request) egovFailure(e source.Failure, load *source.LoadError, held string) *mcp.Error {
	refusal := mcp.Detail{Status: e.Status, URL: e.URL, Cause: e.Code}
	switch {
	case e.Reason == source.DayTooEarly:
		return mcp.Invalid(fmt.Sprintf("at の時点を e-Gov が受け付けません: %s", load.At)).WithRetryable(false).
			WithHint("e-Gov の応答: " + e.Message).
			WithDetail(mcp.Detail{Status: e.Status, URL: e.URL, Cause: e.Code, Issues: []mcp.Issue{{Path: "at", Message: "e-Gov が受け付ける時点の範囲の外です"}}})
	case load.Identity.ID != "" && e.Reason == source.NoSuchLaw:
		return noSuchLaw(load).WithDetail(refusal)
	case e.Reason == source.FileTooLarge:
		return tooLarge(e.Bytes, e.Limit, e.URL)
	case e.Reason == source.Offline:
		return mcp.Errorf(mcp.CodeSourceUnavailable, "この呼び出しには e-Gov が必要ですが、オフラインで動作しています").
			WithHint(r.held(held)).WithRetryable(false).WithDetail(mcp.Detail{Cause: e.Cause})
	}
	later := mcp.Action{Action: "retry_later", Reason: "一時的な障害の可能性があります。しばらくしてからやり直してください"}
	site := mcp.Suggest("visit_egov_site", "e-Gov 法令検索で直接確かめられます", mcp.Example("url", site.Origin+"/"))
	failure := mcp.Errorf(mcp.CodeSourceAPIError, "%s", e.Error).WithRetryable(e.Retryable).WithHint(held).
		WithDetail(mcp.Detail{Status: e.Status, URL: e.URL, Cause: e.Cause})
	switch {
	case e.Reason == source.RateLimited:
		failure.Code = mcp.CodeSourceRateLimited
		return failure.WithActions(later)
	case e.Reason == source.TimedOut:
		failure.Code, failure.Detail = mcp.CodeSourceTimeout, mcp.Detail{URL: e.URL}
	case e.Reason == source.NoConnection:
		failure.Code, failure.Hint = mcp.CodeSourceUnavailable, "ネットワークと DNS の設定を確かめてください。"+r.held(held)
	case e.Status >= 500:
		failure.Message = fmt.Sprintf("e-Gov API がサーバーエラーを返しました（%d）", e.Status)
	}
	if e.Retryable {
		failure.WithActions(later, site)
	}
	return failure
}

// held says what can be had without e-Gov.
func (r request) held(held string) string {
	switch {
	case r.Mirror == nil:
		return wording.NoMirror(r.Session).String()
	case held != "":
		return held + "。過去の版は、e-Gov に接続できる端末の --prefetch か --bulk-download-history でミラーに入ります"
	}
	return fmt.Sprintf("ミラーには %s 時点の現行法令と、公布済みの改正の本文があります", r.Mirror.Record.DataDate())
}
