package prose_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

var names = prose.Names{ref.NewLaws([]ref.Law{{Title: "星空法"}, {Title: "星の日に関する法律"}, {Title: "星空法第二条の区域を定める政令"}})}

// pieces are what citations are made of. Random bytes would seldom spell one.
var pieces = strings.Split("星空法|星の日に関する法律|星空法第二条の区域を定める政令|月面法|法|同法|同|施行規則|附則|別表|第|1|２|0|十|〇|条|項|号|章|の|、|・|から|（|）|「|」|『|\n| |**|旧|改正前の|"+
	"以下「法」という|平成7年法律第9号|は|と定める|とは|をいう|①|イ|ただし書|前条|本|。|最判|通達|-|ﾞ|](x)|<b>|\"|第1条|甲は|\xff|𠮷|⺠|&nbsp;|<br>|[|にいう|と主張|"+
	"丸|②|二|~|改正|:|　|凡例|#|〘|〙|《|》|((|))|後段|ハ|同項|令|規則|以下同じ|による改正前のもの|○|中|\n\n|- 3 -", "|")

func FuzzScan(f *testing.F) {
	f.Add("「星空法」（平成7年法律第9号。以下「法」という。）第１条の２①、同法施行規則3条（定義）は「星…空」と定める", []byte{0, 10, 11, 16, 24, 26, 27, 25})
	f.Add("第1条（目的）\n星の日に関する法律1・2項、旧法5条、最判平成9年7月11日", []byte{26, 4, 27, 38, 0, 39, 8, 24, 35, 25, 54})
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // seeded on purpose
	for range 60 {
		choices := make([]byte, 2000)
		for i := range choices {
			choices[i] = byte(random.UintN(256)) //nolint:gosec // under 256
		}
		f.Add("", choices)
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		spelled := make([]string, len(choices))
		for i, choice := range choices {
			spelled[i] = pieces[int(choice)%len(pieces)]
		}
		text += strings.Join(spelled, "")
		const last = "星空法第77条"
		text += "。\n\n" + strings.Repeat("」", strings.Count(text, "「")+strings.Count(text, "『")+strings.Count(text, `"`)+strings.Count(text, "“")) + "。ところで、" + last + "を読む。"
		runes, previous := []rune(text), 0
		citations := prose.ScanWithExcerpts(text, names, func(_ prose.Claim, words string) bool { return len(words)%2 == 0 }).Citations
		for _, c := range citations {
			if c.Offset < previous || c.Raw == "" || !strings.HasPrefix(string(runes[c.Offset:]), c.Raw) {
				t.Fatalf("%q is not at %d of %q", c.Raw, c.Offset, text)
			}
			previous = c.Offset
		}
		if n := len(citations); n == 0 || citations[n-1].Raw != last {
			t.Fatalf("%q hides the citation at its end", text)
		}
	})
}

func TestWordingMissing(t *testing.T) {
	wording := prose.NewWording("灯台守（見習を含む。）は、故意又は過失によつて十五日以上灯を消したときは、其ノ責ニ任ス。但し、國が命じたときは、この限りでない。過料は三千万円とし、年三パーセントの利息を付す。")
	for quote, missing := range map[string]string{
		"灯台守は，故意または過失によって15日以上": "",
		"灯台守（見習を含む。）は…その責に任ず":   "",
		"ただし国が命じたときは（中略）限りでない。": "",
		"3,000万円とし、年3％の利息":      "",
		"3,500万円とし":             "3,500万円とし",
		"故意又":                   "",
		"5日以上":                  "5日以上",
		"灯を消した……故意":             "故意",
		"故意又は重過失":               "故意又は重過失",
	} {
		if got := wording.Missing(quote); got != missing {
			t.Errorf("%s: missing %q, want %q", quote, got, missing)
		}
	}
}
