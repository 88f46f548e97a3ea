package report

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"gonum.org/v1/plot"

	"github.com/tweetloc/tweetloc/data/geo"
)

func render(t *testing.T, page Page) string {
	t.Helper()
	content, err := page.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func pageOf(chart Chart) Page { return Page{Sections: []Section{{Panels: []Panel{{Chart: chart}}}}} }

// pageSaying has the text in every place that takes one.
func pageSaying(text string) Page {
	series, point := Series{Name: text}, geo.Point{Lat: 41, Lon: -87}
	series.Add(1, 2)
	section := Section{Title: text, Lead: text}
	for _, chart := range []Chart{
		Lines{Axis{Label: text}, Axis{Label: text}, []Series{series}}, Bars{{text, text, 1}},
		Table{Headings: []string{text}, Rows: [][]string{{text}}}, Map{Layers: []Layer{{text, Crash, []geo.Point{point}}}},
	} {
		section.Panels = append(section.Panels, Panel{text, text, chart})
	}
	return Page{text, text, []string{text}, []Headline{{text, text}}, []Section{section, section, section}}
}

// markup lists the kinds of element and attribute that a browser would find, and the addresses that they name.
func markup(t *testing.T, page string) (names, addresses []string) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type != html.TextNode {
			names = append(names, node.Data)
		}
		for _, attribute := range node.Attr {
			if names = append(names, node.Data+" "+attribute.Key); attribute.Key == "href" || attribute.Key == "src" {
				addresses = append(addresses, attribute.Val)
			}
		}
	}
	return names, addresses
}

func TestHostileTextStaysText(t *testing.T) {
	want, _ := markup(t, render(t, pageSaying("plain")))
	for _, text := range []string{
		"<script>alert(1)</script>", `"><img src=x onerror=alert(1)>`, "</text></svg></title></style><b>", "' onload='x", "<!--", "]]>&amp;",
		"{{.Title}}", `$\frac{`, "%s%!d", "\x00\xff\u202e😀", strings.Repeat("W", 2000),
	} {
		if got, _ := markup(t, render(t, pageSaying(text))); !slices.Equal(got, want) {
			t.Errorf("%.40q changes the markup", text)
		}
	}
	if page := render(t, pageSaying("<b>")); strings.Count(page, "&lt;b&gt;") != strings.Count(render(t, pageSaying("xyzzy")), "xyzzy") {
		t.Error("some of the text is lost")
	}
}

func TestPageNeedsNothingElse(t *testing.T) {
	page := render(t, pageSaying("plain"))
	names, addresses := markup(t, page)
	for _, address := range addresses {
		if !strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, "#") {
			t.Errorf("the page names %s", address)
		}
	}
	if slices.Contains(names, "script") || strings.Contains(page, "url(") || strings.Contains(page, "@import") || strings.Contains(page, "://") {
		t.Error("the page has a script or an address")
	}
	if page != render(t, pageSaying("plain")) {
		t.Error("the same page gave other bytes")
	}
}

func TestLinesOfFewOrOddPoints(t *testing.T) {
	for unit := Number; unit <= Distance; unit++ {
		for _, values := range [][]float64{{}, {1}, {0.1, 0.1}, {math.NaN(), math.Inf(1)}, {0.5, 2e4}} {
			var series Series
			for _, value := range values {
				series.Add(value, 0)
			}
			page := render(t, pageOf(Lines{X: Axis{Unit: unit}, Y: Axis{Unit: Share}, Series: []Series{series}}))
			if strings.Contains(page, "NaN") || strings.Contains(page, "Inf") || strings.Contains(page, "<svg") != (len(series.points) > 0) {
				t.Errorf("unit %d cannot draw %v", unit, values)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		unit      Unit
		low, high float64
		want      string
	}{
		{Share, 0.3, 0.93, "0% 20% 40% 60% 80% 100%"},
		{Share, 0, 0.012, "0% 0.5% 1% 1.5%"},
		{Whole, 1, 2, "0 1 2"},
		{Whole, 5, 1.4e6, "0 500k 1M 1.5M"},
		{Serial, 41, 44, "41 42 43 44"},
		{Day, 19849, 19850, "6 May 7 May"},
		{Distance, 0.1, 1300, "0.1 1 10 100 1k"},
	} {
		axis := plot.Axis{Min: test.low, Max: test.high}
		test.unit.fit(&axis)
		var labels []string
		for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestOnlyAReportMayBeReplaced(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := filepath.Join(dir, "ours.html"), filepath.Join(dir, "theirs.html")
	summary, err := Page{}.Save(ours)
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(ours)
	if err != nil || len(content) != summary.Bytes {
		t.Fatal(summary, err)
	}
	if err := os.WriteFile(theirs, bytes.ReplaceAll(content, []byte("tweetloc"), []byte("another")), 0o666); err != nil {
		t.Fatal(err)
	}
	for path, allowed := range map[string]bool{ours: true, filepath.Join(dir, "new.html"): true, theirs: false, dir: false} {
		if err := CheckOutput(path); (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
}
