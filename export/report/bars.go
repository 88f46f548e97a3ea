package report

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars compares named values, from the top down.
type Bars []Bar

// Bar is one value, which is not negative, with the text that states it.
type Bar struct {
	Name, Text string
	Value      float64
}

func (bars Bars) draw() (chart drawing, err error) {
	const rowHeight, thickness, valueWidth = 28, 7, 60
	chart.Kind = "bars"
	if len(bars) == 0 {
		return chart, nil
	}
	longest := 0.0
	for _, bar := range bars {
		if bar.Value > longest {
			longest = bar.Value
		}
	}
	name, value := lettering(ink, 12, text.XLeft, text.YBottom), lettering(soft, 12, text.XRight, text.YBottom)
	chart.SVG, err = inlineSVG(chartWidth, vg.Length(rowHeight*len(bars)), func(c draw.Canvas) {
		for i, bar := range bars {
			y := c.Max.Y - vg.Length(rowHeight*(i+1)) + 3
			fill(c, faint, 0, y, chartWidth, 0.7)
			if bar.Value > 0 {
				fill(c, palette[0], 0, y, vg.Length(chartWidth*bar.Value/longest), thickness)
			}
			c.FillText(name, vg.Point{Y: y + thickness + 2}, shortened(bar.Name, name, chartWidth-valueWidth))
			c.FillText(value, vg.Point{X: chartWidth, Y: y + thickness + 2}, bar.Text)
		}
	})
	return chart, err
}

func fill(c draw.Canvas, with colour, x, y, width, height vg.Length) {
	c.SetColor(with)
	c.Fill(vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + width, Y: y + height}}.Path())
}

// shortened fits a name on one line of the given width. It cuts the middle, since names of variants differ at their ends.
func shortened(name string, style text.Style, width vg.Length) string {
	const mostLetters = 100
	letters := []rune(strings.Join(strings.Fields(name), " "))
	name = string(letters)
	for keep := min(len(letters), mostLetters) / 2; keep > 0 && style.Width(name) > width; keep-- {
		name = string(letters[:keep]) + "…" + string(letters[len(letters)-keep:])
	}
	return name
}
