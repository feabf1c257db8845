package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

const (
	// maxLiveLaws is how many texts one call gets from e-Gov.
	maxLiveLaws = 50
)

// draftVerifier checks the citations of one text.
type draftVerifier struct {
	*verifier
	laws []draftLaw

	sources  map[prose.Source]outcome[namedLaw]
	verdicts map[prose.Citation]outcome[draftVerdict]
	wordings map[*law.Node]outcome[prose.Wording]
	captions map[*law.Document]outcome[*prose.Captions]
	notices  map[noticed]outcome[[]notice]

	lookups, liveLoads int
	// outage is the first failure of e-Gov, after which it is left alone.
	outage error
}

// namedLaw is the text that a source stands for, or else the verdict on all its citations.
type namedLaw struct {
	text    *source.Text
	verdict *finding
}

func (r request) draftVerifier(at law.Day) *draftVerifier {
	return &draftVerifier{
		verifier: r.verifier(at), laws: []draftLaw{},
		sources: map[prose.Source]outcome[namedLaw]{}, verdicts: map[prose.Citation]outcome[draftVerdict]{},
		wordings: map[*law.Node]outcome[prose.Wording]{}, captions: map[*law.Document]outcome[*prose.Captions]{},
		notices: map[noticed]outcome[[]notice]{},
	}
}

// scan finds the citations. Without a mirror it reads twice, to learn the titles in between.
func (d *draftVerifier) scan(ctx context.Context, text string) (prose.Result, error) {
	names, err := d.Names()
	if err != nil {
		return prose.Result{}, err
	}
	scanned := prose.Scan(text, names)
	if d.Mirror != nil {
		return scanned, nil
	}
	if !slices.ContainsFunc(scanned.Citations, func(c prose.Citation) bool {
		return (c.Kind == prose.Statute || c.Kind == prose.Perhaps) && !c.Known
	}) {
		return scanned, nil
	}
	names, err = d.AllNames(ctx, d.at)
	if err != nil {
		return scanned, err
	}
	return prose.Scan(text, names), nil
}

var uncheckedKinds = map[prose.Kind]string{
	prose.Former:    "改正前・廃止前の条文の引用です。当時の条文は get_law の at で確かめてください",
	prose.Amending:  "改正法の引用です。改正法は e-Gov に単独では収録されず、その附則は改正された法令の附則にあります",
	prose.Foreign:   "外国法・条約は e-Gov 法令検索にありません",
	prose.Bylaw:     "条例は e-Gov 法令検索にありません",
	prose.Circular:  "通達・告示・指針は e-Gov 法令検索にありません",
	prose.Precedent: "判例・裁決は e-Gov 法令検索にありません",
	prose.Document:  "法令ではなく、この文書か別の文書の条項とみられます",
}

// lawOf finds the law that a source names. With a mirror, a law that e-Gov cannot supply costs only
// its own citations their verdict.
func (d *draftVerifier) lawOf(ctx context.Context, s prose.Source) (namedLaw, error) {
	return once(d.sources, s, func() (namedLaw, error) {
		if reason, ok := uncheckedKinds[s.Kind]; ok {
			return namedLaw{verdict: findingf(statusNotChecked, "%s", reason)}, nil
		}
		if s.Kind == prose.Unnamed {
			return namedLaw{verdict: findingf(statusAmbiguous, "どの法令の条項かを文章から決められません。法令名を書いてください")}, nil
		}
		id, verdict, err := d.identify(ctx, s)
		var text *source.Text
		if err == nil && verdict == nil {
			text, err = d.open(ctx, id)
		}
		if err != nil {
			verdict, err = d.unavailable(s, err)
		}
		if text != nil && s.Number != "" && law.LawNumKey(s.Number) != law.LawNumKey(text.Revision.Num) {
			return namedLaw{verdict: findingf(statusAmbiguous, "%s の法令番号は%sで、%sではありません", text.Revision.Title, text.Revision.Num, s.Number).among(text.Identity.Listed)}, nil
		}
		return namedLaw{text, verdict}, err
	})
}

