package report

import (
	"fmt"
	"html/template"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chartWidth is about what a phone has room for, so that text keeps its size there.
const chartWidth = 360

type colour uint32

const (
	ink   colour = 0x1c2733
	soft  colour = 0x566472
	faint colour = 0xe4e9ee
	white colour = 0xffffff
)

// palette follows Okabe and Ito's, which colour-blind readers can tell apart.
var palette = [MostSeries]colour{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6a3d9a, ink}

func (c colour) RGBA() (r, g, b, a uint32) { return c.withAlpha(0xff).RGBA() }

func (c colour) withAlpha(alpha uint8) color.Color {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), alpha}
}

func (c colour) css() string { return fmt.Sprintf("#%06x", uint32(c)) }

func lettering(c colour, size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

// inlineSVG returns what paint draws, as an element that takes the width of its parent. vgsvg escapes all text.
func inlineSVG(width, height vg.Length, paint func(draw.Canvas)) (template.HTML, error) {
	canvas := vgsvg.New(width, height)
	paint(draw.New(canvas))
	var file strings.Builder
	if _, err := canvas.WriteTo(&file); err != nil {
		return "", err
	}
	_, content, _ := strings.Cut(file.String(), "<g ") // what comes before is the heading of a file with a fixed size
	// Unless told otherwise, a browser keeps an image's pixels square instead of filling its rectangle.
	content = strings.ReplaceAll(content, "<image ", `<image preserveAspectRatio="none" `)
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %.5g %.5g"><g %s`, width, height, content)), nil
}
