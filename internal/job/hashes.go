package job

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// clockTick is the coarsest time that a file system keeps. A file younger than this could change again under the same time.
const clockTick = 2 * time.Second

// fileHash is a file's content hash, good for as long as its size and time stay the same.
type fileHash struct {
	Hash     string `json:"hash"`
	Bytes    int64  `json:"bytes"`
	Modified int64  `json:"modified"`
}

// hashFiles returns the hash of each file, reading only those that the state has no good hash for.
// A file that cannot be read has the zero hash, so it counts as changed, and its reader says what is wrong.
func (j *job) hashFiles(ctx context.Context, paths []string) ([]fileHash, error) {
	hashes := make([]fileHash, len(paths))
	err := parallel.Try(ctx, len(paths), func(_, i int) error {
		hashes[i], _ = hashFile(ctx, paths[i], j.state.Hashes[j.config.relative(paths[i])])
		return context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		j.state.Hashes[j.config.relative(path)] = hashes[i]
	}
	return hashes, nil
}

func hashFile(ctx context.Context, path string, cached fileHash) (fileHash, error) {
	info, err := os.Stat(path)
	if err != nil {
		return fileHash{}, err
	}
	found := fileHash{cached.Hash, info.Size(), info.ModTime().UnixNano()}
	if found == cached && found.Modified != 0 {
		return cached, nil
	}
	if time.Since(info.ModTime()).Abs() < clockTick {
		found.Modified = 0
	}
	file, err := os.Open(path)
	if err != nil {
		return fileHash{}, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return fileHash{}, err
	}
	found.Hash = fmt.Sprintf("%x", hash.Sum128().Bytes())
	return found, nil
}

// hashedPart is a part of a table with the hash of its content.
type hashedPart struct {
	dataset.Part
	hash string
}

// parts lists one of the job's tables, which need not exist yet.
func (j *job) parts(ctx context.Context, name string) ([]hashedPart, error) {
	listed, err := dataset.Parts(j.config.Path(name))
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(listed))
	for i, part := range listed {
		paths[i] = part.Path
	}
	hashes, err := j.hashFiles(ctx, paths)
	parts := make([]hashedPart, len(hashes))
	for i, hash := range hashes {
		parts[i] = hashedPart{listed[i], hash.Hash}
	}
	return parts, err
}

// contentOf returns one hash for the content of some parts.
func contentOf(parts []hashedPart) string {
	hashes := make([]string, len(parts))
	for i, part := range parts {
		hashes[i] = part.Name + part.hash
	}
	return digest(hashes)
}

// digest returns a hash of values that JSON can hold.
func digest(values ...any) string {
	hash := xxh3.New()
	_ = json.NewEncoder(hash).Encode(values) // the settings' checks have refused NaN
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}
