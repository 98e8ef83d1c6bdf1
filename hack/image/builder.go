package main

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/pem"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// builder assembles the image. It records no time and nothing of the host, so
// the same binaries give the same digest.
type builder struct {
	version string
	// only is the one architecture to build for, or "" for all.
	only    string
	compile func(ctx context.Context, arch, version string) ([]byte, error)
}

func (b builder) index(ctx context.Context) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	architectures := []string{"amd64", "arm64"}
	if b.only != "" {
		architectures = []string{b.only}
	}
	for _, arch := range architectures {
		image, err := b.image(ctx, arch)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}
	return index, nil
}

func (b builder) image(ctx context.Context, arch string) (v1.Image, error) {
	binary, err := b.compile(ctx, arch, b.version)
	if err != nil {
		return nil, err
	}
	layer, err := filesystem(binary)
	if err != nil {
		return nil, err
	}
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err = mutate.ConfigFile(image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/kuo"},
			User:       "65532:65532", // A number, so that the kubelet can tell that it is not root.
			Labels: map[string]string{
				"org.opencontainers.image.title":    "kuo",
				"org.opencontainers.image.version":  b.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// filesystem returns the image's only layer. Time zones are in the binary.
func filesystem(binary []byte) (v1.Layer, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, file := range []struct {
		name    string // A trailing slash makes a folder.
		mode    int64
		content []byte
	}{
		{"etc/", 0o755, nil},
		{"etc/ssl/", 0o755, nil},
		{"etc/ssl/certs/", 0o755, nil},
		{"etc/ssl/certs/ca-certificates.crt", 0o644, authorities()},
		{"kuo", 0o755, binary},
	} {
		if err := w.WriteHeader(&tar.Header{Name: file.name, Mode: file.mode, Size: int64(len(file.content))}); err != nil {
			return nil, err
		}
		if _, err := w.Write(file.content); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

// authorities returns Mozilla's roots as PEM, without those that it trusts only
// under a condition, which PEM cannot express.
func authorities() (roots []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}
