package wording

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// MissingMirror explains why there is no mirror to read, and what to do.
type MissingMirror struct {
	Cause, Remedy string
	Download      bool // a full download is the remedy
}

func (m MissingMirror) String() string { return m.Cause + "。" + m.Remedy }

// NoMirror explains a session that has no mirror.
func NoMirror(s *source.Session) MissingMirror {
	m := MissingMirror{Cause: fmt.Sprintf("ミラー（%s）を使えません: %v", Path(string(s.Dir)), s.NoMirror)}
	switch {
	case s.MirrorIsComing():
		if _, running := errors.AsType[*mirror.BuildingError](s.NoMirror); !running {
			m.Cause += "。このサーバーが最初のダウンロードを実行します（開始前か、再試行を待っています）"
		}
		m.Remedy = "終わると自動で使えるようになります。数分おいて呼び直してください"
	case errors.Is(s.NoMirror, mirror.ErrNoMirror):
		m.Remedy, m.Download = s.Command("--bulk-download-everything")+" で作れます。別の場所にあるなら HOUKI_EGOV_DB_PATH を確かめてください", true
	case errors.Is(s.NoMirror, mirror.ErrNewerFormat):
		m.Remedy = "このプログラムを新しい版に更新してください"
	case mirror.IsDamage(s.NoMirror):
		m.Remedy = RepairHint(s)
	default:
		m.Remedy = "パスと権限を確かめてください"
	}
	return m
}

// RepairHint says how to mend a damaged mirror.
func RepairHint(s *source.Session) string {
	return s.Command("--repair") + " を実行すると、ダウンロードせずに直せます。--daemon か --auto-sync が動いていれば、自動で修復を試みます"
}

// Outdated warns of a mirror that is too old to rely on. It is "" for any other, and for none.
func Outdated(s *source.Session) string {
	if s.Mirror == nil {
		return ""
	}
	days, staleness := s.Mirror.Record.Age(s.Time)
	if staleness != mirror.Outdated {
		return ""
	}
	return fmt.Sprintf("ミラーは %d 日前（%s）のデータで、その後に公布された改正を含みません。%s で更新してください"+
		"（HOUKI_EGOV_INCREMENTAL_LIMIT_DAYS を超える間隔では全件をダウンロードします）", days, s.Mirror.Record.DataDate(), s.Command("--sync"))
}

// SearchableDays names the days on which a session's mirror can be searched.
func SearchableDays(s *source.Session) string {
	return "検索できる時点は " + periods(s.Mirror.Record.Covered()) + " と、それより後です。"
}

// BasisNames qualify the enforcement date of a text that e-Gov has not confirmed.
var BasisNames = map[mirror.Basis]string{
	mirror.Scheduled:   "。公布済みの施行日による版で、e-Gov での施行は未確認",
	mirror.Provisional: "。施行日は暫定",
}

// Path makes a path absolute, with ~ for the home folder.
func Path(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	home, _ := os.UserHomeDir()
	home = strings.TrimRight(home, string(filepath.Separator))
	if rest, ok := strings.CutPrefix(path, home); ok && home != "" && (rest == "" || rest[0] == filepath.Separator) {
		return "~" + rest
	}
	return path
}
