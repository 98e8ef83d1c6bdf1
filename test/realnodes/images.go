package realnodes

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Every node has these images, and can pull no other.
const (
	// KuoImage is what hack/image builds, under the name that the manifests have.
	KuoImage = "registry.invalid/kuo:build-your-own"
	// StandInImage runs the program in standin/. kuo reads the tag as TiDB Operator's version.
	StandInImage = "registry.invalid/stand-in:v1.6.6"
)

const imagesFile = "images.tar"

// buildImages writes both images into one archive in dir.
func buildImages(ctx context.Context, dir string) error {
	root, err := run(exec.CommandContext(ctx, "go", "list", "-m", "-f={{.Dir}}"))
	if err != nil {
		return err
	}
	kuo, errKuo := buildKuo(ctx, root, filepath.Join(dir, "layout"))
	standIn, errStandIn := buildStandIn(ctx, root, filepath.Join(dir, "standin"))
	if err := errors.Join(errKuo, errStandIn); err != nil {
		return err
	}
	images := map[name.Reference]v1.Image{name.MustParseReference(KuoImage): kuo, name.MustParseReference(StandInImage): standIn}
	return tarball.MultiRefWriteToFile(filepath.Join(dir, imagesFile), images)
}

func buildKuo(ctx context.Context, root, dir string) (v1.Image, error) {
	if _, err := run(exec.CommandContext(ctx, "go", "run", "-C", root, "./hack/image", "-arch="+runtime.GOARCH, "-layout="+dir)); err != nil {
		return nil, err
	}
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, err
	}
	// The layout's one entry is the index of the architectures.
	for {
		entries, err := partial.Manifests(index)
		if err != nil {
			return nil, err
		}
		if image, found := entries[0].(v1.Image); found {
			return image, nil
		}
		index = entries[0].(v1.ImageIndex)
	}
}

func buildStandIn(ctx context.Context, root, program string) (v1.Image, error) {
	build := exec.CommandContext(ctx, "go", "build", "-C", root, "-trimpath", "-ldflags=-s -w", "-o", program, "./test/realnodes/standin")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if _, err := run(build); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	errHeader := w.WriteHeader(&tar.Header{Name: "standin", Mode: 0o755, Size: int64(len(binary))})
	_, errContent := w.Write(binary)
	if err := errors.Join(errHeader, errContent, w.Close()); err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/standin"}, User: "65535:65535"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, static.NewLayer(archive.Bytes(), types.DockerUncompressedLayer))
}
