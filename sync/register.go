package sync

import (
	"cmp"
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// readRegister keeps /laws as the mirror's register, and takes from it what no zip says: which laws
// have ended, which are new, and which texts have been registered again.
func (r *run) readRegister(ctx context.Context) error {
	listing, err := r.listing(ctx, "")
	if err != nil {
		return err
	}
	laws, err := r.lawsByID()
	if err != nil {
		return err
	}
	r.compareListing(listing, laws)
	register := mirror.NewRegister(listing)
	statuses := make(map[string]mirror.Status, len(register))
	for i := range register {
		statuses[register[i].ID] = register[i].Status
	}
	for _, l := range laws {
		r.takeStatus(l, statuses[l.ID])
		if err := r.draft.PutLaw(l); err != nil {
			return err
		}
	}
	r.Record.StatusesOn, r.Record.RegisterOn = r.today, r.today
	return r.draft.PutRegister(register)
}

// compareListing marks the texts to fetch, and the laws whose history must settle which revision is
// in force. It adds new laws to laws.
func (r *run) compareListing(listing []egov.Law, laws map[string]*mirror.Law) {
	outdated := 0
	for _, entry := range listing {
		said, ok := describe(entry, r.today)
		if !ok || entry.Revision.Ended() {
			continue
		}
		l := cmp.Or(laws[said.ID.LawID()], &mirror.Law{ID: said.ID.LawID()})
		laws[l.ID] = l
		ours := r.Record.Select(l, mirror.When{Day: r.today}).Revision
		held := l.Revision(said.ID)
		if held == nil || r.Record.Withdrawn(l, held) || ours != nil && ours != held && (ours.APIOnly || held.Flagged) {
			r.disputed[l.ID] = true
		}
		switch {
		case held == nil && (ours == nil || ours.Flagged || ours.Date() < said.Date()):
			said.await(l, r.today)
		case held != nil && held.Unreadable == "" && said.outdates(held):
			// If e-Gov registers everything again, most texts are as they were, and deserve no notice.
			outdated++
			if outdated <= maxTexts {
				said.await(l, r.today)
			}
		}
	}
	if outdated > maxTexts {
		r.Observer.Warn(fmt.Errorf("e-Gov で登録し直された本文が %d 件あります。1 回の同期で取り直すのは %d 件までです。全件をダウンロードすると一度で済みます", outdated, maxTexts))
	}
}

// takeStatus records what the API says of a law's end; a zero status is no word at all. That a
// listed law has not ended goes without saying, so a day without a repeal changes nothing.
func (r *run) takeStatus(l *mirror.Law, status mirror.Status) {
	if status.Repeal == "" && l.Status.Ended(r.today) {
		return
	}
	if !status.Ended(lastDay) && r.Record.Lists(l) {
		status = mirror.Status{}
	}
	status.On = l.Status.On
	if status != l.Status {
		status.On = r.today
		l.Status = status
	}
}
