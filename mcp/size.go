package mcp

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// MaxAnswerChars is the longest answer, in characters of its JSON, that a tool gives unless its caller
// asks for more. Clients cut a result at about 25,000 tokens, and Japanese takes one for each character.
const MaxAnswerChars = 20_000

// MaxChars is the optional max_chars parameter, by which a caller raises the limit of Paged.
func MaxChars() Param {
	return Integer("max_chars", "応答の文字数の上限。省くと 20000").Between(MaxAnswerChars, 1_000_000)
}

// Limit returns how many characters the call's answer may have.
func (c Call) Limit() int {
	value, _ := c.Args.Get("max_chars")
	number, _ := value.(json.Number)
	asked, _ := number.Float64() // 0 when it was not given
	return max(int(asked), MaxAnswerChars)
}

// Page is a run of a list's entries: those from From up to, but not including, To.
type Page struct {
	From, To int
	// NextCursor leads to the entry at To. It is "" on the last page.
	NextCursor string
}

// Paged returns the answer for as many of a list's entries as fit, from the one that the call's cursor
// names. mark stands for the list's content, such as a revision id and the arguments that chose the
// entries, so that a cursor from another list is refused.
//
// answer is called several times with different pages, so it should keep what is costly to make. A page
// has at least one entry: split a long text into several entries with Pieces.
func Paged[R any](call Call, mark string, total int, answer func(Page) (R, error)) (R, error) {
	from, err := call.position(mark, total)
	if err != nil {
		var none R
		return none, err
	}
	return FitIn(call.Limit(), total-from, func(count int) (R, error) {
		page := Page{From: from, To: from + count}
		if page.To < total {
			page.NextCursor = FormatCursor([]byte(mark), page.To)
		}
		return answer(page)
	})
}

func (c Call) position(mark string, total int) (int, error) {
	value, _ := c.Args.Get("cursor")
	cursor, _ := value.(string)
	position, err := ParseCursor(cursor, []byte(mark), total, 1)
	if err != nil {
		return 0, err
	}
	return position[0], nil
}

// firstTry is how many entries Fit begins with, so that a long list is never made whole.
const firstTry = 64

// Fit returns the answer for a count of entries, up to most, that fills MaxAnswerChars or nearly does.
// It is Paged for a tool with its own way of going on. If one entry is too long, it returns that one.
func Fit[R any](most int, answer func(count int) (R, error)) (R, error) {
	return FitIn(MaxAnswerChars, most, answer)
}

// FitIn is Fit for any limit.
func FitIn[R any](limit, most int, answer func(count int) (R, error)) (R, error) {
	var best R
	fits, overflows := 0, most+1 // the largest count known to fit, and the smallest known not to
	for count := min(most, firstTry); ; {
		response, err := answer(count)
		if err != nil {
			return response, err
		}
		chars := Chars(response)
		switch {
		case chars <= limit:
			best, fits = response, count
		case count <= 1:
			return response, nil
		default:
			overflows = count
		}
		// The last page has no cursor, so a rest of one entry is always tried.
		nearlyFull := chars <= limit && chars > limit*19/20 && fits < most-1
		if fits > 0 && (nearlyFull || overflows == fits+1) || most == 0 {
			return best, nil
		}
		count = nextTry(count*limit/chars, fits, overflows, most)
	}
}

// nextTry keeps an estimate away from the counts already tried, so that uneven entries take few tries.
func nextTry(estimate, fits, overflows, most int) int {
	if overflows > most {
		return min(max(estimate, fits+fits/8+1), most)
	}
	margin := (overflows-fits)/8 + 1
	return max(min(estimate, overflows-margin), fits+margin)
}

// Chars returns the length of a response as the client gets it.
func Chars(response any) int {
	data, _ := Marshal(response) // the server reports a response that cannot be written
	return max(utf8.RuneCount(data), 1)
}

// Pieces cuts a text into parts of at most limit characters, after a line or else a sentence where it
// can. Joined, they are the text.
func Pieces(text string, limit int) []string {
	var pieces []string
	for {
		head := prefix(text, limit)
		if head == text {
			return append(pieces, text)
		}
		for _, end := range []string{"\n", "<br>", "。", "、"} {
			if i := strings.LastIndex(head, end); i > len(head)/4 {
				head = head[:i+len(end)]
				break
			}
		}
		pieces = append(pieces, head)
		text = text[len(head):]
	}
}

// prefix returns the first characters of a text, up to limit.
func prefix(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i]
		}
		limit--
	}
	return text
}

// fitted returns the error within MaxAnswerChars. Only one that repeats a caller's long input is
// changed: it loses its suggested calls, the ends of its sentences, and its later issues.
func (e *Error) fitted() *Error {
	if Chars(e) <= MaxAnswerChars {
		return e
	}
	const sentence = MaxAnswerChars / 20
	short := *e
	short.Message = law.Clip(e.Message, sentence)
	short.Hint = law.Clip(e.Hint, sentence)
	short.Detail.Cause = law.Clip(e.Detail.Cause, sentence)
	short.Detail.URL = law.Clip(e.Detail.URL, sentence)
	if Chars(&short) > MaxAnswerChars {
		short.NextActions = nil
	}
	fitted, _ := Fit(len(e.Detail.Issues), func(count int) (Error, error) {
		short.Detail.Issues = e.Detail.Issues[:count]
		return short, nil
	})
	return &fitted
}
