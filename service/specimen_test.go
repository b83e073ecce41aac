package service_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"

	"rollcall/service"
)

// specimen is a folder of testdata with a store that every later version must open, so its files are never rewritten.
// They hold no time that Redis's clock could pass, and Rollcall's is injected, so their tests hold in any year.
type specimen string

const specimenPassword = "correct horse"

func (f *fixture) thaw(from specimen, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", string(from), name))
	if f.must(err); filepath.Ext(name) != ".gz" {
		return content
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(content))
	f.must(err)
	content, err = io.ReadAll(unpacker)
	f.must(err)
	return content
}

func (f *fixture) loadBackup(file []byte) {
	f.must(service.Restore(f.t.Context(), service.Config{Redis: f.redis.URL, Now: f.Home().Now}, bytes.NewReader(file), int64(len(file)), nil))
}

func (f *fixture) expectRows(request service.Request, want string) {
	f.t.Helper()
	result, err := f.Run(f.t.Context(), request)
	f.must(err)
	var rows strings.Builder
	if f.must(result.Table().WriteCSV(&rows)); !strings.Contains(rows.String(), want) {
		f.t.Errorf("%+v gives\n%swhich lacks %q", request, &rows, want)
	}
}
