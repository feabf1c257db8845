package egovtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// object is a JSON answer. The client's structs are not used, so that a wrong field name in them
// fails a test.
type object = map[string]any

type refusal struct {
	status        int
	code, message string
}

var (
	badType      = &refusal{400, "400001", "法令種別（law_type、law_num_type）が誤っています。"}
	badDate      = &refusal{400, "400004", "日付（asof等）が誤っています。"}
	badFileType  = &refusal{400, "400000", "ファイル種別（file_type）が誤っています。"} // the real code is not recorded
	earlyAsOf    = &refusal{400, "400044", "法令の時点（asof）には2017-04-01以降を指定してください。"}
	noResult     = &refusal{404, "404001", "取得結果が０件です。"}
	noAttachment = &refusal{400, "404003", "指定のパラメータで取得できる添付ファイルは存在しません。"}
	noText       = &refusal{404, "404004", "指定のパラメータで取得できる法令本文ファイルは存在しません。"}
	serverFault  = &refusal{500, "500001", "サーバ内処理で異常が発生しました。"}
)

// endpoint is a handler of the API, which either answers or returns its refusal.
type endpoint func(http.ResponseWriter, *http.Request) *refusal

func (e endpoint) ServeHTTP(out http.ResponseWriter, req *http.Request) {
	if r := e(out, req); r != nil {
		body, _ := json.Marshal(object{"code": r.code, "message": r.message})
		send(out, r.status, "application/json", body)
	}
}

func sendJSON(out http.ResponseWriter, answer object) *refusal {
	body, err := json.Marshal(answer)
	if err != nil {
		return serverFault
	}
	send(out, http.StatusOK, "application/json", body)
	return nil
}

func orNull[S ~string](s S) any {
	if s == "" {
		return nil
	}
	return s
}

func lawInfo(r Revision) object {
	e, year, number := idParts(r.LawID)
	return object{
		"law_type": r.Type, "law_id": r.LawID, "law_num": r.Num, "law_num_era": e.attr, "law_num_year": year,
		"law_num_type": r.Type, "law_num_num": fmt.Sprintf("%03d", number), "promulgation_date": r.Promulgated,
	}
}

func updated(r Revision) string { return string(r.Published) + "T16:01:00+09:00" }

func revisionInfo(history []Revision, i int, today law.Day) object {
	r := history[i]
	var scheduled, repealed law.Day
	status, amendmentType := "PreviousEnforced", "3"
	if r.AmendID == "" {
		amendmentType = "1"
	}
	if r.RepealStatus != "" {
		amendmentType, repealed = "8", r.Enforced
	}
	switch {
	case !r.inForceBy(today):
		status = "UnEnforced"
		if r.Comment != "" {
			scheduled = r.Enforced
		}
	case r.RepealStatus != "":
		status = "Repeal"
	case i == len(history)-1:
		// Only with nothing pending: otherwise e-Gov calls the text in force PreviousEnforced.
		status = "CurrentEnforced"
	}
	return object{
		"law_revision_id": r.ID(), "law_type": r.Type, "law_title": r.Title, "law_title_kana": r.Kana,
		"abbrev": orNull(r.Abbrev), "category": orNull(r.Category), "updated": updated(r),
		"amendment_promulgate_date": cmp.Or(r.AmendPromulgated, r.Promulgated), "amendment_enforcement_date": r.Enforced,
		"amendment_enforcement_comment": orNull(r.Comment), "amendment_scheduled_enforcement_date": orNull(scheduled),
		"amendment_law_id": orNull(r.AmendID), "amendment_law_title": orNull(r.AmendTitle), "amendment_law_title_kana": "",
		"amendment_law_num": orNull(r.AmendNum), "amendment_type": amendmentType,
		"repeal_status": cmp.Or(r.RepealStatus, "None"), "repeal_date": orNull(repealed), "remain_in_force": r.RemainInForce,
		"mission": "New", "current_revision_status": status,
	}
}
