package tools

import (
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// mayDoWithoutMirror reports whether there is no mirror and a lesser answer may stand in for its own.
// It may not if the mirror is damaged or on its way: the caller should hear that instead.
func (r request) mayDoWithoutMirror() bool {
	_, badDate := errors.AsType[*mirror.BadDateError](r.NoMirror)
	return r.Mirror == nil && !badDate && !mirror.IsDamage(r.NoMirror) && !r.MirrorIsComing()
}

// damaged is the error of a call that has met damage. It also has /healthz and a daemon look for it.
func (r request) damaged(err error) *mcp.Error {
	r.Monitor.Doubt()
	return mcp.Errorf(mcp.CodeInternalError, "%s", err).WithRetryable(false).WithDetail(mcp.Detail{Cause: err.Error()}).WithHint(wording.RepairHint(r.Session))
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
	m := wording.NoMirror(r.Session)
	if r.MirrorIsComing() {
		return mcp.Errorf(mcp.CodeSourceUnavailable, "%s にはミラーが必要で、いま最初のダウンロードを実行中です", r.Tool).WithHint(m.String()).WithRetryable(true).
			WithActions(mcp.Action{Action: "retry_later", Reason: "ダウンロードが終われば、同じ呼び出しが通ります"})
	}
	e := mcp.Errorf(mcp.CodeSourceUnavailable, "%s にはミラーが必要です", r.Tool).WithHint(m.String()).WithRetryable(false)
	if m.Download {
		e.WithActions(r.downloadAction())
	}
	return e
}

// needDay is the error for a day that the mirror cannot prove, or nil.
func (r request) needDay(at law.Day, lawIDs []string) error {
	if err := r.needMirror(); err != nil {
		return err
	}
	if !query.Provable(r.Session, at, lawIDs) {
		return mcp.Invalid(fmt.Sprintf("ミラーは %s の時点の法令を証明できません", at), mcp.Issue{Path: "at", Message: "ミラーが証明できる時点の範囲の外です"}).
			WithHint(wording.SearchableDays(r.Session) + "個々の条文は get_law の at で読めます").WithRetryable(false)
	}
	return nil
}
