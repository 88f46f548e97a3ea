package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MostSeries is how many lines of one chart have a colour of their own.
const MostSeries = 8

const linesHeight = 250

// Lines is a chart of one number against another.
type Lines struct {
	X, Y   Axis
	Series []Series
}

// Axis is one side of a chart.
type Axis struct {
	Label string
	Unit  Unit
}

// Series is one line.
type Series struct {
	Name string
	// Reference marks what the others are measured against. It is grey and dashed.
	Reference bool

	points, low, high plotter.XYs
}

// Add appends a point, unless a coordinate is NaN or infinite.
func (s *Series) Add(x, y float64) {
	if !math.IsNaN(x+y) && !math.IsInf(x+y, 0) {
		s.points = append(s.points, plotter.XY{X: x, Y: y})
	}
}

// AddRange appends a point with an interval about it, which is drawn as a band.
func (s *Series) AddRange(x, y, low, high float64) {
	s.Add(x, y)
	s.low, s.high = append(s.low, plotter.XY{X: x, Y: low}), append(s.high, plotter.XY{X: x, Y: high})
}

func (l Lines) draw() (chart drawing, err error) {
	chart.Kind = "lines"
	p := plot.New()
	p.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Horizontal = draw.LineStyle{Color: faint, Width: 0.8}
	grid.Vertical = grid.Horizontal
	p.Add(grid)
	measured, anything := 0, false
	for _, series := range l.Series {
		c, shape := soft, "dashes"
		if !series.Reference {
			c, shape, anything = palette[measured%MostSeries], "line", anything || len(series.points) > 0
			measured++
		}
		if len(series.points) == 0 {
			continue
		}
		if err := series.addTo(p, c); err != nil {
			return chart, err
		}
		if series.Name != "" {
			chart.Legend = append(chart.Legend, key{shape, c.css(), series.Name})
		}
	}
	if !anything {
		return drawing{Kind: chart.Kind}, nil
	}
	l.X.style(&p.X, lettering(soft, 11, text.XCenter, text.YTop))
	l.Y.style(&p.Y, lettering(soft, 11, text.XRight, text.YCenter))
	chart.SVG, err = inlineSVG(chartWidth, linesHeight, func(c draw.Canvas) { p.Draw(draw.Crop(c, 2, -4, 2, -4)) })
	return chart, err
}

func (s Series) addTo(p *plot.Plot, c colour) error {
	const mostDots = 15
	if len(s.low) > 0 {
		back := slices.Clone(s.high)
		slices.Reverse(back)
		band, err := plotter.NewPolygon(slices.Concat(s.low, back))
		if err != nil {
			return err
		}
		band.Color, band.Width = c.withAlpha(0x30), 0
		p.Add(band)
	}
	line, dots, err := plotter.NewLinePoints(s.points)
	if err != nil {
		return err
	}
	line.Color, line.Width = c, 1.8
	dots.GlyphStyle = draw.GlyphStyle{Color: c, Radius: 2.3, Shape: draw.CircleGlyph{}}
	p.Add(line)
	if s.Reference {
		line.Width, line.Dashes = 1, []vg.Length{4, 3}
	} else if len(s.points) <= mostDots {
		p.Add(dots)
	}
	return nil
}

func (a Axis) style(axis *plot.Axis, ticks text.Style) {
	a.Unit.fit(axis)
	axis.Label.Text, axis.Label.Padding = shortened(a.Label, ticks, linesHeight), 5
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = ticks.Font, soft
	axis.Tick.Label, axis.Tick.Length, axis.Tick.Color = ticks, 3, white
	axis.Width, axis.Padding = 0, 0
}
