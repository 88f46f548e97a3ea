package index

import "math"

// queryVector describes the terms of a query that some document has.
type queryVector struct{ length, highestCount, norm float64 }

// searchAll scores every document that shares a term with the query.
func (s *Searcher) searchAll(request *Request) {
	x, model := s.index, request.Model
	if s.scores == nil {
		s.scores, s.seen, s.touched = make([]float64, x.Len()), make([]bool, x.Len()), make([]int32, 0, x.Len()+1)
	}
	stats := statistics{documents: float64(request.Before), length: float64(x.ends[request.Before])}
	for terms := request.Terms; len(terms) > 0; terms = terms[firstRun(terms):] {
		stats.mostInQuery = max(stats.mostInQuery, float64(firstRun(terms)))
	}
	var queryLength, querySquares float64
	for terms := request.Terms; len(terms) > 0; terms = terms[firstRun(terms):] {
		documents, counts := x.Postings(terms[0], request.Before)
		if request.Postings != nil {
			documents, counts = request.Postings(terms[0])
		}
		if len(documents) == 0 {
			continue
		}
		occurrences := 0
		for _, count := range counts {
			occurrences += int(count)
		}
		stats.holders, stats.occurrences, stats.inQuery = float64(len(documents)), float64(occurrences), float64(firstRun(terms))
		weight := model.termWeight(&stats)
		queryLength, querySquares = queryLength+stats.inQuery, querySquares+stats.inQuery*weight
		s.addTerm(model, &stats, weight, documents, counts)
	}
	s.selectTouched(request, &queryVector{queryLength, stats.mostInQuery, math.Sqrt(querySquares)})
}

func (s *Searcher) addTerm(model Model, stats *statistics, weight float64, documents, counts []int32) {
	var byLength [64]float64 // nearly every tweet is short and has a term once, so few weights differ
	touched, n := s.touched[:cap(s.touched)], len(s.touched)
	for i, document := range documents {
		length, gain := s.index.length(document), 0.0
		usual := counts[i] == 1 && length < int64(len(byLength))
		if usual {
			gain = byLength[length]
		}
		if gain == 0 {
			if gain = weight * model.documentWeight(stats, float64(counts[i]), float64(length)); usual {
				byLength[length] = gain
			}
		}
		s.scores[document] += gain
		touched[n] = document
		n += oneIf(!s.seen[document])
		s.seen[document] = true
	}
	s.touched = touched[:n]
}

// selectTouched finishes the scores, picks the best and clears them all.
func (s *Searcher) selectTouched(request *Request, query *queryVector) {
	tfidf, dirichlet := request.Model.Formula == TFIDF, request.Model.Formula == Dirichlet
	for _, document := range s.touched {
		score := s.scores[document]
		s.scores[document], s.seen[document] = 0, false
		if tfidf {
			score = s.cosine(document, request.Before, score, query)
		} else if dirichlet && keyOf(ordered(score), document) > s.best.floor { // the length can only lower it
			score -= query.length * math.Log1p(float64(s.index.length(document))/request.Model.Mu)
		}
		if key := keyOf(ordered(score), document); key > s.best.floor {
			s.best.offer(key, request.Admit)
		}
	}
	s.touched = s.touched[:0]
	for _, key := range s.best.sorted() {
		s.hits = append(s.hits, Hit{documentOf(key), unordered(scoreOf(key))})
	}
}

// ordered maps scores to whole numbers in the same order.
func ordered(score float64) uint32 {
	bits := math.Float32bits(float32(score))
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

func unordered(bits uint32) float32 {
	return math.Float32frombits(bits ^ (uint32(int32(^bits)>>31) | 1<<31))
}
