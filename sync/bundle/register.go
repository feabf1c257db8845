package bundle

import (
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// wireRegistered is one law of the register. Like the types in wire.go, it is the format.
type wireRegistered struct {
	ID            string         `json:"id"`
	Title         string         `json:"title"`
	Kana          string         `json:"kana,omitempty"`
	Abbrev        string         `json:"abbrev,omitempty"`
	Num           string         `json:"num"`
	Type          string         `json:"type"`
	Promulgated   day            `json:"promulgated,omitempty"`
	Revision      law.RevisionID `json:"revision,omitempty"`
	Updated       string         `json:"updated,omitempty"`
	Category      string         `json:"category,omitempty"`
	Repeal        string         `json:"repeal,omitempty"`
	RepealedOn    day            `json:"repealed_on,omitempty"`
	RemainInForce bool           `json:"remain_in_force,omitempty"`
}

func wireOfRegistered(e *mirror.Registered) wireRegistered {
	return wireRegistered{
		ID: e.ID, Title: e.Title, Kana: e.Kana, Abbrev: e.Abbrev, Num: e.Num, Type: string(e.Type), Promulgated: day(e.Promulgated),
		Revision: e.Revision, Updated: e.Updated, Category: e.Category,
		Repeal: e.Status.Repeal, RepealedOn: day(e.Status.RepealedOn), RemainInForce: e.Status.RemainInForce,
	}
}

func (w *wireRegistered) registered() (mirror.Registered, error) {
	if !law.IsID(w.ID) || w.Revision != "" && (!validID(w.Revision) || w.Revision.LawID() != w.ID) {
		return mirror.Registered{}, bad("法令の一覧の %.60q の記録が正しくありません", w.ID)
	}
	return mirror.Registered{
		ID: w.ID, Revision: w.Revision, Updated: w.Updated, Category: w.Category,
		Header: law.Header{Title: w.Title, Kana: w.Kana, Abbrev: w.Abbrev, Num: w.Num, Type: law.Type(w.Type), Promulgated: law.Day(w.Promulgated)},
		Status: mirror.Status{Repeal: w.Repeal, RepealedOn: law.Day(w.RepealedOn), RemainInForce: w.RemainInForce},
	}, nil
}
