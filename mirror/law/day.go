package law

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// JST is Japan's time zone. It is fixed, so no time zone database is needed.
var JST = time.FixedZone("JST", 9*60*60)

// Day is a calendar day in Japan, as YYYY-MM-DD, so days compare with < and >. "" is no day.
type Day string

// DayOf returns the day in Japan at the instant t.
func DayOf(t time.Time) Day { return Day(t.In(JST).Format(time.DateOnly)) }

// ParseDay reads YYYY-MM-DD or YYYYMMDD, and refuses a day that is not in the calendar.
func ParseDay(s string) (Day, error) {
	layout := time.DateOnly
	if len(s) == len("20060102") {
		layout = "20060102"
	}
	t, err := time.ParseInLocation(layout, s, JST)
	if err != nil {
		return "", fmt.Errorf("暦にある日付（YYYY-MM-DD）ではありません: %s", s)
	}
	return DayOf(t), nil
}

// Time returns the midnight in Japan that begins the day.
func (d Day) Time() time.Time {
	t, _ := time.ParseInLocation(time.DateOnly, string(d), JST)
	return t
}

// Add returns the day that many days later.
func (d Day) Add(days int) Day { return DayOf(d.Time().AddDate(0, 0, days)) }

// Sub returns the number of days from earlier to d.
func (d Day) Sub(earlier Day) int { return int((d.Time().Unix() - earlier.Time().Unix()) / 86400) }

// Compact returns YYYYMMDD.
func (d Day) Compact() string { return strings.ReplaceAll(string(d), "-", "") }

type era struct {
	name, attr string // 令和, and its name in the XML's Era attribute
	firstYear  int
	start      Day
}

var eras = []era{
	{"令和", "Reiwa", 2019, "2019-05-01"},
	{"平成", "Heisei", 1989, "1989-01-08"},
	{"昭和", "Showa", 1926, "1926-12-25"},
	{"大正", "Taisho", 1912, "1912-07-30"},
	{"明治", "Meiji", 1868, "1868-01-01"},
}

// Era writes the day as statutes do: 令和元年五月一日.
func (d Day) Era() string {
	t := d.Time()
	for _, e := range eras {
		if d < e.start {
			continue
		}
		year := "元"
		if t.Year() > e.firstYear {
			year = Kanji(t.Year() - e.firstYear + 1)
		}
		return e.name + year + "年" + Kanji(int(t.Month())) + "月" + Kanji(t.Day()) + "日"
	}
	return string(d)
}

// ParseWrittenDay reads an era date in any numerals (平成元年六月二八日, 令和8年4月1日), or the
// year/month/day that a spreadsheet turns one into.
func ParseWrittenDay(s string) (Day, error) {
	text := Arabic(strings.Replace(Narrow(s), "元年", "1年", 1))
	firstYear := 1
	for _, e := range eras {
		for _, prefix := range []string{e.name, e.attr[:1]} {
			if rest, ok := strings.CutPrefix(text, prefix); ok {
				text, firstYear = rest, e.firstYear
			}
		}
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("年月日/-. ", r) })
	if len(parts) == 3 {
		if day := calendarDay(firstYear, parts[0], parts[1], parts[2]); day != "" {
			return day, nil
		}
	}
	return "", fmt.Errorf("日付を読めません: %s", s)
}

// calendarDay returns "" unless the parts make a day of the Meiji era or later.
func calendarDay(firstYear int, year, month, day string) Day {
	y, _ := strconv.Atoi(year)
	m, _ := strconv.Atoi(month)
	d, _ := strconv.Atoi(day)
	parsed, err := ParseDay(fmt.Sprintf("%04d-%02d-%02d", firstYear+y-1, m, d))
	if err != nil || y < 1 || parsed < eras[len(eras)-1].start {
		return ""
	}
	return parsed
}

// promulgated returns the 公布日 in the attributes of a Law element, or "".
func promulgated(root *Node) Day {
	for _, e := range eras {
		if e.attr == root.Attr("Era") {
			return calendarDay(e.firstYear, root.Attr("Year"), root.Attr("PromulgateMonth"), root.Attr("PromulgateDay"))
		}
	}
	return ""
}
