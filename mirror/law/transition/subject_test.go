package transition_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

func TestSubject(t *testing.T) {
	for caption, want := range map[string]string{
		"（時効に関する経過措置）": "時効", "（灯火の表示等に係る経過措置）": "灯火の表示", "（罰則の適用に関する経過措置）": "罰則",
		"（経過措置）": "", "（港法の一部改正に伴う経過措置）": "", "（その他の経過措置の政令への委任）": "", "（施行期日）": "",
	} {
		if got := transition.Subject(caption); got != want {
			t.Errorf("%s is about %q, want %q", caption, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	divisions := []string{"第一編　総則", "第二章　時効"}
	for subject, want := range map[string]bool{
		"時効": true, "係留料の納付": true, "係留料": true, "灯火及び時効": true, "納付": false, "灯火": false, "": false,
	} {
		if got := transition.Names(subject, "（係留料の納付等）", divisions); got != want {
			t.Errorf("%q: %v, want %v", subject, got, want)
		}
	}
}
