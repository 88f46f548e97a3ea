package classifiers

import (
	"math"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/linear"
)

const (
	topicCount = 32
	// topicValue scales the topics against the terms, and so says how far words with like company share their weight.
	topicValue = 0.3
	// leastTextsATopicWord leaves out words whose company is mere chance.
	leastTextsATopicWord = 3
)

// topics place words by the company that they keep, through latent semantic analysis. What a regression
// learns of "crash" then carries over to "collision", of which the labels alone say too little.
type topics struct {
	terms   []int32             // by word
	vectors []float32           // topicCount for each word, of length 1
	sums    []float32           // topicCount for each example: the sum of its words' vectors
	mean    [topicCount]float32 // of the sums, which a regression fits in fewer steps without it
}

// findTopics reads no label, and only one copy of each text.
func (set *trainingSet) findTopics() topics {
	texts := make([]int, set.counts.Width)
	for _, row := range set.distinct {
		for _, entry := range set.counts.Rows[row] {
			texts[entry.Index]++
		}
	}
	var t topics
	wordOf := make([]int32, set.counts.Width)
	for term, text := range set.blank.Vocabulary.Terms() {
		if wordOf[term] = -1; isWord(text) && texts[term] >= leastTextsATopicWord {
			wordOf[term], t.terms = int32(len(t.terms)), append(t.terms, int32(term))
		}
	}
	words := sparse.Build(len(set.examples), len(t.terms), func(words sparse.Vector, row int) sparse.Vector {
		words = words[:0]
		for _, entry := range set.counts.Rows[row] {
			if word := wordOf[entry.Index]; word >= 0 {
				words = append(words, sparse.Entry{Index: word, Value: 1})
			}
		}
		return words
	})
	// Long texts and common words would otherwise decide every topic.
	damped := sparse.Build(len(set.distinct), len(t.terms), func(vector sparse.Vector, i int) sparse.Vector {
		vector = append(vector[:0], words.Rows[set.distinct[i]]...)
		for j, word := range vector {
			vector[j].Value = float32(1 / math.Sqrt(float64(len(vector))*math.Sqrt(float64(texts[t.terms[word.Index]]))))
		}
		return vector
	})
	t.vectors = mainDirections(damped, set.seed)
	t.sums = product(words, t.vectors)
	for i, sum := range t.sums {
		t.mean[i%topicCount] += sum / float32(len(set.examples))
	}
	return t
}

// appendTo adds to each example's vector the sum of its words' vectors.
func (t topics) appendTo(vectors sparse.Matrix) sparse.Matrix {
	return sparse.Build(len(vectors.Rows), vectors.Width+topicCount, func(vector sparse.Vector, row int) sparse.Vector {
		vector = append(vector[:0], vectors.Rows[row]...)
		for topic, sum := range t.sums[row*topicCount:][:topicCount] {
			vector = append(vector, sparse.Entry{Index: int32(vectors.Width + topic), Value: topicValue * (sum - t.mean[topic])})
		}
		return vector
	})
}

// moveToWords turns a model of vectors from appendTo into one of their terms alone that gives the same scores.
func (t topics) moveToWords(learnt linear.Model) linear.Model {
	classes := learnt.Classes()
	ofTerms := len(learnt.Weights) - topicCount*classes
	for i, weight := range learnt.Weights[ofTerms:] {
		topic, class := i/classes, i%classes
		learnt.Bias[class] -= topicValue * t.mean[topic] * weight
		for word, term := range t.terms {
			learnt.Weights[int(term)*classes+class] += topicValue / wordValue * t.vectors[word*topicCount+topic] * weight
		}
	}
	learnt.Weights = learnt.Weights[:ofTerms]
	return learnt
}
