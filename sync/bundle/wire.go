package bundle

import (
	"encoding/binary"
	"encoding/hex"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// These types are the format. They repeat the mirror's on purpose: those may change, and these may
// only gain fields that an older reader can do without.

type manifest struct {
	Since        day      `json:"since,omitempty"`
	DataDate     day      `json:"data_date"`
	Fulls        []day    `json:"full_archives"`
	Days         [][2]day `json:"days"`
	Quiet        []day    `json:"quiet_days,omitempty"`
	StatusesOn   day      `json:"statuses_on,omitempty"`
	RegisterOn   day      `json:"register_on,omitempty"`
	HistoriesOn  day      `json:"histories_on,omitempty"`
	LastFullDLAt string   `json:"last_full_dl_at"`
	TotalLaws    int      `json:"total_laws"`
}

type wireLaw struct {
	ID            string           `json:"id"`
	Revisions     []wireRevision   `json:"revisions"`
	HistoryOn     day              `json:"history_on,omitempty"`
	History       []law.RevisionID `json:"history,omitempty"`
	StatusOn      day              `json:"status_on,omitempty"`
	Repeal        string           `json:"repeal,omitempty"`
	RepealedOn    day              `json:"repealed_on,omitempty"`
	RemainInForce bool             `json:"remain_in_force,omitempty"`
}

type wireRevision struct {
	ID               law.RevisionID `json:"id"`
	Title            string         `json:"title"`
	Kana             string         `json:"kana,omitempty"`
	Abbrev           string         `json:"abbrev,omitempty"`
	Num              string         `json:"num"`
	Type             string         `json:"type"`
	Promulgated      day            `json:"promulgated,omitempty"`
	FormerTitles     []string       `json:"former_titles,omitempty"`
	AmendTitle       string         `json:"amend_title,omitempty"`
	AmendNum         string         `json:"amend_num,omitempty"`
	AmendPromulgated day            `json:"amend_promulgated,omitempty"`
	Flagged          bool           `json:"flagged,omitempty"`
	Note             string         `json:"note,omitempty"`
	FirstListed      day            `json:"first_listed"`
	LastListed       day            `json:"last_listed"`
	APIOnly          bool           `json:"api_only,omitempty"`
	Updated          string         `json:"updated,omitempty"`
	TextOn           day            `json:"text_on,omitempty"`
	Arrived          day            `json:"arrived,omitempty"`
	Enclosed         bool           `json:"enclosed,omitempty"`
	Unreadable       string         `json:"unreadable,omitempty"`
	UnreadableOn     day            `json:"unreadable_on,omitempty"`
	Hash             hash           `json:"xxh3_128,omitzero"`
}

// day is a law.Day that is checked as it is read.
type day law.Day

func (d *day) UnmarshalText(text []byte) (err error) {
	*d = day(text)
	if len(text) > 0 {
		_, err = time.Parse(time.DateOnly, string(text))
	}
	return err
}

type hash law.Hash

func (h hash) MarshalText() ([]byte, error) {
	bytes := law.Hash(h).Bytes()
	return hex.AppendEncode(nil, bytes[:]), nil
}

func (h *hash) UnmarshalText(text []byte) error {
	bytes, err := hex.DecodeString(string(text))
	if err != nil || len(bytes) != 16 {
		return bad("ハッシュの形が違います")
	}
	*h = hash{Hi: binary.BigEndian.Uint64(bytes), Lo: binary.BigEndian.Uint64(bytes[8:])}
	return nil
}

func convert[To, From ~string](from []From) (to []To) {
	for _, v := range from {
		to = append(to, To(v))
	}
	return to
}

func manifestOf(rec *mirror.Record, since law.Day) manifest {
	m := manifest{
		Since: day(since), DataDate: day(rec.DataDate()), Fulls: convert[day](rec.Fulls), Quiet: convert[day](rec.Quiet),
		StatusesOn: day(rec.StatusesOn), LastFullDLAt: rec.LastFullDLAt, TotalLaws: rec.TotalLaws,
		RegisterOn: day(rec.RegisterOn), HistoriesOn: day(rec.HistoriesOn),
	}
	for _, p := range rec.Days {
		m.Days = append(m.Days, [2]day{day(p.From), day(p.To)})
	}
	return m
}

func (m *manifest) record() (mirror.Record, error) {
	rec := mirror.Record{Quiet: convert[law.Day](m.Quiet), StatusesOn: law.Day(m.StatusesOn), LastFullDLAt: m.LastFullDLAt, TotalLaws: m.TotalLaws}
	rec.RegisterOn, rec.HistoriesOn = law.Day(m.RegisterOn), law.Day(m.HistoriesOn)
	if max(len(m.Fulls), len(m.Days), len(m.Quiet)) > maxDates {
		return rec, bad("同期の記録の日付が上限の %d 個を超えています", maxDates)
	}
	valid := m.DataDate != "" && (m.Since != "" || len(m.Fulls) > 0)
	for i, full := range m.Fulls {
		valid = valid && full > m.Since && (i == 0 || full > m.Fulls[i-1])
		rec.Fulls = append(rec.Fulls, law.Day(full))
	}
	for i, p := range m.Days {
		valid = valid && p[0] > m.Since && p[0] <= p[1] && (i == 0 || p[0] > m.Days[i-1][1])
		rec.Days = append(rec.Days, mirror.Period{From: law.Day(p[0]), To: law.Day(p[1])})
	}
	for _, quiet := range rec.Quiet {
		valid = valid && rec.Holds(quiet)
	}
	rec.LastSyncDate = law.Day(m.DataDate)
	if !valid {
		return rec, bad("同期の記録が正しくありません")
	}
	return rec, nil
}

func wireOf(l *Law) wireLaw {
	w := wireLaw{
		ID: l.ID, HistoryOn: day(l.History.On), History: l.History.Order,
		StatusOn: day(l.Status.On), Repeal: l.Status.Repeal, RepealedOn: day(l.Status.RepealedOn), RemainInForce: l.Status.RemainInForce,
	}
	for i := range l.Revisions {
		r := &l.Revisions[i]
		arrived, enclosed := l.Enclosed[r.ID]
		w.Revisions = append(w.Revisions, wireRevision{
			ID: r.ID, Title: r.Title, Kana: r.Kana, Abbrev: r.Abbrev, Num: r.Num, Type: string(r.Type), Promulgated: day(r.Promulgated),
			FormerTitles: r.FormerTitles, AmendTitle: r.Amendment.Title, AmendNum: r.Amendment.Num, AmendPromulgated: day(r.Amendment.Promulgated),
			Flagged: r.Flagged, Note: r.Note, FirstListed: day(r.FirstListed), LastListed: day(r.LastListed),
			TextOn: day(r.TextOn), Arrived: day(arrived), Enclosed: enclosed, Hash: hash(r.Hash),
			Unreadable: r.Unreadable, UnreadableOn: day(r.UnreadableOn), APIOnly: r.APIOnly, Updated: r.Updated,
		})
	}
	return w
}

func (w *wireLaw) law() (*Law, error) {
	l := &Law{Enclosed: map[law.RevisionID]law.Day{}, Law: &mirror.Law{
		ID: w.ID, History: mirror.History{On: law.Day(w.HistoryOn), Order: w.History},
		Status: mirror.Status{On: law.Day(w.StatusOn), Repeal: w.Repeal, RepealedOn: law.Day(w.RepealedOn), RemainInForce: w.RemainInForce},
	}}
	for _, id := range w.History {
		if !validID(id) {
			return nil, bad("改正履歴の法令履歴 ID %.60q が正しくありません", id)
		}
	}
	seen := map[law.RevisionID]bool{}
	for i := range w.Revisions {
		r := &w.Revisions[i]
		// A revision with neither text nor a reason would be passed over in silence for an older one.
		if !validID(r.ID) || r.ID.LawID() != w.ID || seen[r.ID] || r.Hash == (hash{}) && (r.Enclosed || r.Unreadable == "") {
			return nil, bad("版 %.60q の記録が正しくありません", r.ID)
		}
		seen[r.ID] = true
		if r.Enclosed {
			l.Enclosed[r.ID] = law.Day(r.Arrived)
		}
		l.Revisions = append(l.Revisions, mirror.Revision{
			ID: r.ID, FirstListed: law.Day(r.FirstListed), LastListed: law.Day(r.LastListed), APIOnly: r.APIOnly,
			Listing: mirror.Listing{
				Flagged: r.Flagged, Note: r.Note, FormerTitles: r.FormerTitles,
				Amendment: mirror.Amendment{Title: r.AmendTitle, Num: r.AmendNum, Promulgated: law.Day(r.AmendPromulgated)},
			},
			Header: law.Header{Title: r.Title, Kana: r.Kana, Abbrev: r.Abbrev, Num: r.Num, Type: law.Type(r.Type), Promulgated: law.Day(r.Promulgated)},
			Text:   mirror.Text{Hash: law.Hash(r.Hash), TextOn: law.Day(r.TextOn), Updated: r.Updated, Unreadable: r.Unreadable, UnreadableOn: law.Day(r.UnreadableOn)},
		})
	}
	if len(l.Revisions) == 0 {
		return nil, bad("法令 %.60q に版がありません", w.ID)
	}
	return l, nil
}

func validID(id law.RevisionID) bool {
	parsed, ok := law.ParseRevisionID(string(id))
	return ok && parsed == id
}
