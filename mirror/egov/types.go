package egov

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// LawInfo is what stays the same across the revisions of a law.
type LawInfo struct {
	Type        law.Type `json:"law_type"`
	ID          string   `json:"law_id"`
	Num         string   `json:"law_num"`
	Promulgated law.Day  `json:"promulgation_date"`
}

// RevisionInfo describes one revision. e-Gov writes "none" as null or as "", and both are "" here.
type RevisionInfo struct {
	ID       string   `json:"law_revision_id"`
	Type     law.Type `json:"law_type"`
	Title    string   `json:"law_title"`
	Kana     string   `json:"law_title_kana"`
	Abbrev   string   `json:"abbrev"` // joined by commas
	Category string   `json:"category"`
	Updated  string   `json:"updated"` // differs between endpoints for the same revision

	Enforced  law.Day `json:"amendment_enforcement_date"`
	Comment   string  `json:"amendment_enforcement_comment"`        // 施行日備考
	Scheduled law.Day `json:"amendment_scheduled_enforcement_date"` // set while Enforced is provisional

	AmendmentPromulgated law.Day `json:"amendment_promulgate_date"`
	AmendmentLawID       string  `json:"amendment_law_id"`
	AmendmentLawTitle    string  `json:"amendment_law_title"`
	AmendmentLawKana     string  `json:"amendment_law_title_kana"`
	AmendmentLawNum      string  `json:"amendment_law_num"`
	AmendmentType        string  `json:"amendment_type"` // "1" new, "3" amended, "8" repealed

	RepealStatus  string  `json:"repeal_status"` // None, Repeal, Expire, Suspend or LossOfEffectiveness
	RepealDate    law.Day `json:"repeal_date"`
	RemainInForce bool    `json:"remain_in_force"`
	Mission       string  `json:"mission"`
	// Status is CurrentEnforced, UnEnforced, PreviousEnforced or Repeal. Never select on it: a
	// revision in force often says PreviousEnforced when another is pending.
	Status string `json:"current_revision_status"`
}

// Ended reports whether the law is repealed, lapsed or spent as of this revision.
func (r RevisionInfo) Ended() bool {
	return r.RepealStatus == "Repeal" || r.RepealStatus == "Expire" || r.RepealStatus == "LossOfEffectiveness"
}

// Law is a law with one of its revisions. In a listing, Revision can be empty.
type Law struct {
	Info     LawInfo      `json:"law_info"`
	Revision RevisionInfo `json:"revision_info"`
}

// Query selects laws. Empty fields select everything, repealed laws included.
type Query struct {
	Title string // part of a title, former title or abbreviation; an exact match need not come first
	Num   string // part of a law number
	ID    string // part of a law id
	Type  string // Act, CabinetOrder and so on, joined by commas
	AsOf  law.Day
	Limit int // 0 reads every page
}

// LawList is the answer to a Query, in law id order.
type LawList struct {
	Total int   `json:"total_count"` // of all matches, which is more than len(Laws) under a Limit
	Laws  []Law `json:"laws"`
}

// History is every revision of a law, newest first. Within a day, the order is e-Gov's own.
type History struct {
	Info      LawInfo        `json:"law_info"`
	Revisions []RevisionInfo `json:"revisions"`
}

// AttachedFile is an entry in a revision's list of figures and forms.
type AttachedFile struct {
	RevisionID string `json:"law_revision_id"`
	Src        string `json:"src"`
	Updated    string `json:"updated"`
}

// LawData is the text of one revision.
type LawData struct {
	Law
	Attachments []AttachedFile `json:"attached_files"`
	XML         []byte         `json:"xml,omitempty"`
}

// File is a downloaded attachment or law file.
type File struct {
	Body        []byte
	ContentType string // as e-Gov sent it; a PDF comes as application/octet-stream
	Name        string // from Content-Disposition, or "". It is not safe to use as a path
}
