package egovtest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Revision is one text of a law. LawID, Title, Enforced and Text (or XML) are enough: the rest is
// derived from them.
type Revision struct {
	LawID        string
	Num          string // 法令番号
	Type         string // a law.Type, which may be compound
	Title, Kana  string
	Abbrev       string // joined by commas
	FormerTitles []string
	Category     string
	Promulgated  law.Day // of the law itself; Enforced by default

	Enforced law.Day
	Comment  string // 施行日備考, which makes Enforced provisional
	Amendment

	Text        string            // the law as it is printed: see LawXML
	XML         []byte            // used in place of Text
	ReadXML     func() []byte     // used in place of Text, for more XML than memory holds
	Attachments map[string][]byte // by src

	// Published is the day whose zip first has the revision. By default it is the day on which
	// the amendment, or else the law, was promulgated.
	Published law.Day
	Silent    bool // no daily zip has it on that day
	Unzipped  bool // no zip at all has it, only the API
	Early     bool // loses its 未施行 flag in the zip of the day before Enforced
	Overdue   bool // stays flagged and out of force when Enforced passes, as a guessed date does

	// RepealStatus (Repeal, Expire or LossOfEffectiveness) makes this the revision that ends the
	// law. Only the API shows it. See World.Repeal.
	RepealStatus  string
	RemainInForce bool

	withdrawn law.Day
}

// Amendment is the amending law of a revision. It is empty for a law's first text.
type Amendment struct {
	AmendID, AmendTitle, AmendNum string
	AmendPromulgated              law.Day // Enforced by default
}

// ID returns the revision id.
func (r Revision) ID() string {
	return r.LawID + "_" + r.Enforced.Compact() + "_" + cmp.Or(r.AmendID, strings.Repeat("0", 15))
}

// Amend returns the next revision of the same law, with the same text until the caller changes it.
func (r Revision) Amend(by Amendment, enforced law.Day) Revision {
	r.Promulgated = cmp.Or(r.Promulgated, r.Enforced)
	r.Amendment, r.Enforced = by, enforced
	r.Comment, r.Published, r.Early, r.Overdue, r.withdrawn = "", "", false, false, ""
	r.Silent, r.Unzipped = false, false
	return r
}

// Bytes returns the XML that e-Gov serves for the revision.
func (r Revision) Bytes() []byte {
	if r.XML != nil {
		return r.XML
	}
	if r.ReadXML != nil {
		return r.ReadXML()
	}
	r = r.complete()
	era, year, number := idParts(r.LawID)
	day := r.Promulgated.Time()
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<Law Era="%s" Lang="ja" LawType="%s" Num="%03d" Year="%02d" PromulgateMonth="%02d" PromulgateDay="%02d">
<LawNum>%s</LawNum>
<LawBody>
<LawTitle Kana="%s" Abbrev="%s" AbbrevKana="">%s</LawTitle>
%s</LawBody>
</Law>
`, era.attr, r.firstType(), number, year, day.Month(), day.Day(), escape(r.Num), escape(r.Kana), escape(r.Abbrev), escape(r.Title), typeset(r.Text))
}

// firstType is all that the XML and the zips say of a compound type.
func (r Revision) firstType() string {
	first, _, _ := strings.Cut(r.Type, ",")
	return first
}

func (r Revision) complete() Revision {
	r.Type = cmp.Or(r.Type, typeOf(r.LawID))
	r.Num = cmp.Or(r.Num, lawNum(r.LawID))
	r.Promulgated = cmp.Or(r.Promulgated, r.Enforced)
	if r.AmendID != "" {
		r.AmendNum = cmp.Or(r.AmendNum, lawNum(r.AmendID))
		r.AmendTitle = cmp.Or(r.AmendTitle, r.Title+"の一部を改正する"+typeNames[typeOf(r.AmendID)])
		r.AmendPromulgated = cmp.Or(r.AmendPromulgated, r.Enforced)
	}
	r.Published = cmp.Or(r.Published, r.AmendPromulgated, r.Promulgated)
	return r
}

func (r Revision) listedOn(day law.Day) bool {
	return r.Published <= day && (r.withdrawn == "" || day < r.withdrawn)
}

// flaggedOn reports whether a zip of that day marks the revision 未施行.
func (r Revision) flaggedOn(day law.Day) bool {
	if r.Early {
		day = day.Add(1)
	}
	return r.Overdue || day < r.Enforced
}

func (r Revision) inForceBy(day law.Day) bool { return !r.Overdue && r.Enforced <= day }

var typeNames = map[string]string{
	"Constitution": "憲法", "Act": "法律", "CabinetOrder": "政令", "ImperialOrder": "勅令", "MinisterialOrdinance": "府省令", "Rule": "規則",
}

func typeOf(lawID string) string {
	for _, t := range [][2]string{{"CON", "Constitution"}, {"CO", "CabinetOrder"}, {"IO", "ImperialOrder"}, {"M", "MinisterialOrdinance"}, {"R", "Rule"}} {
		if strings.HasPrefix(lawID[3:], t[0]) {
			return t[1]
		}
	}
	return "Act"
}

type era struct{ name, attr string }

var eras = map[byte]era{'1': {"明治", "Meiji"}, '2': {"大正", "Taisho"}, '3': {"昭和", "Showa"}, '4': {"平成", "Heisei"}, '5': {"令和", "Reiwa"}}

func idParts(lawID string) (e era, year, number int) {
	year, _ = strconv.Atoi(lawID[1:3])
	number, _ = strconv.Atoi(lawID[len(lawID)-3:])
	return eras[lawID[0]], year, number
}

func lawNum(lawID string) string {
	e, year, number := idParts(lawID)
	yearName := law.Kanji(year)
	if year == 1 {
		yearName = "元"
	}
	issuer := strings.Replace(typeNames[typeOf(lawID)], "府省令", "総務省令", 1)
	return e.name + yearName + "年" + issuer + "第" + law.Kanji(number) + "号"
}
