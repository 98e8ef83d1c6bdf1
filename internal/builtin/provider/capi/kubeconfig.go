package capi

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/kuo/kuo/internal/builtin/object"
	"github.com/kuo/kuo/internal/builtin/provider"
)

// Config implements provider.DataPlane, from the Secret that Cluster API keeps.
func (c *cluster) Config(ctx context.Context) (*rest.Config, string, error) {
	name := c.Name + "-kubeconfig"
	secret, err := object.Get[corev1.Secret](ctx, c.resource(corev1.SchemeGroupVersion.WithResource("secrets")), name)
	if err != nil {
		return nil, "", fmt.Errorf("reading the cluster's kubeconfig: %w", c.explain(err))
	}
	config, err := provider.SelfContained(secret.Data["value"])
	if err != nil {
		return nil, "", fmt.Errorf("the Secret %s/%s: %w", c.Namespace, name, err)
	}
	return config, string(secret.UID) + "/" + secret.ResourceVersion, nil
}
