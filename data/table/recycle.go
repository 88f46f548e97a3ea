package table

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
)

// Buffers from 1 KiB to 256 KiB come in powers of two, so that one batch's fit the next.
const leastRecycled, mostRecycled = 10, 18

// recycled holds the first bytes of free buffers, by the logarithm of their size.
var recycled [mostRecycled + 1]sync.Pool

// newValues returns n zeros, in a recycled buffer if there is one.
func newValues[T arrow.FixedWidthType](n int) []T {
	var zero T
	width := int(unsafe.Sizeof(zero))
	class := bits.Len(uint(n*width - 1))
	if class < leastRecycled || class > mostRecycled {
		return make([]T, n)
	}
	first, found := recycled[class].Get().(*byte)
	if !found {
		return make([]T, n, 1<<class/width)
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(first)), 1<<class/width)[:n]
	clear(values)
	return values
}

// Recycle gives the memory of a record made by TweetRecord or CrashRecord to later ones, which spares
// a long run of batches the cost of fresh pages. Nothing may use the record or its strings afterwards.
func Recycle(record arrow.RecordBatch) {
	for _, column := range record.Columns() {
		recycle(column.Data())
	}
}

func recycle(data arrow.ArrayData) {
	for _, buffer := range data.Buffers()[1:] { // columns may share the first, which marks nulls
		if buffer == nil {
			continue
		}
		content := buffer.Bytes()
		if class := bits.Len(uint(cap(content))) - 1; class >= leastRecycled && class <= mostRecycled {
			recycled[class].Put(unsafe.SliceData(content))
		}
	}
	for _, child := range data.Children() {
		recycle(child)
	}
}
