package sdk

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/fault"
)

// SensorsData takes the JSON out of a form or a query of Sensors Analytics, where it is in base64 and perhaps gzipped.
// limit is for its unpacked bytes. The checksum in crc or ext is not checked: it guards against nothing that TCP does not.
func SensorsData(form string, limit int) (string, error) {
	values, err := url.ParseQuery(form)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "the form cannot be read: %w", err)
	}
	encoded := cmp.Or(values.Get("data_list"), values.Get("data"))
	if encoded == "" {
		return "", fault.Invalid("data", "data or data_list is needed: the messages as JSON, in base64")
	}
	// A plus sign that the sender did not escape has become a space.
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.ReplaceAll(encoded, " ", "+"), "=\r\n"))
	if err != nil {
		return "", fault.Invalid("data", "the data is not base64: %w", err)
	}
	switch packing := values.Get("gzip"); packing {
	case "", "0":
	case "1":
		if data, err = gunzip(data, limit+1); err != nil {
			return "", fault.Invalid("data", "the data is not gzip: %w", err)
		}
	default:
		return "", fault.Invalid("gzip", "gzip is 0 or 1, not %.20q; encrypted data is not supported", packing)
	}
	if len(data) > limit {
		return "", fault.New(fault.TooLarge, "the data unpacks to more than %s; send smaller batches", humanize.Bytes(uint64(limit)))
	}
	return string(data), nil
}

func gunzip(packed []byte, most int) ([]byte, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacked, int64(most)))
}
