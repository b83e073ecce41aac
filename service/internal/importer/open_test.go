package importer

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func gzipped(t *testing.T, text string) string {
	var file strings.Builder
	writer := gzip.NewWriter(&file)
	_, err := io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// zipped has one empty part, which claims a size.
func zipped(t *testing.T, name string, size uint64) string {
	var file strings.Builder
	writer := zip.NewWriter(&file)
	_, err := writer.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestGzipOfAnyForm(t *testing.T) {
	for _, file := range []string{clean, swap(",", "\t"), cleanJSON, excelFile(t, cleanSheet, nil)} {
		wantRead(t, gzipped(t, file), withCity, cleanRead...)
	}
	wantRead(t, gzipped(t, clean[:40])+gzipped(t, clean[40:]), withCity, cleanRead...)
}

func TestGzipCutAnywhereIsRefused(t *testing.T) {
	skip := Options{Tag: "t", SkipBadRows: true}
	for _, text := range []string{clean, clean + strings.Repeat("1,2026-04-05,order,\n", 400), "[" + strings.Repeat(`{"uid":1},`, 900) + "1]"} {
		file := gzipped(t, text)
		for size := len(gzipMagic); size < len(file); size++ {
			wantRefused(t, file[:size], skip, "the gzip file is cut short")
		}
		wantRefused(t, file[:len(file)-8]+"checksum", skip, "the gzip file is damaged")
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	var archive strings.Builder
	if err := tar.NewWriter(&archive).WriteHeader(&tar.Header{Name: "log.csv"}); err != nil {
		t.Fatal(err)
	}
	for file, cause := range map[string]string{
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00": "(.xls)",
		"<html><table><tr><td>1":               "HTML or XML",
		gzipped(t, archive.String()):           "a tar archive",
		gzipped(t, gzipped(t, clean)):          "gzip twice",
		zipped(t, "Index/Document.iwa", 0):     "Apple Numbers",
		zipped(t, "META-INF/manifest.xml", 0):  "OpenDocument",
		zipped(t, "log.csv", 0):                "a zip archive",
		zipped(t, "xl/workbook.xml", 0):        "workbook",
		zipped(t, "xl/workbook.xml", 1<<40):    "unpacks to over 1 GiB",
		excelFile(t, cleanSheet, nil)[:1000]:   "damaged or cut short",
	} {
		wantRefused(t, file, Options{Tag: "t"}, cause)
	}
}
