package wording

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
)

// Failed words an error from looking a law up. One that it does not know speaks for itself.
func Failed(err error) string {
	if e, ok := errors.AsType[*source.OutOfScopeError](err); ok {
		return fmt.Sprintf("%s は e-Gov 法令検索に収録されていない資料で、%s の管轄です", e.Entry.Title, e.Entry.Owner)
	}
	e, ok := errors.AsType[*source.NameError](err)
	switch {
	case errors.Is(err, source.ErrNotEnacted):
		return "その日には、この法令はまだ公布されていません"
	case errors.Is(err, source.ErrDatedRevision):
		return "法令履歴 ID は 1 つの版を指すので、at と同時には指定できません"
	case !ok:
		return err.Error()
	case e.Shared:
		return fmt.Sprintf("「%s」という名前の法令が %d 件あり、1 つに決められません", e.Searched, e.Total)
	case e.MirrorOnly && e.Total > 0:
		return fmt.Sprintf("完全一致する法令名がこのミラーにありません: %s（部分一致 %d 件）", e.Searched, e.Total)
	case e.MirrorOnly:
		return "この名前の法令はこのミラーにありません: " + e.Name
	case e.Total > 0:
		return fmt.Sprintf("完全一致する法令名がありません: %s（部分一致 %d 件）", e.Searched, e.Total)
	}
	return "法令が見つかりません: " + e.Name
}

// Held says what can be had without e-Gov of a law that could not be loaded, or is "".
func Held(err error) string {
	load, ok := errors.AsType[*source.LoadError](err)
	switch {
	case ok && load.Held.HasText:
		return "この版の xml と json は、e-Gov に接続せずに保存できます"
	case !ok || load.Held.MirrorOn == "":
		return ""
	case !load.Held.HasLaw:
		return fmt.Sprintf("ミラー（%s 時点）にこの法令はありません", load.Held.MirrorOn)
	case len(load.Held.Periods) == 0:
		return "ミラーにはこの法令の読める本文がありません"
	}
	var spans []string
	for _, p := range load.Held.Periods {
		spans = append(spans, strings.TrimSpace(string(p.From)+" 〜 "+string(p.To)))
	}
	return "ミラーが答えられるのは " + strings.Join(spans, "、") + " の時点です"
}
