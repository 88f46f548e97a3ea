package report

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tweetloc/tweetloc/data/geo"
)

const (
	mapWidth      = 720
	scaleBarInset = 16
	// mostMarks of each layer are drawn, where it has most points. More would hide the density.
	mostMarks = 500
)

// shades run from no tweets to the most.
var shades = []colour{0xfafbfc, 0xe6eff7, 0xcde0f1, 0xabcde8, 0x83b5dc, 0x5b99cc, 0x3a7cb8}

// Map shows the density of tweets, with layers of marks over it.
type Map struct {
	Tweets Density
	Layers []Layer
}

// Layer is some points of one kind.
type Layer struct {
	Name   string
	Mark   Mark
	Points []geo.Point
}

// Mark is how a layer is drawn.
type Mark int

// The marks. An event's point comes from a tweet, so it is rounded to about 500 m.
const (
	Crash Mark = iota
	MatchedEvent
	UnmatchedEvent
	PendingEvent
)

var markColours = [...]colour{Crash: ink, MatchedEvent: 0x00875f, UnmatchedEvent: 0xd9480f, PendingEvent: 0x8e44ad}

// scale is the legend of the shades. Each step's text is the least count that has its colour.
type scale struct {
	Title string
	Steps []key
}

func (m Map) draw() (chart drawing, err error) {
	chart.Kind = "map"
	framed := m.Tweets
	if len(framed.counts) == 0 {
		framed = Density{}
		for _, layer := range m.Layers {
			for _, point := range layer.Points {
				framed.Add(point)
			}
		}
	}
	if len(framed.counts) == 0 {
		return chart, nil
	}
	v := viewOf(framed)
	cellWidth, cellHeight := v.cellKm()
	picture, steps, outside := m.shade(v)
	chart.Scale = &scale{fmt.Sprintf("Tweets in a cell of %s × %s km", roughly(cellWidth), roughly(cellHeight)), steps}
	if outside > 0 {
		chart.Scale.Title += fmt.Sprintf(" (%s off the map)", Count(outside))
	}
	widthKm := cellWidth * float64(v.columns)
	height := vg.Length(math.Round(mapWidth * cellHeight * float64(v.rows) / widthKm))
	chart.SVG, err = inlineSVG(mapWidth, height, func(c draw.Canvas) {
		c.DrawImage(c.Rectangle, picture)
		drawGraticule(c, v)
		for _, layer := range m.Layers {
			if len(layer.Points) > 0 {
				chart.Legend = append(chart.Legend, layer.draw(c, v))
			}
		}
		drawScaleBar(c, widthKm)
	})
	return chart, err
}

// roughly gives two figures.
func roughly(km float64) string {
	power := math.Pow(10, math.Floor(math.Log10(km))-1)
	if km = math.Round(km/power) * power; km >= 1000 {
		return Count(int(km))
	}
	return brief(km)
}

// shade returns a picture with a pixel for each cell of the view. Its shades rise by equal ratios.
func (m Map) shade(v view) (_ image.Image, steps []key, outside int64) {
	counts := make([]int64, v.columns*v.rows)
	for c, count := range m.Tweets.counts {
		if x, y, inside := v.place(m.Tweets.middle(c)); inside {
			counts[(v.rows-1-int(y*float64(v.rows)))*v.columns+int(x*float64(v.columns))] += count
		} else {
			outside += count
		}
	}
	most := float64(max(1, slices.Max(counts)))
	var floors []int64
	for i := range len(shades) - 1 {
		if floor := roundStep(math.Pow(most, float64(i)/float64(len(shades)))); floor <= most {
			floors = append(floors, int64(floor))
		}
	}
	floors = slices.Compact(floors)
	colours := color.Palette{shades[0]}
	for i, floor := range floors {
		shade := shades[(i+1)*(len(shades)-1)/len(floors)]
		colours, steps = append(colours, shade), append(steps, key{Colour: shade.css(), Text: brief(float64(floor)) + "+"})
	}
	picture := image.NewPaletted(image.Rect(0, 0, v.columns, v.rows), colours)
	for i, count := range counts {
		reached, _ := slices.BinarySearch(floors, count+1)
		picture.Pix[i] = uint8(reached)
	}
	return picture, steps, outside
}

