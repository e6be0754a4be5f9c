package git

import (
	"context"
	"errors"
	"slices"
	"time"
)

// outagePauses add up to the seven seconds for which calls to the API are retried.
var outagePauses = []time.Duration{250 * time.Millisecond, 750 * time.Millisecond, 2 * time.Second, 4 * time.Second}

// noNegotiation is for fetching blobs. Without it, the server assumes that we
// have every blob of the commits that we hold.
var noNegotiation = setting{"fetch.negotiationAlgorithm", "noop"}

// outage counts the failures of one operation.
type outage struct{ failures int }

// wait pauses before the next try, or reports false when it is time to give up.
func (o *outage) wait(ctx context.Context) bool {
	o.failures++
	return o.failures <= len(outagePauses) && sleep(ctx, outagePauses[o.failures-1])
}

// sleep reports false when ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// fetch fetches the wanted refs or objects, and tries again after a failure that may pass.
func (r runner) fetch(ctx context.Context, remote string, wanted []string, options ...string) error {
	args := slices.Concat(
		[]string{"fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin"},
		options, []string{"--", remote})
	var outage outage
	for {
		err := r.pipe(ctx, lines(wanted), nil, args...)
		if err == nil || errors.Is(err, ErrDenied) || says(err, absent, otherHash, lasting) || !outage.wait(ctx) {
			return err
		}
	}
}
