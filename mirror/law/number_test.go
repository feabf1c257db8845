package law_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestParseNum(t *testing.T) {
	for written, want := range map[string]law.Num{
		"709": "709", "30の2": "30_2", "第３０条の２": "30_2", "三十の二": "30_2", "第千五十条": "1050", "第30の2条": "30_2",
		" 第 709 条 ": "709", "第三条ノ二": "3_2", "27_22_2": "27_22_2", "五百三十四:五百三十五": "534:535", "第170条から第174条まで": "170:174",
		"第三〇条": "", "三0": "", "30-2": "", "30の": "", "八八": "", "0": "", "": "", "1.5": "", "534:": "", "第一項": "", "1条2": "", "十百": "", "7 09": "",
		"99999999999999999999": "",
	} {
		if got, err := law.ParseNumOrRange(written, "条"); got != want || (err == nil) != (want != "") {
			t.Errorf("%q = %q, %v, want %q", written, got, err, want)
		}
	}
}

func TestNumLabels(t *testing.T) {
	for num, want := range map[law.Num][2]string{
		"57_2": {"第57条の2", "第五十七条の二"}, "4:5": {"第4条及び第5条", "第四条及び第五条"},
		"170:174": {"第170条から第174条まで", "第百七十条から第百七十四条まで"}, "3_2:3_3": {"第3条の2及び第3条の3", "第三条の二及び第三条の三"},
	} {
		if got := [2]string{num.Label("条"), num.KanjiLabel("条")}; got != want {
			t.Errorf("%s = %v, want %v", num, got, want)
		}
	}
}

func TestTheRestOfARange(t *testing.T) {
	for n, want := range map[law.Num][]law.Num{
		"2": nil, "4:2": nil, "2:4": {"3", "4"}, "3_2:5": {"4", "5"}, "3:3_3": {"3_2", "3_3"}, "3_2:3_4": {"3_3", "3_4"},
	} {
		if got := n.Rest(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", n, got, want)
		}
	}
}

func TestARangeCoversOnlyWhatItNames(t *testing.T) {
	for pair, want := range map[[2]law.Num]bool{
		{"29:31", "29"}: true, {"29:31", "30"}: true, {"29:31", "31"}: true, {"9:11", "10"}: true, {"3_2:3_5", "3_4"}: true,
		{"29:31", "30_2"}: false, {"29:31", "32"}: false, {"29:31", "3"}: false, {"29:31", "300"}: false, {"3_2:3_5", "3"}: false, {"30", "30"}: false,
	} {
		if pair[0].Covers(pair[1]) != want {
			t.Errorf("%s covers %s: want %v", pair[0], pair[1], want)
		}
	}
}

func TestKanjiReadsBack(t *testing.T) {
	for n := 1; n < 10000; n++ {
		if got, size := law.ScanNumber(law.Kanji(n)); got != n || size != len(law.Kanji(n)) {
			t.Fatalf("%d is written %s, which reads as %d", n, law.Kanji(n), got)
		}
	}
}

func TestDays(t *testing.T) {
	for written, want := range map[string]law.Day{
		"平成十年十月十六日": "1998-10-16", "平成元年六月二八日": "1989-06-28", "令和元年五月一日": "2019-05-01", "明治五年十一月九日": "1872-11-09",
		"令和８年４月１日": "2026-04-01", "R8.4.1": "2026-04-01", "2026/4/1": "2026-04-01", "令和八年二月三十日": "", "4/1/26": "", "": "",
	} {
		if got, err := law.ParseWrittenDay(written); got != want || (err == nil) != (want != "") {
			t.Errorf("%q = %q, %v, want %q", written, got, err, want)
		}
	}
	for day := law.Day("1900-01-01"); day < "2040-01-01"; day = day.Add(53) {
		if back, err := law.ParseWrittenDay(day.Era()); back != day || day.Add(53).Sub(day) != 53 {
			t.Fatalf("%s is written %s, which reads as %s, %v", day, day.Era(), back, err)
		}
	}
}

func TestSpellingsThatMeet(t *testing.T) {
	for _, c := range []struct {
		key  func(string) string
		a, b string
		same bool
	}{
		{law.Fold, "ＤＮＡ－４５～　", "dna-45~ ", true},
		{law.Fold, "によつて", "によって", true},
		{law.Fold, "鐵道營業\uFA19", "鉄道営業神", true},
		{law.Fold, "（ー", "(-", false},
		{law.NameKey, "灯台守ノ責任ニ関スル法律　抄", " 燈臺守の責任に關する法律", true},
		{law.NameKey, "カ\u3099ス事業\u200b法", "ｶﾞｽ事業法", true},
		{law.NameKey, "保険法", "健康保険法", false},
		{law.LawNumKey, "平成元年六月二八日法律第三九号", "平成1年法律39号", true},
		{law.LawNumKey, "平成十一年法律第一〇〇号", "平成十一年法律第百号", true},
		{law.LawNumKey, "平成十二年八月二十一日内閣総理大臣決定", "平成十二年八月二十二日内閣総理大臣決定", false},
	} {
		if same := c.key(c.a) == c.key(c.b); same != c.same {
			t.Errorf("%q is %q and %q is %q", c.a, c.key(c.a), c.b, c.key(c.b))
		}
	}
	for typed, want := range map[string]string{"平成1年法律39号": "平成元年法律第三十九号", "平成11年7月16日法律第89号": "平成十一年法律第八十九号"} {
		if got := law.OfficialLawNum(typed); got != want {
			t.Errorf("%s = %s, want %s", typed, got, want)
		}
	}
}

func FuzzTypedInput(f *testing.F) {
	for _, seed := range []string{"第三十条の二", "534:535", "附則(3) 別表(2)", "平成元年六月二八日法律第三九号", "129AC0000000089_20260401_506AC0000000033", "0000-01-01", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if place, err := law.ParseAddress(s); err == nil && place.Title == "" {
			if back, err := law.ParseAddress(place.Label()); err != nil || back.Label() != place.Label() {
				t.Fatalf("%q is %s, which reads back as %v, %v", s, place.Label(), back, err)
			}
		}
		for _, parse := range []func(string) (law.Day, error){law.ParseDay, law.ParseWrittenDay} {
			if day, err := parse(s); err == nil && law.DayOf(day.Time()) != day {
				t.Fatalf("%q is %q, which is no day", s, day)
			}
		}
		if id, ok := law.ParseRevisionID(s); ok && !law.IsID(id.LawID()) {
			t.Fatalf("%q has no law id", s)
		}
		if folded := law.Fold(s); law.Fold(folded) != folded || utf8.RuneCountInString(folded) != utf8.RuneCountInString(s) {
			t.Fatalf("%q folds to %q", s, folded)
		}
		_, _, _ = law.NameKey(s), law.OfficialLawNum(s), law.InnerTitle(s)
	})
}
