package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/progress"
)

const (
	// ledgerName is the file, committed with a derived table's parts, that says what each was made from.
	ledgerName = "_sources.json"
	// commitInterval is about the most work that a kill can lose.
	commitInterval = 10 * time.Second
)

// origin is what a derived part was made from.
type origin struct {
	Input    string `json:"input"`
	Settings string `json:"settings"`
	Rows     int64  `json:"rows"` // with none, the part has no file
}

// mirror keeps a table that has a part for each part of another, redoing only those whose input or settings changed.
type mirror struct {
	job      *job
	from, to string
	settings string

	ledger  map[string]origin
	present map[string]dataset.Part
	days    map[string]*dayWork // by folder
}

// dayWork is what is out of date in one day.
type dayWork struct {
	stale []hashedPart
	gone  []string
}

// MirrorSummary says what a stage did to a derived table.
type MirrorSummary struct {
	Days        int   `json:"days"`
	RowsWritten int64 `json:"rows_written"`
	Rows        int64 `json:"rows"` // of the whole table
}

func (s MirrorSummary) String() string {
	return fmt.Sprintf("%d rows written for %s; %d in all", s.RowsWritten, plural(s.Days, "day"), s.Rows)
}

// plan finds what is out of date, and returns the reason to run, if any.
func (m *mirror) plan(ctx context.Context) (string, error) {
	inputs, err := m.job.parts(ctx, m.from)
	if err != nil {
		return "", err
	}
	if err := m.readLedger(); err != nil {
		return "", err
	}
	m.days = map[string]*dayWork{}
	dayOf := func(name string) *dayWork {
		if m.days[path.Dir(name)] == nil {
			m.days[path.Dir(name)] = &dayWork{}
		}
		return m.days[path.Dir(name)]
	}
	unmatched, resettled := maps.Clone(m.ledger), false
	for _, input := range inputs {
		made, known := m.ledger[input.Name]
		_, present := m.present[input.Name]
		delete(unmatched, input.Name)
		if made.Input != input.hash || made.Settings != m.settings || made.Rows > 0 && !present {
			dayOf(input.Name).stale = append(dayOf(input.Name).stale, input)
			resettled = resettled || known && made.Settings != m.settings
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unmatched)) {
		dayOf(name).gone = append(dayOf(name).gone, name)
	}
	switch {
	case resettled:
		return fmt.Sprintf("changed settings, or --redo, affect %s", plural(len(m.days), "day")), nil
	case len(m.days) > 0:
		return fmt.Sprintf("%s of %s changed", plural(len(m.days), "day"), m.from), nil
	case !durable.Exists(m.job.config.Path(m.to, ledgerName)):
		return neverRun, nil
	}
	return "", nil
}

func (m *mirror) readLedger() error {
	m.ledger, m.present = map[string]origin{}, map[string]dataset.Part{}
	parts, err := dataset.Parts(m.job.config.Path(m.to))
	for _, part := range parts {
		m.present[part.Name] = part
	}
	return errors.Join(err, readJSON(m.job.config.Path(m.to, ledgerName), &m.ledger))
}

// selection makes a stage that mirrors some of a table's rows.
func (j *job) selection(name, after string, m *mirror, choose dataset.Change) stage {
	m.job = j
	return stage{name: name, after: []string{after}, plan: m.plan, run: func(ctx context.Context) (fmt.Stringer, error) {
		schema, err := dataset.Schema(j.config.Path(m.from))
		if err != nil {
			return nil, err
		}
		return m.run(ctx, schema, func([]dataset.Part) (dataset.Change, error) { return choose, nil })
	}}
}

// changer returns what makes a day's parts, given the earlier parts whose rows it may reuse.
type changer func(reusable []dataset.Part) (dataset.Change, error)

// run brings the days that plan found up to date.
func (m *mirror) run(ctx context.Context, schema *arrow.Schema, changeFor changer) (summary MirrorSummary, err error) {
	editor, err := dataset.Edit(m.job.config.Path(m.to), m.to, schema)
	if err != nil {
		return summary, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	task := progress.Start(ctx, "writing "+m.to, int64(len(m.days)))
	defer task.Done()
	committed := time.Now()
	for _, day := range slices.Sorted(maps.Keys(m.days)) {
		rows, err := m.stageDay(ctx, editor, m.days[day], changeFor)
		if err != nil {
			return summary, err
		}
		summary.Days++
		summary.RowsWritten += rows
		task.Add(1)
		if time.Since(committed) > commitInterval {
			if err := m.commit(editor); err != nil {
				return summary, err
			}
			committed = time.Now()
		}
	}
	for _, made := range m.ledger {
		summary.Rows += made.Rows
	}
	return summary, m.commit(editor)
}

func (m *mirror) stageDay(ctx context.Context, editor *dataset.Editor, day *dayWork, changeFor changer) (rows int64, err error) {
	var reusable []dataset.Part
	retire := func(name string, remove bool) {
		if part, ok := m.present[name]; ok && m.ledger[name].Settings == m.settings {
			reusable = append(reusable, part)
		}
		if delete(m.ledger, name); remove {
			editor.Remove(name)
		}
	}
	for _, name := range day.gone {
		retire(name, true)
	}
	for _, input := range day.stale {
		// A row may have moved between a day's parts, and must never be in two at once.
		retire(input.Name, len(day.stale) > 1 && m.ledger[input.Name].Input != input.hash)
	}
	change, err := changeFor(reusable)
	if err != nil {
		return 0, err
	}
	for _, input := range day.stale {
		written, err := editor.Replace(input.Name, dataset.Map(ctx, input.Records(ctx), change))
		if err != nil {
			return 0, err
		}
		m.ledger[input.Name] = origin{input.hash, m.settings, written}
		rows += written
	}
	return rows, nil
}

func (m *mirror) commit(editor *dataset.Editor) error {
	content, err := json.Marshal(m.ledger)
	if err != nil {
		return err
	}
	if err := editor.StageFile(ledgerName, content); err != nil {
		return err
	}
	return editor.Commit()
}

// forget makes the days from the given one on out of date, in a way that outlives a kill.
func (m *mirror) forget(from time.Time) error {
	if err := m.readLedger(); err != nil || len(m.ledger) == 0 {
		return err
	}
	for name, made := range m.ledger {
		if name >= dataset.PartName(from, 0) {
			made.Settings = ""
			m.ledger[name] = made
		}
	}
	return durable.WriteJSON(m.job.config.Path(m.to, ledgerName), m.ledger)
}
