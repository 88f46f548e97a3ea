package tabular

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/tweetloc/tweetloc/etl/source"
)

// maxWorkbookBytes bounds the unpacked size of a workbook.
const maxWorkbookBytes = 2 << 30

// readWorkbook reads the sheet whose header names the most roles, and any others with the same header.
func readWorkbook(file *source.File, columns Columns, out *blocker) error {
	book, err := excelize.OpenReader(file.Data, excelize.Options{UnzipSizeLimit: maxWorkbookBytes})
	if err != nil {
		return fmt.Errorf("reading the workbook: %w", err)
	}
	defer book.Close()
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		out.Days1904 = *properties.Date1904
	}
	sheets, bestScore := book.GetSheetList(), 0
	headers := make([]Row, len(sheets))
	for i, sheet := range sheets {
		var top []Row
		if err := readSheet(book, sheet, func(row Row) bool { top = append(top, row); return len(top) < titleRows }); err != nil {
			return err
		}
		at, score := columns.findHeader(top)
		if score > 0 {
			headers[i] = Row{Line: top[at].Line, Cells: headerOf(top[at].Cells)}
		}
		if score > bestScore {
			out.Header, bestScore = headers[i].Cells, score
		}
	}
	if bestScore == 0 {
		return columns.errNoHeader()
	}
	for i, sheet := range sheets {
		if !slices.Equal(headers[i].Cells, out.Header) || out.stopped {
			continue
		}
		err := readSheet(book, sheet, func(row Row) bool {
			return row.Line <= headers[i].Line || repeats(out.Header, row.Cells) || out.add(row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readSheet visits the rows that are not empty. Cells are as stored, not as shown, so dates are serial numbers.
func readSheet(book *excelize.File, sheet string, visit func(Row) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	for line := 1; err == nil && rows.Next(); line++ {
		var cells []string
		if cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err == nil && !blank(cells) && !visit(Row{Line: line, Cells: cells}) {
			break
		}
	}
	if err = errors.Join(err, rows.Error(), rows.Close()); err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	return nil
}