// identify resolves a source by its name and, where that leaves doubt, by its number.
func (d *draftVerifier) identify(ctx context.Context, s prose.Source) (source.Identity, *finding, error) {
	if s.Number != "" {
		if id, err := d.ResolveLocally(s.Name, d.at); err == nil && law.LawNumKey(id.Num) == law.LawNumKey(s.Number) {
			return id, nil, nil
		}
		if id, err := d.lookUp(ctx, s.Number, true); err == nil {
			if title := law.NameKey(id.Title); bears(id.Header, s.Name) || !s.Known && (strings.HasSuffix(title, law.NameKey(s.Name)) || strings.HasSuffix(law.NameKey(s.Name), title)) {
				return id, nil, nil
			}
			if named, err := d.ResolveLocally(s.Name, d.at); err != nil || named.ID != id.ID {
				return id, findingf(statusAmbiguous, "%sは %s の法令番号で、「%s」と一致しません", s.Number, id.Title, s.Name).among(id.Listed), nil
			}
		}
	}
	id, err := d.byName(ctx, s.Name, s.Kind == prose.Statute || d.Mirror == nil)
	if err == nil && isTopic(s.Name, id) {
		return id, topicFinding(id), nil
	}
	return id, nil, err
}

// isTopic reports whether a name is only a subject of its law. 労基32条 leaves out the 法 of a name,
// and インボイス30条 does not.
func isTopic(name string, id source.Identity) bool {
	entry, _, ok := abbrev.Lookup(name + "法")
	return id.Via == source.ViaTopic && (!ok || entry.Title != id.Title && entry.LawID != id.ID)
}

// byName also reads 労基法施行規則, whose first part alone is a name.
func (d *draftVerifier) byName(ctx context.Context, name string, mayAsk bool) (source.Identity, error) {
	for _, suffix := range []string{"施行令", "施行規則", "施行細則"} {
		stem, ok := strings.CutSuffix(name, suffix)
		if !ok {
			continue
		}
		if _, err := d.ResolveLocally(name, d.at); err == nil {
			break
		}
		if parent, err := d.lookUp(ctx, stem, d.Mirror == nil); err == nil && parent.Title != "" && !isTopic(stem, parent) {
			name = parent.Title + suffix
		}
	}
	return d.lookUp(ctx, name, mayAsk)
}

var errTooManyLookups = errors.New("e-Gov に問い合わせる法令が、1 回の呼び出しの上限を超えました。文章を分けて確かめてください")

// lookUp is resolve within the call's allowance of requests.
func (d *draftVerifier) lookUp(ctx context.Context, name string, mayAsk bool) (source.Identity, error) {
	if known, ok := d.names[name]; ok {
		return known.value, known.err
	}
	id, err := d.ResolveLocally(name, d.at)
	unknown, ok := errors.AsType[*source.NameError](err)
	switch {
	case !ok || unknown.Shared || !mayAsk:
		return id, err
	case d.outage != nil:
		return id, d.outage
	case d.lookups == source.MaxLookups && d.Client.Offline() && d.Mirror != nil:
		unknown.MirrorOnly = true
		return id, unknown
	case d.lookups == source.MaxLookups:
		return id, errTooManyLookups
	}
	d.lookups++
	id, err = d.ResolvePrivately(ctx, name, d.at)
	d.noteOutage(err)
	return id, err
}

func (d *draftVerifier) noteOutage(err error) {
	if e, ok := errors.AsType[*egov.Error](err); ok && e.Retryable {
		d.outage = err
	}
}

