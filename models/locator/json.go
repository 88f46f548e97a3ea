package locator

import (
	"encoding/json"
	"math"
)

// MarshalJSON gives an answer the names of the located table's columns, with null for what is unknown.
// Plain encoding would fail on a confidence of NaN, and put a tweet without a point at 0,0.
func (a Answer) MarshalJSON() ([]byte, error) {
	row := struct {
		Lat        *float64     `json:"lat"`
		Lon        *float64     `json:"lon"`
		Source     *string      `json:"location_source"`
		Confidence *float64     `json:"confidence"`
		Why        *Explanation `json:"why,omitempty"`
	}{Why: a.Why}
	if a.Point.Valid() {
		row.Lat, row.Lon, row.Source = &a.Point.Lat, &a.Point.Lon, &a.Source
	}
	if !math.IsNaN(a.Confidence) {
		row.Confidence = &a.Confidence
	}
	return json.Marshal(row)
}
