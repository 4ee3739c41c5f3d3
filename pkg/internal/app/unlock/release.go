package unlock

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// youngLock is how long an apply can well take.
const youngLock = 2 * time.Hour

var errStateUnseen = fail.New("It could not be read whether the state is being written, so the lock was left in place.",
	"Try again, and check that you may read the state.")

var errHolderUnseen = fail.New("Who holds the lock could be read only at one of two looks, so it was left in place.",
	"Try again.")

// unlocking is the removal of one lock, in an initialised session.
type unlocking struct {
	checkout *checkout.Checkout
	session  *session.Session
}

// release returns a sentence that says what it did.
func (u unlocking) release(ctx context.Context, wish Options) (string, error) {
	first := u.session.Examined(u.session.Backend.Read)(ctx)
	switch first.State {
	case report.LockFree, report.LockNone:
		return "Nobody holds the lock, so there was nothing to release.", nil
	case report.LockHeld:
	default:
		return "", fail.New("The lock could not be read, so it was left alone: "+prose.Code(first.Reason)+".",
			"`plangate doctor` may show why.")
	}
	u.session.Announce("the lock is held" + rules.Holder(first.Lock, time.Now()) + ". " +
		rules.Liveness(first.Lock) + " " + first.RunURL)
	if err := refusal(first.Lock, wish, time.Now()); err != nil {
		return "", err
	}
	if first.Revision == "" {
		return "", cmp.Or(ctx.Err(), errStateUnseen)
	}
	if !wish.Confirm() {
		return "", fail.New("The lock was left in place, as the answer was not `yes`.",
			"Where nobody can answer, pass `--yes`.")
	}
	saved, err := u.backUp(ctx, wish.Backup, first)
	if err != nil {
		return "", err
	}
	expired, err := u.outwait(ctx, first.ID)
	if err != nil {
		return "", err
	}
	if expired {
		return "The lock " + prose.Code(first.ID) + " ended by itself. " + saved, nil
	}
	if err := u.unchangedSince(ctx, first); err != nil {
		return "", err
	}
	// Once begun, this is finished and checked even if the job is cancelled.
	return u.remove(context.WithoutCancel(ctx), first.ID, saved)
}

// remove unlocks, and then reads the lock again, since the engine's exit code proves nothing.
// saved is the sentence about the backup.
func (u unlocking) remove(ctx context.Context, id, saved string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, min(time.Minute, u.session.Target.Settings.Timeout))
	defer cancel()
	unlockErr := u.session.Backend.Unlock(limited, id, u.session.Run.ForceUnlock)
	last := u.session.Backend.Read(ctx)
	switch {
	case last.State == report.LockFree, last.State == report.LockNone:
		return "The lock " + prose.Code(id) + " was released. " + saved, nil
	case last.State != report.LockHeld:
		return "", fail.New("The lock could not be read after the unlock, so it may still be there. "+saved,
			"Run `plangate lock status`.")
	case last.ID != id:
		holder := rules.Holder(last.Lock, time.Now())
		return "", fail.New("The lock was released, but is already held again"+holder+". "+saved,
			"Let that run end, then review the root.")
	}
	cause := cmp.Or(unlockErr, errors.New("the engine reported success"))
	return "", fail.Wrap(cause, "The lock is still there. "+saved,
		"Check that you may delete it, and that the root is set to lock in the way that the holder did.")
}

