package penalty

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// order is a paragraph under which an order is made, with the duties whose breach allows it.
type order struct {
	law.Address
	point   clause.Point
	grounds []link
}

// widestOrder is the most articles of a cited range that are read as orders.
const widestOrder = 12

// readOrders finds the grounds of each order whose breach is an offence.
func (t *Table) readOrders(l *clause.Law) error {
	r := orderReader{l, map[clause.Point][]link{}}
	for _, o := range t.offences {
		for i := range o.links {
			if link := &o.links[i]; link.isOrder && link.To.Provision-link.From.Provision < widestOrder {
				var err error
				if link.orders, err = r.orders(&link.target); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

type orderReader struct {
	*clause.Law
	read map[clause.Point][]link // the grounds of each paragraph
}

// orders returns the paragraphs of a target that have grounds.
func (r orderReader) orders(t *target) ([]order, error) {
	var found []order
	for i := t.From.Provision; i <= t.To.Provision; i++ {
		clauses, err := r.Clauses(i)
		if err != nil {
			return nil, err
		}
		for _, c := range clauses {
			if c.Node.Tag != "Paragraph" || c.InTable || t.reach(c.Point, nil) == none {
				continue
			}
			grounds, err := r.grounds(c.Point)
			if err != nil {
				return nil, err
			}
			if len(grounds) > 0 {
				address := r.Address(c.Point)
				address.Num = clone(address.Num)
				found = append(found, order{address, c.Point, grounds})
			}
		}
	}
	return found, nil
}

var (
	// failureWords follow the duty whose breach is the ground of an order.
	failureWords = phrase.Pattern(`^[^、。]{0,40}?(?:に違反|に違背|の違反|を遵守し(?:てい)?な|を遵守せず|に適合し(?:てい)?な|に適合せず|に従[わつっ](?:てい)?[なず]|を怠|を講じ(?:てい)?な|を(?:し|行[わつっ])(?:てい)?な[いかく]|をせず|を履行しな)`)
	// earlierStep follows the provision for a step that comes before the order: 前項の規定による勧告.
	earlierStep = phrase.Pattern(`^(?:の規定による|の|に規定する|の規定により)[^、。]{0,10}?(?:勧告|指示|命令|公表)|^(?:の|に規定する)場合において`)
)

// grounds returns the duties whose breach a paragraph acts on, itself or through an earlier step.
func (r orderReader) grounds(paragraph clause.Point) ([]link, error) {
	if grounds, ok := r.read[paragraph]; ok {
		return grounds, nil
	}
	r.read[paragraph] = nil // ends a circle of citations
	clauses, err := r.Within(paragraph)
	var grounds []link
	for _, c := range clauses {
		for _, s := range c.Sentences {
			more, err := r.groundsIn(s)
			if err != nil {
				return nil, err
			}
			grounds = append(grounds, more...)
		}
	}
	r.read[paragraph] = grounds
	return grounds, err
}

func (r orderReader) groundsIn(s *clause.Sentence) ([]link, error) {
	var grounds []link
	for _, c := range readRoles(r.Law, s, clause.Span{End: len(s.Text)}) {
		if c.Own && c.From.Provision == c.To.Provision && earlierStep().MatchString(c.after) {
			step := readTarget(r.Law, s, c.Citation)
			earlier, err := r.orders(&step)
			if err != nil {
				return nil, err
			}
			for _, o := range earlier {
				grounds = append(grounds, o.grounds...)
			}
		} else if !c.applied && (c.role == breaches || c.role != describes && failureWords().MatchString(c.after)) {
			grounds = append(grounds, linksOf(r.Law, s, c)...)
		}
	}
	return grounds, nil
}

// ordering returns the offence as a penalty for a provision whose breach is the ground of its orders.
func (o *Offence) ordering(p clause.Point) (Penalty, bool) {
	penalty := Penalty{Offence: *o}
	for _, enforced := range o.links {
		for _, order := range enforced.orders {
			at := slices.IndexFunc(order.grounds, func(ground link) bool { return ground.reach(p, nil) != none })
			if at < 0 || slices.Contains(penalty.Via, order.Address) {
				continue
			}
			if penalty.Via == nil {
				penalty.Cited, penalty.duty = order.grounds[at].words, &order.point
			}
			penalty.Via = append(penalty.Via, order.Address)
		}
	}
	return penalty, penalty.Via != nil
}
