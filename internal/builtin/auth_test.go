package builtin

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	"k8s.io/klog/v2/ktesting"
)

// tokens is an API server that knows these tokens, and fails on any other.
type tokens map[string]authenticationv1.TokenReviewStatus

func (known tokens) Create(_ context.Context, review *authenticationv1.TokenReview, _ metav1.CreateOptions) (*authenticationv1.TokenReview, error) {
	status, ok := known[review.Spec.Token]
	if !ok {
		return nil, errors.New("no answer about " + review.Spec.Token)
	}
	return &authenticationv1.TokenReview{Status: status}, nil
}

func TestAuthenticator(t *testing.T) {
	of := func(user string, audiences ...string) authenticationv1.TokenReviewStatus {
		return authenticationv1.TokenReviewStatus{Authenticated: true, User: authenticationv1.UserInfo{Username: user}, Audiences: audiences}
	}
	expired := of("kuo", "backend")
	expired.Authenticated, expired.Error = false, "secret-expired has expired"
	guard := Authenticator{User: "kuo", Audience: "backend", Reviews: tokens{
		"secret-good":     of("kuo", "vault", "backend"),
		"secret-expired":  expired,
		"secret-vault":    of("kuo", "vault"),
		"secret-anywhere": of("kuo"),
		"secret-other":    of("kuo2", "backend"),
	}}
	const remedy = "--backend-token-file"
	for header, want := range map[string]struct {
		status int
		says   string
	}{
		"Bearer secret-good":      {http.StatusTeapot, ""},
		"bearer  secret-good":     {http.StatusTeapot, ""},
		"":                        {http.StatusUnauthorized, remedy},
		"Bearer ":                 {http.StatusUnauthorized, remedy},
		"Basic secret-good":       {http.StatusUnauthorized, remedy},
		"Bearer secret-good more": {http.StatusUnauthorized, remedy},
		"Bearer secret-expired":   {http.StatusUnauthorized, remedy},
		"Bearer secret-vault":     {http.StatusUnauthorized, remedy},
		"Bearer secret-anywhere":  {http.StatusUnauthorized, remedy},
		"Bearer secret-other":     {http.StatusForbidden, "--allow-user"},
		"Bearer secret-unchecked": {http.StatusServiceUnavailable, "try again"},
	} {
		t.Run(header, func(t *testing.T) {
			logger := ktesting.NewLogger(t, ktesting.NewConfig(ktesting.BufferLogs(true)))
			r := httptest.NewRequestWithContext(klog.NewContext(t.Context(), logger), http.MethodGet, "/", nil)
			r.Header.Set("Authorization", header)
			reply, passed := httptest.NewRecorder(), false
			guard.Protect(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				passed = true
				w.WriteHeader(http.StatusTeapot)
			})).ServeHTTP(reply, r)

			assert.Equal(t, want.status, reply.Code)
			assert.Equal(t, want.status == http.StatusTeapot, passed)
			assert.Contains(t, reply.Body.String(), want.says)
			log := logger.GetSink().(ktesting.Underlier).GetBuffer().String()
			assert.Equal(t, want.status == http.StatusServiceUnavailable, log != "")
			assert.NotContains(t, reply.Body.String()+log, "secret-")
		})
	}
}
