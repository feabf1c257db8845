package tools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/index"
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
	download := r.Command("--bulk-download-everything")
	switch {
	case errors.Is(r.NoMirror, mirror.ErrNoMirror):
		m.remedy, m.download = download+" で作れます。別の場所にあるなら HOUKI_EGOV_DB_PATH を確かめてください", true
	case errors.Is(r.NoMirror, mirror.ErrNewerFormat):
		m.remedy = "このプログラムを新しい版に更新してください"
	case errors.Is(r.NoMirror, mirror.ErrBadState):
		m.remedy, m.download = "このフォルダーを退避するか削除してから、"+download+" で作り直してください", true
	default:
		m.remedy = "パスと権限を確かめてください"
	}
	return m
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
	m := r.noMirror()
	e := mcp.Errorf(mcp.CodeSourceUnavailable, "%s にはミラーが必要です", r.Tool).WithHint(m.String()).WithRetryable(false)
	if m.download {
		e.WithActions(r.downloadAction())
	}
	return e
}

// view returns the searchable law of a day, if the mirror can prove it for those laws, or for all
// when there are none.
func (r request) view(at law.Day, lawIDs []string) (*index.View, error) {
	if err := r.needDay(at, lawIDs); err != nil {
		return nil, err
	}
	return r.Mirror.View(r.When(at))
}

// needDay is the error for a day that the mirror cannot prove, or nil.
func (r request) needDay(at law.Day, lawIDs []string) error {
	if err := r.needMirror(); err != nil {
		return err
	}
	record, when := r.Mirror.Record, r.When(at)
	provable := len(lawIDs) > 0
	for _, id := range lawIDs {
		l, err := r.Mirror.Store.Law(id)
		provable = provable && err == nil && record.Select(l, when).Standing != mirror.Unproven
	}
	if at != "" && at < record.DataDate() && !record.Knows(at) && !provable {
		var spans []string
		for _, period := range record.Known() {
			spans = append(spans, fmt.Sprintf("%s 〜 %s", period.From, period.To))
		}
		return mcp.Invalid(fmt.Sprintf("ミラーは %s の時点の法令を証明できません", at), mcp.Issue{Path: "at", Message: "ミラーが証明できる時点の範囲の外です"}).
			WithHint("検索できる時点は " + strings.Join(spans, "、") + " と、それより後です。個々の条文は get_law の at で読めます").WithRetryable(false)
	}
	return nil
}
