package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/datafile/parquet"
)

// folder is a folder of data files, each of which is a table.
type folder struct {
	language dq.Language
	path     string
	tables   map[string][]dataFile // by the table's name in lower case
}

type dataFile struct {
	name   string
	source dq.Source
}

// cutFolderURL returns what follows "file:", if the URL starts with that.
func cutFolderURL(address string) (rest string, ok bool) {
	scheme, rest, ok := strings.Cut(address, ":")
	return strings.TrimPrefix(rest, "//"), ok && strings.EqualFold(scheme, "file")
}

// openFolder lists the files at FOLDER?null=TEXT, without reading them.
func openFolder(address string) (folder, error) {
	path, query, _ := strings.Cut(address, "?")
	settings, err := url.ParseQuery(query)
	if err != nil {
		return folder{}, err
	}
	var options []datafile.Option
	for key, values := range settings {
		if key != "null" {
			return folder{}, fmt.Errorf("a folder has no option %q; its only option is null, as in ?null=NA", key)
		}
		options = append(options, datafile.WithNulls(values...))
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return folder{}, fmt.Errorf("give a folder of data files, as in file:data: %w", err)
	}
	f := folder{path: path, tables: map[string][]dataFile{}}
	for _, entry := range entries {
		f.add(entry.Name(), options)
	}
	return f, nil
}

func (f folder) add(name string, options []datafile.Option) {
	path := filepath.Join(f.path, name)
	plain, isZipped := strings.CutSuffix(strings.ToLower(name), ".gz")
	extension := filepath.Ext(plain)
	var source dq.Source
	switch {
	case extension == ".csv" || extension == ".tsv":
		source = datafile.CSV(path, options...)
	case extension == ".jsonl":
		source = datafile.JSONLines(path, options...)
	case extension == ".parquet" && !isZipped:
		source = parquet.File(path)
	default:
		return
	}
	table := strings.TrimSuffix(plain, extension)
	f.tables[table] = append(f.tables[table], dataFile{name, source})
}

// table returns the file of a table. If there is not exactly one, the rules that use the source are errors.
func (f folder) table(name string) dq.Source {
	files := f.tables[strings.ToLower(strings.ReplaceAll(name, `"`, ""))]
	if len(files) == 1 {
		return files[0].source
	}
	err := fmt.Errorf(pick(f.language, "%w in %s; its name must end in .csv, .tsv, .jsonl or .parquet",
		"%w（目录 %s）；文件名应以 .csv、.tsv、.jsonl 或 .parquet 结尾"), fs.ErrNotExist, f.path)
	if len(files) > 1 {
		err = fmt.Errorf(pick(f.language, "%s has both %s and %s; keep only one", "%s 中同时有 %s 和 %s；请只保留一个"),
			f.path, files[0].name, files[1].name)
	}
	return datafile.CSV(name, datafile.WithFS(failingFS{err}))
}

// failingFS is a file system in which every file gives the same error.
type failingFS struct{ err error }

func (f failingFS) Open(string) (fs.File, error) { return nil, f.err }

// fileSources returns the options that give a suite its files. A file is a source of its own, so each folder's name
// can stand for only one file. The other tables in the suite's own folder become sources with their own names.
func (ds *databases) fileSources(suite dq.Suite) ([]dq.Option, error) {
	own := cmp.Or(suite.Table, suite.Name)
	tables := map[string]string{suite.Source: own} // by the name of their source
	var options []dq.Option
	for _, spec := range plainRules(suite) {
		source := cmp.Or(spec.To.Source, suite.Source)
		table := strings.ReplaceAll(cmp.Or(spec.To.Table, own), "${table}", own)
		f, isFolder := ds.folders[source]
		switch {
		case !isFolder || table == tables[source]:
		case source == suite.Source && ds.names[table]:
			return nil, fmt.Errorf("%s is the name of both a file and a -source; rename the source", table)
		case source == suite.Source:
			options = append(options, dq.WithSource(table, f.table(table)))
		case tables[source] != "":
			const format = "%s uses both %s and %s from -source %s; give the folder a second name for one of them"
			return nil, fmt.Errorf(format, own, tables[source], table, source)
		default:
			tables[source] = table
		}
	}
	for source, table := range tables {
		if f, isFolder := ds.folders[source]; isFolder {
			options = append(options, dq.WithSource(source, f.table(table)))
		}
	}
	return options, nil
}
