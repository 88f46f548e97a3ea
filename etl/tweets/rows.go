package tweets

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

var errNested = errors.New("a cell starts as an object but is not one: it may be cut short")

// rowReader makes tweets of the rows of one block.
type rowReader struct {
	maker
	table                   intake.Table
	roles                   []int          // those that have a column
	nested                  []nestedColumn // the columns that may hold an object
	twarc, snscrape, rtweet bool
	fatal                   error // why no row can be trusted
	parser                  jsonscan.Parser
}

type nestedColumn struct{ field, column int }

func newRowReader(t intake.Table, options intake.Options) *rowReader {
	has := func(name string) bool { return slices.Contains(t.Header, name) }
	unchosen := func(role int) bool { _, chosen := options.Columns[roles[role].Name]; return !chosen }
	r := &rowReader{
		maker: maker{
			zone: options.Zone, calendar: t.Calendar, clockColumn: t.Binding[clock] >= 0,
			utcColumn: t.Binding[created] >= 0 && isUTCName(t.Header[t.Binding[created]]),
			unescaped: has("place_west") && has("app"), // one of our own tables
		},
		table:    t,
		twarc:    has("__twarc.version") || has("__twarc.retrieved_at"),
		snscrape: has("renderedContent") || has("rawContent") || has("sourceLabel"),
		rtweet:   has("coords_coords") && has("bbox_coords"),
	}
	bound := slices.Clone(t.Binding)
	if r.rtweet && unchosen(lat) { // its lat_lng() fills them with the middle of the place's box
		bound[lat], bound[lon] = -1, -1
	}
	if has("retweet_screen_name") && has("tweet_url") && unchosen(point) && bound[lonLat] < 0 { // Hydrator writes "lon,lat"
		bound[lonLat], bound[point] = bound[point], -1
	}
	if at := bound[retweet]; at >= 0 && unchosen(retweet) && tabular.Key(t.Header[at]) == "retweet" && holdsCounts(t.Rows, at) {
		bound[retweet] = -1
	}
	if at := bound[point]; at >= 0 && unchosen(point) && bound[lat] < 0 && bound[lonLat] < 0 && seemsSwapped(t.Rows, at) {
		r.fatal = intake.Fatalf("most points in the column %q make sense only the other way round: give --column lon_lat=%[1]s or --column lat_lon=%[1]s", t.Header[at])
	}
	r.table.Binding = bound
	for role, column := range bound {
		if column >= 0 {
			r.roles = append(r.roles, role)
		}
	}
	for column, name := range t.Header {
		if role := slices.Index(bound, column); role == user || role == place || role == latLon || role == retweet {
			r.nested = append(r.nested, nestedColumn{role, column})
		} else if field := structuralKeys[name]; role < 0 && (field == references || field == extended && unchosen(text)) {
			r.nested = append(r.nested, nestedColumn{field, column})
		}
	}
	return r
}

func (r *rowReader) take(cells []string, b *batch) error {
	if r.fatal != nil {
		return r.fatal
	}
	d := draft{untrusted: r.snscrape, placeUnknown: r.table.Binding[place] < 0 && r.table.Binding[lat] < 0, boxByAxis: r.rtweet}
	for _, role := range r.roles {
		d.values[role] = tabular.Value(cells[r.table.Binding[role]])
	}
	if d.values[text] = r.table.Cell(cells, text); r.twarc {
		d.values[text] = strings.ReplaceAll(d.values[text], `\n`, "\n")
	}
	d.values[app] = appName(d.values[app])
	if slices.ContainsFunc(r.nested, func(n nestedColumn) bool { return isNested(cells[n.column]) }) {
		if err := r.flatten(cells, &d); err != nil {
			return err
		}
	}
	return r.add(&d, b)
}

// flatten reads the objects in a row as it would those in a JSON record.
func (r *rowReader) flatten(cells []string, d *draft) error {
	list := []byte{'['}
	var jobs []int
	for _, n := range r.nested {
		if cell := cells[n.column]; isNested(cell) {
			if !utf8.ValidString(cell) {
				return intake.ErrEncoding
			}
			list, jobs = append(appendJSON(list, cell), ','), append(jobs, n.field)
		}
	}
	list[len(list)-1] = ']'
	parsed, err := r.parser.Parse(string(list))
	var values []jsonscan.Value
	for all := range parsed.Items() {
		values = slices.AppendSeq(values, all.Items())
	}
	if err != nil || len(values) != len(jobs) {
		return errNested
	}
	var f fields
	for i, field := range jobs {
		f[field] = values[i]
	}
	r.borrowed = true
	d.flatten(&f, nil)
	return nil
}

// holdsCounts tells a column of counts from one of flags.
func holdsCounts(rows []tabular.Row, column int) bool {
	return slices.ContainsFunc(rows, func(row tabular.Row) bool {
		if row.Fault != nil {
			return false
		}
		count, err := strconv.ParseFloat(row.Cells[column], 64)
		return err == nil && count > 1 && count < 1e7
	})
}

// seemsSwapped reports whether most bare pairs in a column are impossible, or in Antarctica, as their form has them read.
func seemsSwapped(rows []tabular.Row, column int) bool {
	const antarctic, fewest = -60, 3
	var counts intake.Counts
	pairs, swapped := 0, 0
	for _, row := range rows {
		if row.Fault != nil || isNested(row.Cells[column]) {
			continue
		}
		cell := row.Cells[column]
		if counts.Pair(cell, intake.LonLat).Valid() || counts.Pair(cell, intake.LatLon).Valid() {
			pairs++
			if read := counts.Pair(cell, intake.ByForm); !read.Valid() || read.Lat < antarctic {
				swapped++
			}
		}
	}
	return swapped >= fewest && 2*swapped > pairs
}

// isUTCName reports whether a column has the name of Twitter's own field, which is in UTC, or says that it is.
func isUTCName(name string) bool {
	key := tabular.Key(name)
	return strings.HasSuffix(key, "createdat") || strings.HasSuffix(key, "utc")
}