func (l Layer) draw(c draw.Canvas, v view) key {
	entry, radius := key{"ring", markColours[l.Mark].css(), l.Name + ": " + Count(len(l.Points))}, vg.Length(3.6)
	if l.Mark == Crash {
		entry.Shape, radius = "dot", 1.5
	}
	var spots []vg.Point
	counts := map[vg.Point]int{}
	for _, point := range l.Points {
		if l.Mark != Crash {
			point = point.Rounded()
		}
		if x, y, inside := v.place(point); inside {
			spot := vg.Point{X: snapped(c.X(x)), Y: snapped(c.Y(y))}
			if counts[spot]++; counts[spot] == 1 {
				spots = append(spots, spot)
			}
		}
	}
	slices.SortStableFunc(spots, func(a, b vg.Point) int { return counts[b] - counts[a] })
	var circles vg.Path
	shown := 0
	for _, spot := range spots[:min(len(spots), mostMarks)] {
		size := radius * vg.Length(min(2, math.Pow(float64(counts[spot]), 0.25)))
		circles.Move(vg.Point{X: spot.X + size, Y: spot.Y})
		circles.Arc(spot, size, 0, 2*math.Pi)
		shown += counts[spot]
	}
	if shown < len(l.Points) {
		entry.Text += fmt.Sprintf(" (%s shown)", Count(shown))
	}
	c.SetLineStyle(draw.LineStyle{Color: markColours[l.Mark], Width: 1.4})
	if l.Mark == Crash {
		c.Fill(circles)
	} else {
		c.Stroke(circles)
	}
	return entry
}

// snapped makes one mark of those that would all but cover each other.
func snapped(position vg.Length) vg.Length { return 4 * vg.Length(math.Round(float64(position)/4)) }

func drawGraticule(c draw.Canvas, v view) {
	const bare = 0.08 // of the map, at each end, has no label
	line := draw.LineStyle{Color: soft.withAlpha(0x38), Width: 0.5}
	for _, lon := range multiples(roundStep(v.width()/5), v.west+bare*v.width(), v.west+(1-2*bare)*v.width()) {
		x := c.X((lon - v.west) / v.width())
		c.StrokeLine2(line, x, 0, x, c.Max.Y)
		c.FillText(lettering(soft, 10, text.XLeft, text.YBottom), vg.Point{X: x + 3, Y: 3}, degrees(math.Remainder(lon, 360), "E", "W"))
	}
	for _, lat := range multiples(roundStep(v.height()/5), v.south+2*bare*v.height(), v.south+(1-bare)*v.height()) {
		y := c.Y((lat - v.south) / v.height())
		c.StrokeLine2(line, 0, y, c.Max.X, y)
		c.FillText(lettering(soft, 10, text.XLeft, text.YBottom), vg.Point{X: 4, Y: y + 2}, degrees(lat, "N", "S"))
	}
}

func degrees(value float64, positive, negative string) string {
	if value < 0 {
		return brief(-value) + "°" + negative
	}
	return brief(value) + "°" + positive
}

func drawScaleBar(c draw.Canvas, widthKm float64) {
	km := roundStep(widthKm / 10)
	length := c.X(km / widthKm)
	left, y := c.Max.X-scaleBarInset-length, vg.Length(2*scaleBarInset)
	fill(c, white, left-1.5, y-1.5, length+3, 7)
	fill(c, ink, left, y, length, 4)
	c.FillText(lettering(ink, 12, text.XLeft, text.YBottom), vg.Point{X: left, Y: y + 7}, roughly(km)+" km")
}
