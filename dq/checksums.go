package dq

// WithChecksums suits a slow link. When same_rows compares two databases, each first sums the hashes of
// its rows by range, and only the ranges that differ are read; if most do, all rows are. The answer is
// the same, and the databases work harder for it. It is off by default.
func WithChecksums(on bool) Option { return option(func(s *settings) { s.checksums = on }) }
