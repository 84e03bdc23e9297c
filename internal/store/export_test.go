package store

// LimitMemory makes the builder turn to its spool after that many bytes.
func (b *Builder) LimitMemory(bytes int64) { b.shelf.memoryLeft.Store(bytes) }
