package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedauthorizationv1 "k8s.io/client-go/kubernetes/typed/authorization/v1"

	"github.com/kuo/kuo/test/localkube"
)

const image = "registry.example/kuo:v1"

type cluster struct {
	*localkube.Cluster
	t *testing.T
}

func newCluster(t *testing.T) cluster {
	t.Helper()
	c, err := localkube.Start(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Stop()) })
	return cluster{c, t}
}

func (c cluster) kubectl(args ...string) string {
	c.t.Helper()
	out, err := c.Kubectl(c.t.Context(), nil, args...)
	require.NoError(c.t, err)
	return out
}

func (c cluster) apply(manifest string) {
	c.t.Helper()
	c.eventually(func() error { // A new CRD takes a moment to be served.
		_, err := c.Kubectl(c.t.Context(), []byte(manifest), "apply", "--filename=-")
		return err
	})
}

func (c cluster) helm(args ...string) {
	c.t.Helper()
	_, err := c.Helm(c.t.Context(), args...)
	require.NoError(c.t, err)
}

func (c cluster) eventually(check func() error) {
	c.t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(c.t.Context(), 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	require.NoError(c.t, err, "last seen: %v", last)
}

func (c cluster) pod(namespace, deployment string) corev1.PodSpec {
	c.t.Helper()
	var d appsv1.Deployment
	require.NoError(c.t, json.Unmarshal([]byte(c.kubectl("get", "deployment", deployment, "--namespace="+namespace, "--output=json")), &d))
	return d.Spec.Template.Spec
}

// A right is "VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAMESPACE [NAME]]", or "VERB /PATH". The namespace "-" is none.
type right string

func (r right) review(user string) *authorizationv1.SubjectAccessReview {
	words := append(strings.Fields(string(r)), "", "")
	spec := authorizationv1.SubjectAccessReviewSpec{User: user}
	if strings.HasPrefix(words[1], "/") {
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: words[0], Path: words[1]}
	} else {
		resource, subresource, _ := strings.Cut(words[1], "/")
		resource, group, _ := strings.Cut(resource, ".")
		spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
			Verb: words[0], Group: group, Resource: resource, Subresource: subresource, Namespace: strings.TrimPrefix(words[2], "-"), Name: words[3],
		}
	}
	return &authorizationv1.SubjectAccessReview{Spec: spec}
}

// hasExactly checks that of all the rights that the tests know, the user has these and no others.
func (c cluster) hasExactly(user string, groups ...[]right) {
	c.t.Helper()
	client, err := typedauthorizationv1.NewForConfig(c.Config())
	require.NoError(c.t, err)
	want := map[right]bool{}
	for _, r := range knownRights {
		want[r] = false
	}
	for _, group := range groups {
		for _, r := range group {
			want[r] = true
		}
	}
	c.eventually(func() error {
		for r, allowed := range want {
			review, err := client.SubjectAccessReviews().Create(c.t.Context(), r.review(user), metav1.CreateOptions{})
			if err != nil {
				return err
			}
			if review.Status.Allowed != allowed {
				return fmt.Errorf("%s may %s: %t", user, r, review.Status.Allowed)
			}
		}
		return nil
	})
}
