package index

// Unknown is the number of a hash that a Vocabulary does not hold.
const Unknown = -1

// Vocabulary numbers well-mixed hashes in the order of their arrival. The zero value is empty.
// It is a table of its own because it fills several times faster than a map, and loading a model waits for it.
type Vocabulary struct {
	hashes []uint64
	slots  []int32 // a number plus one, found by linear probing; the length is a power of two
}

// Len returns the number of distinct hashes.
func (v *Vocabulary) Len() int { return len(v.hashes) }

// Hash returns the hash that has the given number.
func (v *Vocabulary) Hash(number int32) uint64 { return v.hashes[number] }

// Find returns a hash's number, or Unknown.
func (v *Vocabulary) Find(hash uint64) int32 {
	if len(v.slots) == 0 {
		return Unknown
	}
	return *v.slot(hash) - 1
}

// Add returns a hash's number, giving it the next one if it is new.
func (v *Vocabulary) Add(hash uint64) int32 {
	if 2*len(v.hashes) >= len(v.slots) {
		v.slots = make([]int32, max(1024, 4*len(v.slots)))
		for number, known := range v.hashes {
			*v.slot(known) = int32(number) + 1
		}
	}
	slot := v.slot(hash)
	if *slot == 0 {
		v.hashes = append(v.hashes, hash)
		*slot = int32(len(v.hashes))
	}
	return *slot - 1
}

func (v *Vocabulary) slot(hash uint64) *int32 {
	mask := uint64(len(v.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if number := v.slots[at]; number == 0 || v.hashes[number-1] == hash {
			return &v.slots[at]
		}
	}
}
