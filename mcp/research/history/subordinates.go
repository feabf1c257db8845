package history

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// addSubordinates adds what the mirror has of the laws that are made under the named ones. It looks up
// from each law that has an entry, and so finds those that are yet to start or have ended too.
func (c *Calendar) addSubordinates(ctx context.Context, named map[string]bool) error {
	laws, err := c.session.Mirror.Laws()
	if err != nil {
		return err
	}
	f := family{session: c.session, named: named, under: map[string]bool{}}
	for _, l := range laws {
		held := c.held(l)
		proven := c.proves(l, held)
		if named[l.ID] || len(held) == 0 && proven {
			continue
		}
		under, err := f.isUnder(ctx, l)
		if err != nil {
			return err
		}
		if !under {
			continue
		}
		c.Entries = append(c.Entries, held...)
		if !proven {
			c.Unproven = append(c.Unproven, l.Revisions[len(l.Revisions)-1].Title)
		}
	}
	repeals, err := c.registeredRepeals(laws)
	for i := 0; i < len(repeals) && err == nil; i++ {
		var parent string
		parent, err = f.byTitle(ctx, repeals[i].Law.Title)
		if !named[repeals[i].Law.ID] && (named[parent] || f.under[parent]) {
			c.Entries = append(c.Entries, repeals[i])
		}
	}
	return err
}

// family finds out which laws are made under some named ones.
type family struct {
	session *source.Session
	named   map[string]bool
	under   map[string]bool // what has been found out, by law id
}

// isUnder reports whether a law is made under a named one, at any remove.
func (f family) isUnder(ctx context.Context, l *mirror.Law) (bool, error) {
	if under, known := f.under[l.ID]; known || len(l.Revisions) == 0 || law.TypeOfID(l.ID) == law.Act {
		return under, nil
	}
	f.under[l.ID] = false // two orders may name each other
	parents, err := f.parents(ctx, l)
	if err != nil {
		return false, err
	}
	for _, id := range parents {
		under := f.named[id]
		if parent, missing := f.session.Mirror.Law(id); !under && missing == nil {
			under, err = f.isUnder(ctx, parent)
		}
		if under || err != nil {
			f.under[l.ID] = under
			return under, err
		}
	}
	return false, ctx.Err()
}

// parents returns the laws that any of a law's 制定文 gives as its authority, and the one that its title
// does: 労働基準法 for 労働基準法施行規則.
func (f family) parents(ctx context.Context, l *mirror.Law) ([]string, error) {
	parent, err := f.byTitle(ctx, l.Revisions[len(l.Revisions)-1].Title)
	if err != nil {
		return nil, err
	}
	parents := []string{parent}
	for i := range l.Revisions {
		ids, err := f.session.Mirror.Parents(l.Revisions[i].ID)
		if err != nil {
			return nil, err
		}
		parents = append(parents, ids...)
	}
	slices.Sort(parents)
	return slices.DeleteFunc(slices.Compact(parents), func(id string) bool { return id == "" }), nil
}

// byTitle returns the id of the law whose 施行令 or 施行規則 has a title, or "".
func (f family) byTitle(ctx context.Context, title string) (string, error) {
	base, suffix := ref.Family(title)
	if suffix == "" {
		return "", nil
	}
	parent, _, err := f.session.Titled(ctx, base, "")
	return parent.ID, err
}
