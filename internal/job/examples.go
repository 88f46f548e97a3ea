package job

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
)

// examples is a set of training examples, each known only by a hash, in ascending order.
type examples []uint64

func examplesOf[T any](rows []T, hash func(T) uint64) examples {
	set := make(examples, len(rows))
	for i, row := range rows {
		set[i] = hash(row)
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (e examples) has(hash uint64) bool {
	_, found := slices.BinarySearch(e, hash)
	return found
}

func (e examples) within(all examples) bool {
	return !slices.ContainsFunc(e, func(hash uint64) bool { return !all.has(hash) })
}

func (e examples) bytes() []byte {
	content, _ := binary.Append(nil, binary.LittleEndian, []uint64(e)) // integers always encode
	return content
}

func (j *job) readExamples(v *Version) (examples, error) {
	path := j.versionPath(v) + examplesSuffix
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	set := make(examples, len(content)/8)
	if _, err := binary.Decode(content, binary.LittleEndian, []uint64(set)); err != nil || !slices.IsSorted(set) {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return set, nil
}
