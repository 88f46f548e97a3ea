package intake

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/data/geo"
)

// impossible stands for a position that was given but cannot be read.
var impossible = geo.Point{Lat: math.Inf(1)}

// Point returns the point of a latitude and a longitude. One that is given but is 0,0, impossible
// or unreadable is counted. Either way an unknown point is the zero Point.
func (c *Counts) Point(lat, lon string) geo.Point {
	if lat == "" && lon == "" {
		return geo.Point{}
	}
	return c.check(geo.Point{Lat: degrees(lat, 'N', 'S'), Lon: degrees(lon, 'E', 'W')})
}

func (c *Counts) check(point geo.Point) geo.Point {
	if point.Valid() {
		c.Points++
		return point
	}
	c.BadPoints++
	return geo.Point{}
}

// degrees reads a number with a decimal point or comma, and perhaps a hemisphere after it.
func degrees(text string, positive, negative byte) float64 {
	if value, err := parseFloat(text); err == nil {
		return value
	}
	sign := 1.0
	if strings.HasSuffix(text, string(negative)) {
		sign = -1
	}
	text = strings.Trim(text, "'° \u00a0"+string(positive)+string(negative))
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(text, ",", ".", 1), "−", "-", 1), 64)
	if err != nil {
		return impossible.Lat
	}
	return sign * value
}

// parseFloat is strconv.ParseFloat with a quick way for plain decimals. Up to 15 digits and their
// power of ten are exact as floats, so one division rounds correctly.
func parseFloat(text string) (float64, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	whole, point := 0, -1
	for i := 0; i < len(unsigned) && len(unsigned) <= 16; i++ {
		if digit := unsigned[i] - '0'; digit < 10 {
			whole = whole*10 + int(digit)
		} else if unsigned[i] == '.' && point < 0 {
			point = i
		} else {
			return strconv.ParseFloat(text, 64)
		}
	}
	if point <= 0 {
		return strconv.ParseFloat(text, 64)
	}
	value := float64(whole) / math.Pow10(len(unsigned)-point-1)
	if negative {
		value = -value
	}
	return value, nil
}

// Axes says which of a pair of coordinates comes first.
type Axes int

// The orders of a pair.
const (
	ByForm Axes = iota // longitude first in GeoJSON, WKT, a list or "lon lat"; latitude first in "(lat, lon)" and "lat, lon"
	LonLat
	LatLon
)

// mongoNumber is a number in MongoDB's canonical JSON.
var mongoNumber = regexp.MustCompile(`\{\s*"\$number\w+"\s*:\s*("[^"]*")\s*\}`)

// Pair is Point for both coordinates in one text. A text that holds no pair, such as an address or a polygon, is no point.
func (c *Counts) Pair(text string, axes Axes) geo.Point {
	if text == "" {
		return geo.Point{}
	}
	if list, found := strings.CutPrefix(text, `{"type":"Point","coordinates":`); found && axes != LatLon { // nearly all are
		if numbers := Numbers(make([]float64, 0, 2), list); len(numbers) == 2 {
			return c.check(geo.Point{Lat: numbers[1], Lon: numbers[0]})
		}
	}
	text = strings.TrimPrefix(text, "loc:") // as TAGS writes it
	if strings.Contains(text, "$number") {
		text = mongoNumber.ReplaceAllString(text, "$1")
	}
	lower := strings.ToLower(text)
	if lat, lon := numberAfter(lower, "lat"), numberAfter(lower, "lon", "lng"); lat != "" && lon != "" {
		return c.Point(lat, lon)
	}
	if x, y := numberAfter(lower, `"x"`), numberAfter(lower, `"y"`); x != "" && y != "" {
		return c.Point(y, x)
	}
	typed := strings.Contains(lower, "point") && !strings.Contains(lower, "multi") && strings.ContainsAny(text, "([")
	if _, list, found := strings.Cut(text, "["); found {
		text, _, _ = strings.Cut(list, "]")
		text = "[" + text
	} else if open := strings.LastIndexByte(text, '('); open >= 0 { // after an address, or an SRID
		text = text[open:]
	}
	var room [4]float64
	numbers := Numbers(room[:0], text)
	if len(numbers) < 2 || len(numbers) > 2 && !typed || strings.Trim(text, "0123456789+-.,;|eE()[]\"' \t\r\n") != "" || strings.Count(text, "[") > 1 {
		return geo.Point{}
	}
	if axes == LatLon || axes == ByForm && !typed && text[0] != '[' && strings.ContainsAny(text, ",;") {
		return c.check(geo.Point{Lat: numbers[0], Lon: numbers[1]})
	}
	return c.check(geo.Point{Lat: numbers[1], Lon: numbers[0]})
}

// numberAfter returns the number given for a name that starts with one of the prefixes, as in {"latitude": 1.5}.
func numberAfter(text string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if _, rest, found := strings.Cut(text, prefix); found {
			rest = strings.TrimLeft(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"), `"':= `)
			return rest[:numberLength(rest)]
		}
	}
	return ""
}

// Numbers appends the numbers that stand anywhere in text.
func Numbers(numbers []float64, text string) []float64 {
	for text != "" {
		length := numberLength(text)
		if length > 0 {
			if number, err := parseFloat(text[:length]); err == nil {
				numbers = append(numbers, number)
			}
		}
		text = text[max(length, 1):]
	}
	return numbers
}

func numberLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c-'0' > 9 && c != '-' && c != '.' && (i == 0 || c|0x20 != 'e' && c != '+') {
			return i
		}
	}
	return len(text)
}
