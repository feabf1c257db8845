package penalty_test

import (
	"archive/zip"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/penalty"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// TestRoadTrafficActAgreesWithItsOwnNotes compares the links with the （罰則　…） note that 道路交通法 prints under
// each article. The notes are cut out of the XML before it is read. A pair is an article, or a paragraph
// where the note tells them apart, with one penal paragraph or item.
func TestRoadTrafficActAgreesWithItsOwnNotes(t *testing.T) {
	for _, day := range []string{"2021-10-13", "2026-03-31"} {
		t.Run(day, func(t *testing.T) {
			xml := roadTrafficAct(t, day)
			printed, hidden := open(t, xml), open(t, noteElement.ReplaceAllString(xml, ""))
			want, byParagraph := notedPairs(t, printed)
			got := linkedPairs(t, hidden, byParagraph)
			right := 0
			for pair := range want {
				if got[pair] {
					right++
				} else {
					t.Log("missed", pair)
				}
			}
			for pair := range got {
				if !want[pair] {
					t.Log("not in the notes", pair)
				}
			}
			precision, recall := float64(right)/float64(len(got)), float64(right)/float64(len(want))
			t.Logf("%d pairs noted, %d linked, %d both: precision %.1f%%, recall %.1f%%", len(want), len(got), right, 100*precision, 100*recall)
			if len(want) < 300 || precision < 0.98 || recall < 0.98 {
				t.Error("want 98% of each, on at least 300 pairs")
			}
		})
	}
}

var (
	noteElement = regexp.MustCompile(`<SupplNote>[^<]*</SupplNote>`)
	// noteGroup opens the part of a note that is about some paragraphs: 第一項及び第四項については.
	noteGroup  = regexp.MustCompile(`(?:第[一二三四五六七八九十]+項(?:第[一二三四五六七八九十]+号(?:の[一二三四五六七八九十]+)?)?|第[一二三四五六七八九十]+号(?:の[一二三四五六七八九十]+)?|[前後]段|本文|ただし書|から|まで|、|及び|並びに)+については`)
	paragraphs = regexp.MustCompile(`第([一二三四五六七八九十]+)項(から)?`)
)

func roadTrafficAct(t *testing.T, day string) string {
	archive, err := zip.OpenReader(corpus.Archive(t, "full", day))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	var earliest string
	for _, file := range archive.File {
		if strings.Contains(file.Name, "335AC0000000105_") && strings.HasSuffix(file.Name, ".xml") && (earliest == "" || file.Name < earliest) {
			earliest = file.Name
		}
	}
	xml, err := fs.ReadFile(archive, earliest)
	if err != nil {
		t.Fatal(err)
	}
	return string(xml)
}

func open(t *testing.T, xml string) *clause.Law {
	t.Helper()
	file, err := law.Split(xml)
	if err != nil {
		t.Fatal(err)
	}
	return clause.NewLaw(file.Document, &ref.Law{ID: "self", Num: file.Num, Title: file.Title})
}

// pair is a duty and a penal provision, by their labels.
type pair struct{ duty, penalty string }

func pairOf(article law.Num, paragraph int, penal law.Address) pair {
	penal.Paragraph = max(penal.Paragraph, 1)
	return pair{law.Address{Place: law.Place{Num: article}, Paragraph: paragraph}.Label(), penal.Label()}
}

// notedPairs reads the notes, and says which articles have one that tells paragraphs apart.
func notedPairs(t *testing.T, l *clause.Law) (pairs map[pair]bool, byParagraph map[law.Num]bool) {
	pairs, byParagraph = map[pair]bool{}, map[law.Num]bool{}
	for i, p := range l.Doc.Provisions {
		node, err := l.Doc.Node(i)
		if err != nil {
			t.Fatal(err)
		}
		note, ok := strings.CutPrefix(node.Child("SupplNote").Text(), "（罰則　")
		if !ok || !p.IsMainArticle() {
			continue
		}
		duties := []int{0}
		for note != "" {
			if group := noteGroup.FindStringIndex(note); group != nil && group[0] == 0 {
				duties, note = paragraphsIn(note[:group[1]]), note[group[1]:]
				byParagraph[p.Num] = duties[0] > 0
			}
			var penal []law.Address
			penal, note = penalList(note)
			for _, duty := range duties {
				for _, address := range penal {
					pairs[pairOf(p.Num, duty, address)] = true
				}
			}
		}
	}
	return pairs, byParagraph
}

func paragraphsIn(words string) []int {
	var numbers []int
	inRange := false
	for _, match := range paragraphs.FindAllStringSubmatch(words, -1) {
		n, _ := law.ScanNumber(match[1])
		for inRange && numbers[len(numbers)-1] < n-1 {
			numbers = append(numbers, numbers[len(numbers)-1]+1)
		}
		numbers, inRange = append(numbers, n), match[2] != ""
	}
	if numbers == nil {
		return []int{0}
	}
	return numbers
}

// penalList reads 第百十九条第一項第五号及び第六号、同条第二項 up to the next group of a note.
func penalList(note string) (list []law.Address, rest string) {
	var last law.Address
	for {
		chain := law.ScanChain(note, law.Statute)
		if chain.Size == 0 {
			return list, ""
		}
		next := chain.Address
		if next.Num == "" {
			next.Num = last.Num
			if next.Paragraph == 0 {
				next.Paragraph = last.Paragraph
			}
		}
		list, last = append(list, next), next
		note = strings.TrimLeft(note[chain.Size:], "イロハニホヘトチリヌ")
		size, _ := ref.Connector(note)
		if size == 0 {
			return list, strings.TrimLeft(note, "　）")
		}
		note = note[size:]
	}
}

func linkedPairs(t *testing.T, l *clause.Law, byParagraph map[law.Num]bool) map[pair]bool {
	table, err := penalty.Read(l)
	if err != nil {
		t.Fatal(err)
	}
	chapter, _ := l.Division(l.Doc.Find(table.Offences()[0].Place), "章")
	pairs := map[pair]bool{}
	for i, p := range l.Doc.Provisions[:chapter.From.Provision] {
		node, _ := l.Doc.Node(i)
		first, last := 0, 0
		if byParagraph[p.Num] {
			first, last = 1, len(node.All("Paragraph"))
		}
		for paragraph := first; paragraph <= last; paragraph++ {
			penalties, err := table.For(l, clause.Point{Provision: i, Paragraph: paragraph})
			if err != nil {
				t.Fatal(err)
			}
			for _, found := range penalties {
				if len(found.Via) > 0 { // the notes give an order's penalty under the order alone
					continue
				}
				pairs[pairOf(p.Num, paragraph, found.Address)] = true
				for _, corporate := range found.Corporate {
					pairs[pairOf(p.Num, paragraph, corporate.Address)] = true
				}
			}
		}
	}
	return pairs
}
