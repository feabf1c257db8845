package acceptance

import (
	"cmp"
	"reflect"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// The store's index of citations and the source's memory of short names only save time.
func TestWhatIsRememberedChangesNoAnswer(t *testing.T) {
	s := reference(t).Source.Begin()
	defer s.End()
	for _, name := range []string{"会社法", "労働基準法", "消費税法施行令"} {
		text, openErr := s.Open(t.Context(), name, "")
		catalog, catalogErr := s.Mirror.Catalog()
		if err := cmp.Or(openErr, catalogErr); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(text.Provisions); i += 7 {
			p := text.Provisions[i]
			var quick, plain any
			var quickErr, plainErr error
			if p.IsMainArticle() {
				covers := func(c *mirror.Citation) bool { return c.Covers(p.Num, 0) }
				quick, quickErr = s.Mirror.Citers(s.Mirror.Record, s.When(""), text.Identity.ID, p.Num, covers)
				plain, plainErr = s.Mirror.Citers(s.Mirror.Record, s.When(""), text.Identity.ID, "", covers)
			} else {
				quick, quickErr = referencesOf(s.References(t.Context(), text, i, 0))
				plain, plainErr = referencesOf(ref.NewResolver(text.Document, text.Self(), catalog).Provision(i))
			}
			if err := cmp.Or(quickErr, plainErr); err != nil || !reflect.DeepEqual(quick, plain) {
				t.Errorf("%s %s differs (%v)", name, p.Label(), err)
			}
		}
	}
}

// referencesOf returns an analysis's references, as nil if there are none.
func referencesOf(a *ref.Analysis, err error) ([]ref.Reference, error) {
	if err != nil || len(a.References) == 0 {
		return nil, err
	}
	return a.References, nil
}
