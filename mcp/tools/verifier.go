package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// status is the verdict on a citation.
type status string

const (
	statusFound           status = "found"
	statusNotFound        status = "not_found"
	statusAmbiguous       status = "ambiguous"
	statusDeleted         status = "deleted"
	statusCaptionMismatch status = "caption_mismatch"
	statusQuoteMismatch   status = "quote_mismatch"
	statusNotChecked      status = "not_checked"
)

// finding is a verdict with its grounds.
type finding struct {
	Status     status        `json:"status"`
	Code       mcp.Code      `json:"code,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Candidates []verifiedLaw `json:"candidates,omitempty"`
	Actions    []mcp.Action  `json:"next_actions,omitempty"`
}

func findingf(s status, format string, args ...any) *finding {
	return &finding{Status: s, Reason: fmt.Sprintf(format, args...)}
}

// failed words an error as a verdict.
func failed(s status, e *mcp.Error) *finding {
	reason := e.Message
	if e.Hint != "" {
		reason += "。" + e.Hint
	}
	return &finding{Status: s, Code: e.Code, Reason: reason, Actions: e.NextActions}
}

func (f *finding) among(laws ...source.Listed) *finding {
	for _, l := range laws[:min(len(laws), maxSuggestions)] {
		f.Candidates = append(f.Candidates, verifiedLawOf(l))
	}
	return f
}

type verifiedLaw struct {
	LawID   string   `json:"law_id"`
	Title   string   `json:"title"`
	LawNum  string   `json:"law_num,omitempty"`
	LawType law.Type `json:"law_type,omitempty"`
	URL     string   `json:"url"`
}

func verifiedLawOf(l source.Listed) verifiedLaw {
	return verifiedLaw{l.ID, l.Title, l.Num, l.Type, egov.LawURL(l.ID)}
}

// verifier has the checks that both verifying tools make. It resolves each name and loads each law once.
type verifier struct {
	request
	at    law.Day
	names map[string]outcome[source.Identity]
	texts map[string]outcome[*source.Text]
	// from is the least local origin of the texts so far.
	from source.Provenance
}

type outcome[T any] struct {
	value T
	err   error
}

// once returns what get returned the first time that it was called for a key.
func once[K comparable, T any](seen map[K]outcome[T], key K, get func() (T, error)) (T, error) {
	o, ok := seen[key]
	if !ok {
		o.value, o.err = get()
		seen[key] = o
	}
	return o.value, o.err
}

func (r request) verifier(at law.Day) *verifier {
	return &verifier{request: r, at: at, names: map[string]outcome[source.Identity]{}, texts: map[string]outcome[*source.Text]{}}
}

func (v *verifier) resolve(ctx context.Context, name string) (source.Identity, error) {
	return once(v.names, source.CleanName(name), func() (source.Identity, error) { return v.Resolve(ctx, name, v.at) })
}

// load returns a law's text, under the name that this citation gives it.
func (v *verifier) load(ctx context.Context, id source.Identity) (*source.Text, error) {
	shared, err := once(v.texts, id.ID+string(id.Revision), func() (*source.Text, error) { return v.Load(ctx, id, v.at) })
	if err != nil {
		return nil, err
	}
	if v.from.Origin != source.FromLive && (v.from.Origin == "" || shared.Origin != source.FromMirror) {
		v.from.Origin = shared.Origin
	}
	v.from.StaleFor = max(v.from.StaleFor, shared.StaleFor)
	text := *shared
	text.Identity.Name, text.Identity.Via = id.Name, id.Via
	return &text, nil
}

// unanswered reports whether a name is unknown only as far as the mirror goes, because e-Gov was
// meant to be asked and could not be. That is no ground for saying that there is no such law.
func (v *verifier) unanswered(e *source.NameError) bool { return e.MirrorOnly && !v.Client.Offline() }

// absent returns the verdict for an error that says that there is no such law. Any other error, an
// outage above all, it returns as it is.
func (v *verifier) absent(err error) (*finding, error) {
	if e, ok := errors.AsType[*mcp.Error](v.failure(err)); ok && (e.Code == mcp.CodeLawNotFound || e.Code == mcp.CodeOutOfScope) {
		if errors.As(err, new(*source.LoadError)) { // the protocol fixes this reason
			e.Hint = ""
		}
		return failed(statusNotFound, e), nil
	}
	return nil, err
}

func topicFinding(id source.Identity) *finding {
	return findingf(statusAmbiguous, "「%s」は法令名ではなく、主題の通称です。%s のことなら、その題名で引用してください", id.Name, id.Title).among(id.Listed)
}

// misplaced words an error of locate as a verdict. Its hints are for a caller of get_law, who can
// leave arguments out, and are cut there.
func misplaced(err error) (*finding, error) {
	e, ok := errors.AsType[*mcp.Error](err)
	if !ok {
		return nil, err
	}
	f := failed(statusNotFound, e)
	for _, advice := range []string{"。paragraph ", "。item ", "。目次で"} {
		f.Reason, _, _ = strings.Cut(f.Reason, advice)
	}
	switch e.Code {
	case mcp.CodeRangeNotFound:
		f.Code = mcp.CodeArticleNotFound
	case mcp.CodeInvalidArgument:
		f.Status = statusAmbiguous
	default:
	}
	return f, nil
}

// paragraphsWith returns the numbers of a provision's paragraphs that have an item.
func paragraphsWith(provision *law.Node, item law.Num) (numbers []int) {
	for _, p := range provision.All("Paragraph") {
		if n, _ := law.ScanNumber(string(p.Number())); p.Numbered("Item", item) != nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
