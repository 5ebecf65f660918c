package workbook_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

// shown is a cell's value under a number format, which is a built-in one's number or a code.
type shown struct{ value, format any }

// book is a workbook as an analyst makes one.
type book struct {
	*excelize.File
	t testing.TB
}

// sheetOf returns a workbook with one sheet, Sheet1, from lines whose cells are separated by ¦.
func sheetOf(t testing.TB, lines ...string) book {
	return book{excelize.NewFile(), t}.sheet("Sheet1", lines...)
}

func (b book) sheet(name string, lines ...string) book {
	_, err := b.NewSheet(name)
	require.NoError(b.t, err)
	for i, line := range lines {
		for j, text := range strings.Split(line, "¦") {
			if cell, _ := excelize.CoordinatesToCellName(j+1, i+1); text != "" {
				require.NoError(b.t, b.SetCellStr(name, cell, text))
			}
		}
	}
	return b
}

func (b book) set(cell string, value any) book {
	s, styled := value.(shown)
	if styled {
		value = s.value
	}
	require.NoError(b.t, b.SetCellValue("Sheet1", cell, value))
	if styled {
		var style excelize.Style
		if code, custom := s.format.(string); custom {
			style.CustomNumFmt = &code
		}
		style.NumFmt, _ = s.format.(int)
		id, err := b.NewStyle(&style)
		require.NoError(b.t, err)
		require.NoError(b.t, b.SetCellStyle("Sheet1", cell, cell, id))
	}
	return b
}

func (b book) merge(from, to string) book {
	require.NoError(b.t, b.MergeCell("Sheet1", from, to))
	return b
}

func (b book) bytes() []byte {
	data, err := b.WriteToBuffer()
	require.NoError(b.t, err)
	return data.Bytes()
}

func open(t testing.TB, data []byte) book {
	f, err := excelize.OpenReader(bytes.NewReader(data))
	require.NoError(t, err)
	return book{f, t}
}

// edited changes the text of one part of a workbook.
func edited(t testing.TB, data []byte, part string, edit func(string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		if f.Name != part {
			require.NoError(t, w.Copy(f))
			continue
		}
		r, err := f.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		require.NoError(t, err)
		to, err := w.Create(part)
		require.NoError(t, err)
		changed := edit(string(text))
		require.True(t, changed != string(text), "the edit changes nothing")
		_, err = io.WriteString(to, changed)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

// replaced changes the XML of the first sheet.
func replaced(t testing.TB, data []byte, old, replacement string) []byte {
	return edited(t, data, "xl/worksheets/sheet1.xml", func(s string) string { return strings.Replace(s, old, replacement, 1) })
}

func written(t require.TestingT, f workbook.File, options ...workbook.Option) []byte {
	var data bytes.Buffer
	require.NoError(t, f.Write(&data, options...))
	return data.Bytes()
}

func read(t require.TestingT, data []byte, options ...workbook.Option) workbook.File {
	f, err := workbook.Read(bytes.NewReader(data), options...)
	require.NoError(t, err)
	return f
}

func refused(t require.TestingT, data []byte, options ...workbook.Option) *workbook.Error {
	f, err := workbook.Read(bytes.NewReader(data), options...)
	require.ErrorIs(t, err, dq.ErrInvalid)
	require.Zero(t, f)
	e, ok := errors.AsType[*workbook.Error](err)
	require.True(t, ok)
	return e
}

// requireMistakes takes each mistake as its place, a colon and a space, and a part of its message.
func requireMistakes(t *testing.T, data []byte, want ...string) {
	t.Helper()
	e := refused(t, data)
	require.Len(t, e.Mistakes, len(want), e.Error())
	for i, m := range e.Mistakes {
		place, message, _ := strings.Cut(want[i], ": ")
		require.Equal(t, place, strings.TrimPrefix(m.Sheet+"!"+m.Cell, "Sheet1!"), e.Error())
		require.Contains(t, m.Message, message)
	}
}

func fromYAML(t testing.TB, text string) workbook.File {
	f, err := suitefile.Read(strings.NewReader(text))
	require.NoError(t, err)
	return workbook.File(f)
}

// throughLibreOffice opens each workbook and saves it again.
func throughLibreOffice(t *testing.T, workbooks ...[]byte) (saved [][]byte) {
	program, err := exec.LookPath("soffice")
	if err != nil && os.Getenv("ASSAY_REQUIRE_ENGINES") != "1" {
		t.Skip("LibreOffice is not installed")
	}
	require.NoError(t, err)
	dir := t.TempDir()
	args := []string{"-env:UserInstallation=file://" + dir + "/profile", "--headless", "--convert-to", "xlsx", "--outdir", filepath.Join(dir, "saved")}
	for i, data := range workbooks {
		path := filepath.Join(dir, strconv.Itoa(i)+".xlsx")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		args = append(args, path)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	require.NoError(t, err, string(output))
	for i := range workbooks {
		data, err := os.ReadFile(filepath.Join(dir, "saved", strconv.Itoa(i)+".xlsx"))
		require.NoError(t, err, string(output))
		saved = append(saved, data)
	}
	return saved
}
