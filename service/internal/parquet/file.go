// Package parquet reads the columns of a Parquet file as cells of text, a page at a time.
//
// The metadata and the delta encoding are decoded by parquet-go. Pages are read here, because its
// reader allocates whatever a damaged page claims, and never stops growing its buffer for broken LZ4.
package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"rollcall/service/fault"
)

// Opening is how a file begins: its mark, and the first field of a page's header or of the footer.
const Opening = "PAR1\x15"

const (
	maxFooterBytes = 64 << 20
	// A few bytes can stand for billions of values. No real table has more than this for each byte, beyond the free ones.
	maxValuesPerByte = 10_000
	freeValues       = 100_000_000
)

// footer is the fields of format.FileMetaData that are needed. The statistics would take ten times the memory.
type footer struct {
	Schema []format.SchemaElement `thrift:"2,required"`
	Groups []rowGroup             `thrift:"4,required"`
}

type rowGroup struct {
	Chunks []struct {
		Path string `thrift:"1,optional"`
		Meta chunk  `thrift:"3,required"`
	} `thrift:"1,required"`
	Rows int64 `thrift:"3,required"`
}

// chunk is the pages of one column in one row group.
type chunk struct {
	Codec            format.CompressionCodec `thrift:"4,required"`
	Values           int64                   `thrift:"5,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
}

// start is the offset of the first page. Some writers give 0 for a page that they do not have, or do not point to.
func (c chunk) start() int64 {
	if c.DictionaryOffset > 0 && (c.DictionaryOffset < c.DataOffset || c.DataOffset == 0) {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

// File is an open file. Its readers may work at the same time.
type File struct {
	content *io.SectionReader
	// groups leaves out those without rows.
	groups []rowGroup
	rows   int64
	schema
}

// Open reads the footer.
func Open(content *io.SectionReader) (*File, error) {
	f := &File{content: content}
	meta, err := f.readFooter()
	if err != nil {
		return nil, err
	}
	if f.schema, err = readSchema(meta.Schema); err != nil {
		return nil, err
	}
	allowed := freeValues + maxValuesPerByte*content.Size()
	for _, group := range meta.Groups {
		if group.Rows == 0 {
			continue
		}
		if group.Rows < 0 || len(group.Chunks) != len(f.leaves) || len(f.leaves) == 0 {
			return nil, errDamaged()
		}
		for _, c := range group.Chunks {
			switch allowed -= c.Meta.Values; {
			case c.Path != "":
				return nil, fault.New(fault.InvalidInput, "the Parquet file only lists other files; import their folder")
			case c.Meta.Values < group.Rows:
				return nil, errDamaged()
			case allowed < 0:
				return nil, fault.New(fault.TooLarge, "the Parquet file claims over 10,000 values for each of its bytes, the limit")
			}
		}
		f.groups, f.rows = append(f.groups, group), f.rows+group.Rows
	}
	return f, nil
}

// Rows is how many the file has.
func (f *File) Rows() int64 { return f.rows }

func (f *File) readFooter() (meta footer, err error) {
	tail := make([]byte, 8)
	end := f.content.Size() - int64(len(tail))
	if end > 0 {
		err = f.readAt(tail, end)
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	switch mark := string(tail[4:]); {
	case err != nil:
		return meta, err
	case mark == "PARE":
		return meta, errEncrypted()
	case mark != "PAR1":
		return meta, fault.New(fault.InvalidInput, "the Parquet file is cut short, or is still being written; copy or download it again")
	case size > end:
		return meta, errDamaged()
	case size > maxFooterBytes:
		return meta, fault.New(fault.TooLarge, "the footer of the Parquet file is over 64 MiB, the limit; write it with larger row groups, or as several files")
	}
	data := make([]byte, size)
	if err := f.readAt(data, end-size); err != nil {
		return meta, err
	}
	// Where only the columns are encrypted, their chunks lack what any other has.
	var secret struct {
		Algorithm format.EncryptionAlgorithm `thrift:"8,optional"`
	}
	if _, err := decodeThrift(data, &secret); err == nil && secret.Algorithm.Value != nil {
		return meta, errEncrypted()
	}
	if _, err := decodeThrift(data, &meta); err != nil {
		return meta, errDamaged()
	}
	return meta, nil
}

func (f *File) readAt(into []byte, offset int64) error {
	switch n, err := f.content.ReadAt(into, offset); {
	case n == len(into):
		return nil
	case errors.Is(err, io.EOF):
		return errDamaged()
	default:
		return fault.New(fault.Internal, "cannot read the file: %w", err)
	}
}

func errDamaged() error {
	return fault.New(fault.InvalidInput, "the Parquet file is damaged; export or copy it again")
}

func errEncrypted() error {
	return fault.New(fault.InvalidInput, "the Parquet file is encrypted; export it without encryption")
}

// pass is one goroutine's reading of a file. Its first error ends it: after that its cursors give only nulls.
type pass struct {
	*File
	ctx context.Context //nolint:containedctx // a pass lives no longer than the call that it serves
	err error
	// held is the bytes of the pages that its cursors hold, and packed the page that is being unpacked.
	held   int
	packed []byte
}

func (p *pass) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *pass) damaged() {
	if p.err == nil {
		p.err = errDamaged()
	}
}
