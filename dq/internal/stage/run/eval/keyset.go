package eval

import (
	"bytes"
	"hash/maphash"
)

// keySet records which keys have been seen, and which of those more than once. A Go map of millions of strings is
// several times slower, because it reads every key again when it grows, and the collector follows every key.
type keySet struct {
	room    *allowance
	seed    maphash.Seed
	slots   []keySlot // at most three quarters full; its length is a power of two
	text    []byte    // all the keys, one after another
	ends    []int     // key n, from 1, is text[ends[n-1]:ends[n]]
	again   []bool    // again[n] is true if key n was seen more than once
	repeats int64     // the number of keys seen more than once
	waiting *keyBatch // see addSoon
}

type keySlot struct{ hash, n uint32 } // n is 0 if the slot is free

func newKeySet(room *allowance) *keySet {
	return &keySet{
		room: room, seed: maphash.MakeSeed(), slots: make([]keySlot, 4), ends: []int{0}, again: []bool{false},
	}
}

func (s *keySet) len() int64 { return int64(len(s.ends) - 1) }

func (s *keySet) has(key []byte) bool { return s.find(key, s.hash(key)).n != 0 }

func (s *keySet) isRepeated(key []byte) bool { return s.again[s.find(key, s.hash(key)).n] }

func (s *keySet) hash(key []byte) uint32 { return uint32(maphash.Bytes(s.seed, key)) }

// find returns the slot of a key, or the free slot in which it belongs.
func (s *keySet) find(key []byte, hash uint32) *keySlot {
	for i := hash; ; i++ {
		slot := &s.slots[int(i)&(len(s.slots)-1)]
		if slot.n == 0 || (slot.hash == hash && bytes.Equal(key, s.text[s.ends[slot.n-1]:s.ends[slot.n]])) {
			return slot
		}
	}
}

// add reports whether the key had been seen before.
func (s *keySet) add(key []byte) bool { return s.insert(key, s.hash(key)) }

func (s *keySet) insert(key []byte, hash uint32) bool {
	slot := s.find(key, hash)
	seen := slot.n != 0
	if seen && !s.again[slot.n] {
		s.again[slot.n] = true
		s.repeats++
	} else if !seen && s.room.take() {
		*slot = keySlot{hash, uint32(len(s.ends))}
		s.text = append(doubled(s.text, len(key)), key...)
		s.ends = append(doubled(s.ends, 1), len(s.text))
		s.again = append(s.again, false)
		s.grow()
	}
	return seen
}

// keyBatch is keys that have not been added to their set yet.
type keyBatch struct {
	keys   [64][]byte
	hashes [64]uint32
	n      int
	loaded uint32 // It is never read, but it keeps the compiler from removing the loads in flush.
}

// cachedSlots is the size of a table that still fits in the processor's cache.
const cachedSlots = 1 << 14

// addSoon is like add, but the key may wait for flush. The processor fetches the slots of a batch from memory at the
// same time, which is several times faster for a large set.
func (s *keySet) addSoon(key []byte) {
	if len(s.slots) <= cachedSlots {
		s.add(key)
		return
	}
	if s.waiting == nil {
		s.waiting = new(keyBatch)
	}
	b := s.waiting
	b.keys[b.n] = append(b.keys[b.n][:0], key...)
	b.hashes[b.n] = s.hash(key)
	b.n++
	if b.n == len(b.keys) {
		s.flush()
	}
}

func (s *keySet) flush() {
	b := s.waiting
	if b == nil {
		return
	}
	for _, hash := range b.hashes[:b.n] {
		b.loaded += s.slots[int(hash)&(len(s.slots)-1)].n
	}
	for i, key := range b.keys[:b.n] {
		s.insert(key, b.hashes[i])
	}
	b.n = 0
}

// doubled makes room for n more items. Append would grow a long slice by only a quarter, and so copy it more often.
func doubled[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+n), list...)
}

func (s *keySet) grow() {
	if 4*s.len() < 3*int64(len(s.slots)) {
		return
	}
	old := s.slots
	s.slots = make([]keySlot, 2*len(old))
	mask := len(s.slots) - 1
	for _, slot := range old {
		if slot.n == 0 {
			continue
		}
		i := int(slot.hash) & mask
		for s.slots[i].n != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}
