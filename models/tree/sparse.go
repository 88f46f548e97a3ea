package tree

import "sync"

// Sparse holds compressed sparse rows: row i has Values[k] in column Columns[k] for k from Starts[i]
// up to Starts[i+1], each column at most once, and zero elsewhere.
type Sparse struct {
	Starts  []int
	Columns []int32
	Values  []float32
}

// chains lays trees out for sparse rows, which take the side of zero at nearly every node. A chain is the nodes that a
// row of zeros would pass, in a run, so a row glides along it until it has a value. It ends in a feature that every row has.
type chains struct {
	roots    []int32 // each tree's first link; -1 for one with the nodes of the tree before, as a forest's classes have
	features []int32 // of each link
	links    []link
	rows     sync.Pool // of *[]float32: zero for each feature, then the one that ends chains
}

// cachedLinks is about how many links, with their leaves, the second cache holds.
const cachedLinks = 8192

type link struct {
	threshold   float64
	turn        int32 // the chain of the side that zero does not take, or at a chain's end, ^leaf
	missingLeft bool
}

func newChains(w *walker, features int) *chains {
	size := 0
	for i, t := range w.trees {
		if !w.repeats[i] {
			size += len(t.Nodes) + len(t.Leaves)
		}
	}
	c := &chains{features: make([]int32, 0, size), links: make([]link, 0, size)}
	c.rows.New = func() any { return new(append(make([]float32, features, features+1), 1)) }
	for i, t := range w.trees {
		if w.repeats[i] {
			c.roots = append(c.roots, -1)
			continue
		}
		root := len(c.links)
		c.roots = append(c.roots, int32(root))
		c.add(t, t.root(), int32(features))
		for at := root; at < len(c.links); at++ {
			if c.features[at] != int32(features) {
				child := c.links[at].turn
				c.links[at].turn = int32(len(c.links))
				c.add(t, child, int32(features))
			}
		}
	}
	return c
}

// add appends the chain that starts at a node or leaf, with its turns still naming children in the tree.
func (c *chains) add(t Tree, at, end int32) {
	for at >= 0 {
		node := &t.Nodes[at]
		at = node.child(0)
		c.features = append(c.features, node.Feature)
		c.links = append(c.links, link{node.Threshold, node.Left + node.Right - at, node.MissingLeft})
	}
	c.features, c.links = append(c.features, end), append(c.links, link{turn: at})
}

func (c *chains) leaf(at int32, values []float32) int32 {
	for {
		for values[c.features[at]] == 0 {
			at++
		}
		l := &c.links[at]
		if l.turn < 0 {
			return ^l.turn
		}
		if goesLeft(float64(values[c.features[at]]), l.threshold, l.missingLeft) == (0 <= l.threshold) {
			at++
		} else {
			at = l.turn
		}
	}
}

func (w *walker) ScoreSparse(rows Sparse, out []float64) {
	clear(out)
	c := w.chains()
	pooled := c.rows.Get().(*[]float32)
	defer c.rows.Put(pooled)
	values := *pooled
	// Laying a row out again for each few trees costs less than fetching all trees from memory for each row.
	for first, end := 0, 0; first < len(c.roots); first = end {
		for end < len(c.roots) && c.roots[end] < c.roots[first]+cachedLinks {
			end++
		}
		for row := range len(out) / w.outputs {
			columns := rows.Columns[rows.Starts[row]:rows.Starts[row+1]]
			for k, column := range columns {
				values[:len(values)-1][column] = rows.Values[rows.Starts[row]+k]
			}
			var leaf int32
			for i := first; i < end; i++ {
				if c.roots[i] >= 0 {
					leaf = c.leaf(c.roots[i], values)
				}
				out[row*w.outputs+i%w.outputs] += w.trees[i].Leaves[leaf].Value
			}
			for _, column := range columns {
				values[column] = 0
			}
		}
	}
}
