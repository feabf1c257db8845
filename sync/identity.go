package sync

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// numberParts splits a law.LawNumKey into its era, year, issuer and serial number, if it has one.
var numberParts = regexp.MustCompile(`^(明治|大正|昭和|平成|令和)(\d+)年(.*?)(?:(\d+)号)?$`)

// idEras are the eras by the first digit of a law id.
var idEras = map[byte]string{'1': "明治", '2': "大正", '3': "昭和", '4': "平成", '5': "令和"}

// checkIdentity refuses another law's XML under a revision's name. The XML has no id, only a number.
// Real lists spell a few numbers differently from the XML, and some real ids follow no rule, so it
// is enough that either agrees.
func checkIdentity(id law.RevisionID, listedNum string, file law.Header) error {
	if file.Num == listedNum || law.LawNumKey(file.Num) == law.LawNumKey(listedNum) || sameButForYear(file.Num, listedNum) || sameButForYear(listedNum, file.Num) || numberFits(id.LawID(), file.Num) {
		return nil
	}
	return fmt.Errorf("%w: 中身が別の法令（%.60s、%.60s）です。一覧では %.60s です", law.ErrMalformed, file.Title, file.Num, listedNum)
}

// eraYear is what a law.LawNumKey begins with: 平成29年, with or without a month and day.
var eraYear = regexp.MustCompile(`^(?:明治|大正|昭和|平成|令和)\d+年(?:\d+月\d+日)?`)

// sameButForYear reports whether short is long without its year, as 人事院規則九―一四二 is
// 平成二十九年人事院規則九―一四二. A number such as 法律第五号 starts again each year, and names no law by itself.
func sameButForYear(short, long string) bool {
	key := func(num string) string { return dashes.Replace(law.LawNumKey(num)) }
	return strings.Contains(key(short), "-") && key(short) == eraYear.ReplaceAllString(key(long), "")
}

var dashes = strings.NewReplacer("―", "-", "—", "-", "–", "-", "‐", "-", "−", "-", "─", "-", "ー", "-")

// fullNumber returns the XML's law number or, if that lacks its year, the list's.
func fullNumber(file, listed string) string {
	if file != listed && sameButForYear(file, listed) {
		return listed
	}
	return file
}

func numberFits(lawID, num string) bool {
	parts := numberParts.FindStringSubmatch(law.LawNumKey(num))
	if parts == nil {
		return false
	}
	year, _ := strconv.Atoi(parts[2])
	serial, _ := strconv.Atoi(parts[4])
	return parts[1] == idEras[lawID[0]] && lawID[1:3] == fmt.Sprintf("%02d", year) &&
		(parts[3] == "法律") == (lawID[3:5] == "AC") && (parts[3] == "政令") == (lawID[3:5] == "CO") &&
		(parts[4] == "" || strings.HasSuffix(lawID, fmt.Sprintf("%03d", serial%1000)))
}

// promulgation returns the XML's date, unless the law's number sides with the list against it. Some
// real files carry their latest amendment's date, which would deny that the law existed before.
func promulgation(file law.Header, listed law.Day) law.Day {
	if listed != "" && listed != file.Promulgated {
		year, _, _ := strings.Cut(file.Num, "年")
		if within, err := law.ParseWrittenDay(year + "年十二月三十一日"); err == nil && listed[:4] == within[:4] && !strings.HasPrefix(string(file.Promulgated), string(within[:4])) {
			return listed
		}
	}
	return cmp.Or(file.Promulgated, listed)
}
