package main

import (
	"context"
	"fmt"
	"time"
)

// steps runs operations whose steps each end between their call and their first poll, a second later.
func (b *bench) steps(ctx context.Context) error {
	count, paced := b.scaled(1000), *b
	paced.pace = 240 * time.Millisecond // The longest step has four units of work.
	cost, err := paced.rush(ctx, count, 0, "--poll-interval=1s")
	if err != nil {
		return err
	}
	writes := cost.server.writes / float64(count)
	b.figure(fmt.Sprintf("%d operations with steps of a second, writes each", count), "at most 12", writes <= 12, "%.1f, in %.1f s", writes, cost.took.Seconds())
	cost.remark()
	return nil
}