// open is load within the call's allowance of requests.
func (d *draftVerifier) open(ctx context.Context, id source.Identity) (*source.Text, error) {
	_, loaded := d.texts[id.ID]
	if !loaded && !d.Client.Offline() && (id.Law == nil || d.Mirror.Record.Select(id.Law, d.When(d.at)).Revision == nil) {
		if d.outage != nil {
			return nil, d.outage
		}
		if d.liveLoads++; d.liveLoads > maxLiveLaws {
			return nil, errTooManyLookups
		}
	}
	text, err := d.load(ctx, id)
	if d.noteOutage(err); err == nil && !loaded {
		d.laws = append(d.laws, draftLaw{verifiedLawOf(text.Identity.Listed), text.Revision.ID, text.Revision.Date(), text.Basis, text.Origin})
	}
	return text, err
}

// unavailable returns the verdict on a law that could not be had, unless that fails the whole call.
func (d *draftVerifier) unavailable(s prose.Source, err error) (*finding, error) {
	if e, ok := errors.AsType[*source.NameError](err); ok {
		return d.unknown(s, e), nil
	}
	if errors.Is(err, errTooManyLookups) {
		return findingf(statusNotChecked, "%s", err), nil
	}
	e, ok := errors.AsType[*mcp.Error](d.failure(err))
	if ok && (e.Code == mcp.CodeOutOfScope || d.Mirror != nil && strings.HasPrefix(string(e.Code), "SOURCE_")) {
		return failed(statusNotChecked, e), nil
	}
	return d.absent(err)
}

func (d *draftVerifier) unknown(s prose.Source, e *source.NameError) *finding {
	var verdict *finding
	switch {
	case e.Shared:
		return findingf(statusAmbiguous, "%s", e).among(e.Candidates...)
	case s.Kind == prose.Perhaps:
		return findingf(statusNotChecked, "「%s」に当たる国の法令は見つかりません。改正法や、団体・自治体の規則なら確かめられません", s.Name)
	case s.Phrase:
		verdict = findingf(statusAmbiguous, "「%s」という題名の法令は見つかりません。「%s」のことなら、題名を「」で囲んでください", s.Name, s.Tail)
	case d.unanswered(e):
		verdict = findingf(statusNotChecked, "%s。e-Gov に接続できないため、実在するかは確かめられていません", e)
		verdict.Code = mcp.CodeSourceUnavailable
	default:
		verdict = findingf(statusNotFound, "%s", e)
		verdict.Code = mcp.CodeLawNotFound
	}
	if s.Tail != "" {
		if id, err := d.ResolveLocally(s.Tail, d.at); err == nil {
			if verdict.among(id.Listed); !s.Phrase {
				verdict.Reason += "。「" + s.Tail + "」のことなら、前の語との間に読点を入れるか、「」で囲んでください"
			}
		}
	}
	return verdict.among(e.Candidates...)
}

// allowForRunIn revises the verdict on an unknown name that may be a noun run into a known one
// (解雇労働契約法). It is ambiguous if that law has the provision. Where titles are often made so
// (失業保険法), the provision has to speak of the noun too.
func (d *draftVerifier) allowForRunIn(ctx context.Context, c prose.Citation, v draftVerdict) (draftVerdict, error) {
	word, titular := c.RunIn()
	if word == "" || v.Code != mcp.CodeLawNotFound {
		return v, nil
	}
	short := c
	short.Source = prose.Source{Kind: prose.Statute, Name: c.Tail, Number: c.Number, Known: true}
	tail, err := d.lawOf(ctx, short.Source)
	if err != nil {
		return v, err
	}
	plausible := !titular && tail.text == nil && tail.verdict.Status == statusNotChecked
	if tail.text != nil {
		all, settled, err := d.place(tail.text, short)
		if err != nil || settled != nil && settled.Status == statusNotFound {
			return v, err
		}
		noun, provision := []rune(word), all.Best().Provision
		plausible = !titular || provision != nil && d.wording(provision).Missing(string(noun[len(noun)-2:])) == ""
	}
	if plausible {
		v.Status, v.Code, v.Reason = statusAmbiguous, "", "「"+word+"」が題名の一部か、地の文の語かを決められません。"+v.Reason
	}
	return v, nil
}
