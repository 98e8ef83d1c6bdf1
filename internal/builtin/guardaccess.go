package builtin

import (
	"context"

	"github.com/kuo/kuo/internal/builtin/record"
)

// MissingPermissions names what the guard needs in order to watch and hand over pods, and may not do.
// A provider whose data planes are other clusters has not asked for any of that here.
func (g *Guard) MissingPermissions(ctx context.Context) ([]string, error) {
	return g.visit.client.MissingPermissions(ctx, record.Name)
}