// refusal says why a held lock must stay, or is nil if it may go.
func refusal(held report.Lock, wish Options, now time.Time) error {
	old := !held.Created.IsZero() && now.Sub(held.Created) >= youngLock
	switch {
	case lock.TraitsOf(held.Backend).LockEndsWithHolder:
		return fail.New("This lock cannot be released: it lasts as long as its holder, and ends with it.",
			cmp.Or(held.Fix, "Stop the holder."))
	case held.ID == "":
		return fail.New("The lock does not say who took it, or under which ID, so the engine cannot remove it.",
			"Make sure that nothing runs, back up the state, and delete the lock in the backend.")
	case held.ID != wish.ID:
		return fail.New("The lock's ID is "+prose.Code(held.ID)+", not "+prose.Code(wish.ID)+", so it was left in place.",
			"Someone else may have taken it since. Check this holder first.")
	case held.Holder == report.Alive, held.Holder == report.LikelyAlive:
		return fail.New("The lock was left in place. "+rules.Liveness(held),
			"Unlocking does not stop a holder. Let it finish, or cancel it, and try again.")
	case !wish.Force && !held.Holder.Gone() && !old:
		return fail.New(
			"The lock was left in place: it is not known to be 2 hours old, and nothing shows that its holder is dead.",
			"Make sure that it is, then pass `--force`.")
	}
	return nil
}

// unchangedSince is the last look before the unlock: some backends remove any lock, whatever ID they are given.
func (u unlocking) unchangedSince(ctx context.Context, first lock.Reading) error {
	now := u.session.Backend.Read(ctx)
	switch {
	case now.State == report.LockUnknown:
		return unreadAgain(now)
	case now.State != report.LockHeld:
		return fail.New("The holder gave the lock up meanwhile, so it was alive. Nothing was released.",
			"Review the root once that run has ended.")
	case (now.ID == first.ID || now.ID == "") && (now.Who == "") != (first.Who == ""):
		return cmp.Or(ctx.Err(), errHolderUnseen)
	case now.ID != first.ID || now.Who != first.Who || !now.Created.Equal(first.Created):
		return changedHands(now)
	case now.Revision == "":
		return cmp.Or(ctx.Err(), errStateUnseen)
	case now.Revision != first.Revision:
		return fail.New("The state was written meanwhile, so the holder is alive. The lock was left in place.",
			"Let that run end.")
	}
	return ctx.Err()
}

// outwait lets a lock that can expire do so. One that does not has a holder who renews it.
func (u unlocking) outwait(ctx context.Context, id string) (expired bool, err error) {
	limit, err := u.session.Backend.Expiry(ctx, id)
	if err != nil {
		return false, fail.Wrap(err, "It could not be read whether the lock expires, so it was left alone.",
			"Try again.")
	}
	if limit == 0 {
		return false, nil
	}
	guard := lock.Guard{
		Read:    u.session.Backend.Read,
		Timeout: limit,
		Poll:    time.Second,
		Waiting: func(report.Lock, time.Duration) {
			u.session.Announce("waiting up to " + limit.String() + ", after which a dead holder's lock ends by itself")
		},
	}
	err = awaitExpiry(ctx, guard, id)
	return err == nil, err
}

// awaitExpiry says why a lock is not gone after the guard's wait. It calls the holder alive only if it has seen that.
func awaitExpiry(ctx context.Context, guard lock.Guard, id string) error {
	// The guard passes over a reading that fails, and would give one from before the lock was due to expire.
	var last lock.Reading
	read := guard.Read
	guard.Read = func(ctx context.Context) lock.Reading {
		last = read(ctx)
		return last
	}
	guard.Wait(ctx)
	switch {
	case last.State == report.LockFree, last.State == report.LockNone:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case last.State != report.LockHeld:
		return unreadAgain(last)
	case last.ID != id:
		return changedHands(last)
	}
	return fail.New("The lock was left in place. Its holder keeps renewing it, and so is alive.",
		"Let it finish, or cancel it.")
}

func unreadAgain(now lock.Reading) error {
	return fail.New("The lock could not be read a second time, so it was left alone: "+prose.Code(now.Reason)+".",
		"Try again.")
}

func changedHands(now lock.Reading) error {
	holder := rules.Holder(now.Lock, time.Now())
	return fail.New("The lock changed hands meanwhile, and was left in place. It is now held"+holder+".",
		"Let that run end.")
}
