package provider

import "context"

// A PoolCopier is a DataPlane that can replace a worker pool with a copy on the same version. The copy has
// the newest image, or the template that the pool's tag or annotation names. Like Upgrade, it acts on what Read saw.
type PoolCopier interface {
	// Copies describes the copy of each named worker pool, and changes nothing. It leaves out a pool that is gone.
	// A later pool of the same family that is not named, and is not being deleted, counts as the copy.
	Copies(ctx context.Context, pools []string) ([]Copy, error)
	// CopyPools makes one change towards those copies, or waits; it never blocks, and upgrades nothing.
	// After a RefusedError it is not called again until the operator repeats its request.
	CopyPools(ctx context.Context, pools []string) error
}

// A Copy is the pool that takes the place of another. Several pools of one family have the same copy.
type Copy struct {
	// Of is the name of the pool that is replaced, and Name that of the copy, which may not exist yet.
	Of, Name string
	// Nodes is how many nodes the copy is to have.
	Nodes int
	// NotReady says what the copy is waiting for. It is empty once the copy is ready.
	NotReady string
	// Blocker says why the copy cannot be made, and Failure why a copy that was made will never be ready. Both name a remedy.
	Blocker, Failure string
	// OtherTemplate is whether the copy gets another machine template, so that its nodes may have other labels.
	OtherTemplate bool
	// NamesTemplates is whether the pool names a template for any version. If not, an upgrade keeps its template too.
	NamesTemplates bool
}
