package tools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// missingMirror explains why there is no mirror to read, and what to do.
type missingMirror struct {
	cause, remedy string
	download      bool // a full download is the remedy
}

func (m missingMirror) String() string { return m.cause + "。" + m.remedy }

func (r request) noMirror() missingMirror {
	m := missingMirror{cause: fmt.Sprintf("ミラー（%s）を使えません: %v", displayPath(string(r.Dir)), r.NoMirror)}
	switch {
	case r.mirrorIsComing():
		if _, running := errors.AsType[*mirror.BuildingError](r.NoMirror); !running {
			m.cause += "。このサーバーが最初のダウンロードを実行します（開始前か、再試行を待っています）"
		}
		m.remedy = "終わると自動で使えるようになります。数分おいて呼び直してください"
	case errors.Is(r.NoMirror, mirror.ErrNoMirror):
		m.remedy, m.download = r.Command("--bulk-download-everything")+" で作れます。別の場所にあるなら HOUKI_EGOV_DB_PATH を確かめてください", true
	case errors.Is(r.NoMirror, mirror.ErrNewerFormat):
		m.remedy = "このプログラムを新しい版に更新してください"
	case mirror.IsDamage(r.NoMirror):
		m.remedy = r.repairHint()
	default:
		m.remedy = "パスと権限を確かめてください"
	}
	return m
}

// mirrorIsComing reports whether there is no mirror only because its first download has not ended.
func (r request) mirrorIsComing() bool {
	_, running := errors.AsType[*mirror.BuildingError](r.NoMirror)
	return running || r.Syncs && errors.Is(r.NoMirror, mirror.ErrNoMirror)
}

// mayDoWithoutMirror reports whether there is no mirror and a lesser answer may stand in for its own.
// It may not if the mirror is damaged or on its way: the caller should hear that instead.
func (r request) mayDoWithoutMirror() bool {
	_, badDate := errors.AsType[*mirror.BadDateError](r.NoMirror)
	return r.Mirror == nil && !badDate && !mirror.IsDamage(r.NoMirror) && !r.mirrorIsComing()
}

func (r request) repairHint() string {
	return r.Command("--repair") + " を実行すると、ダウンロードせずに直せます。--daemon か --auto-sync が動いていれば、自動で修復を試みます"
}

// damaged is the error of a call that has met damage. It also has /healthz and a daemon look for it.
func (r request) damaged(err error) *mcp.Error {
	r.Monitor.Doubt()
	return mcp.Errorf(mcp.CodeInternalError, "%s", err).WithRetryable(false).WithDetail(mcp.Detail{Cause: err.Error()}).WithHint(r.repairHint())
}

func (r request) downloadAction() mcp.Action {
	return mcp.Suggest("bulk_download_everything", "端末で実行すると、ミラーができて本文を検索できます", mcp.Example("command", r.Command("--bulk-download-everything")))
}

// needMirror is the error of a tool that only a mirror can answer, or nil if there is one.
func (r request) needMirror() error {
	if r.Mirror != nil {
		return nil
	}
	if _, ok := errors.AsType[*mirror.BadDateError](r.NoMirror); ok {
		return r.NoMirror
	}
	if mirror.IsDamage(r.NoMirror) {
		return r.damaged(r.NoMirror)
	}
	m := r.noMirror()
	if r.mirrorIsComing() {
		return mcp.Errorf(mcp.CodeSourceUnavailable, "%s にはミラーが必要で、いま最初のダウンロードを実行中です", r.Tool).WithHint(m.String()).WithRetryable(true).
			WithActions(mcp.Action{Action: "retry_later", Reason: "ダウンロードが終われば、同じ呼び出しが通ります"})
	}
	e := mcp.Errorf(mcp.CodeSourceUnavailable, "%s にはミラーが必要です", r.Tool).WithHint(m.String()).WithRetryable(false)
	if m.download {
		e.WithActions(r.downloadAction())
	}
	return e
}

// needDay is the error for a day that the mirror cannot prove, or nil.
func (r request) needDay(at law.Day, lawIDs []string) error {
	if err := r.needMirror(); err != nil {
		return err
	}
	record, when := r.Mirror.Record, r.When(at)
	provable := len(lawIDs) > 0
	for _, id := range lawIDs {
		l, err := r.Mirror.Law(id)
		provable = provable && err == nil && record.Select(l, when).Standing != mirror.Unproven
	}
	if at != "" && at < record.DataDate() && !record.Covers(at) && !provable {
		var spans []string
		for _, period := range record.Covered() {
			spans = append(spans, fmt.Sprintf("%s 〜 %s", period.From, period.To))
		}
		return mcp.Invalid(fmt.Sprintf("ミラーは %s の時点の法令を証明できません", at), mcp.Issue{Path: "at", Message: "ミラーが証明できる時点の範囲の外です"}).
			WithHint("検索できる時点は " + strings.Join(spans, "、") + " と、それより後です。個々の条文は get_law の at で読めます").WithRetryable(false)
	}
	return nil
}
