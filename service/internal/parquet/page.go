package parquet

import (
	"errors"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"rollcall/service/fault"
)

const (
	// A header is looked for in its usual size first. It can be larger for the statistics in it.
	usualHeaderBytes = 1 << 10
	maxHeaderBytes   = 4 << 20
	// Most writers make pages of 1 MiB, and DuckDB of up to 100 MB. maxHeldBytes is for all the columns that are read together.
	maxPageBytes = 256 << 20
	maxHeldBytes = 1 << 30
)

// page is a page of data that is being read. An entry is a value or a null, with its levels.
type page struct {
	// entries is how many it has, and left how many of them are not read yet.
	entries, left int
	// repetition is the level of the next entry: 0 if that begins a row.
	repetition               uint32
	repetitions, definitions runs
	values                   values
}

// readPage reads the page at an offset, and gives the offset of the next.
func (c *cursor) readPage(offset int64) int64 {
	header, size := c.readHeader(offset)
	packedSize := int(header.CompressedPageSize)
	if offset += int64(size); packedSize < 0 || header.UncompressedPageSize < 0 || offset+int64(packedSize) > c.content.Size() {
		c.damaged()
	}
	if max(packedSize, int(header.UncompressedPageSize)) > maxPageBytes {
		c.fail(errLargePages())
	}
	if c.err != nil {
		return offset
	}
	c.packed = slices.Grow(c.packed[:0], packedSize)[:packedSize]
	if c.fail(c.readAt(c.packed, offset)); header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(c.packed) {
		c.damaged()
	}
	switch size := int(header.UncompressedPageSize); {
	case header.Type == format.DictionaryPage:
		c.readDictionary(size)
	case header.Type == format.DataPage && header.DataPageHeader.Valid:
		c.readData(header.DataPageHeader.V, size)
	case header.Type == format.DataPageV2 && header.DataPageHeaderV2.Valid:
		c.readDataV2(header.DataPageHeaderV2.V, size)
	case header.Type != format.IndexPage:
		c.damaged()
	}
	return offset + int64(packedSize)
}

func (c *cursor) readHeader(offset int64) (header format.PageHeader, size int) {
	for window := usualHeaderBytes; window <= maxHeaderBytes && offset > 0 && offset < c.content.Size() && c.err == nil; window *= 16 {
		data := make([]byte, min(int64(window), c.content.Size()-offset))
		c.fail(c.readAt(data, offset))
		size, err := decodeThrift(data, &header)
		if err == nil {
			return header, size
		}
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
	}
	c.damaged()
	return format.PageHeader{}, 0
}

// hold counts more bytes against the limit, under one of the cursor's accounts.
func (c *cursor) hold(account *int, size int) bool {
	*account += size
	if c.held += size; size > maxPageBytes || c.held > maxHeldBytes {
		c.fail(errLargePages())
	}
	return c.err == nil
}

func (c *cursor) release(account *int) { c.held, *account = c.held-*account, 0 }

func errLargePages() error {
	return fault.New(fault.TooLarge, "a page of the Parquet file unpacks to over 256 MiB, or those of the columns in use to over 1 GiB; write it with smaller pages or row groups")
}

// unpacked puts a page of a size into a buffer, which takes the place of what the account held. It is empty after an error.
func (c *cursor) unpacked(account *int, buffer, packed []byte, codec format.CompressionCodec, size int) []byte {
	if cap(buffer) < size || cap(buffer) > 2*size {
		buffer = nil
	}
	if c.release(account); !c.hold(account, max(size, cap(buffer))) || size == 0 {
		return []byte{}
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	if c.fail(unpack(codec, buffer, packed)); c.err != nil {
		return []byte{}
	}
	return buffer
}

func (c *cursor) readDictionary(size int) {
	if c.physical == format.Boolean {
		c.fail(errEncoding(format.RLEDictionary))
	}
	c.dictionary = dictionary{data: c.unpacked(&c.dictionaryBytes, c.dictionary.data, c.packed, c.chunk.Codec, size)}
	if c.size == 0 {
		c.dictionary.index()
		c.hold(&c.dictionaryBytes, 4*len(c.dictionary.starts))
	}
}

func (c *cursor) readData(header format.DataPageHeader, size int) {
	c.buffer = c.unpacked(&c.pageBytes, c.buffer, c.packed, c.chunk.Codec, size)
	data := c.buffer
	cutLevels := func(highest uint32, encoding format.Encoding) (levels []byte) {
		if highest > 0 && encoding != format.RLE {
			c.fail(errEncoding(encoding))
		} else if highest > 0 {
			levels, data = cutSized(data)
		}
		return levels
	}
	repetitions := cutLevels(c.repeated, header.RepetitionLevelEncoding)
	definitions := cutLevels(c.defined, header.DefinitionLevelEncoding)
	c.begin(int(header.NumValues), header.Encoding, repetitions, definitions, data)
}

// readDataV2 reads a page whose levels are not compressed.
func (c *cursor) readDataV2(header format.DataPageHeaderV2, size int) {
	repeated, defined := int(header.RepetitionLevelsByteLength), int(header.DefinitionLevelsByteLength)
	if min(repeated, defined) < 0 || repeated+defined > min(size, len(c.packed)) {
		c.damaged()
		return
	}
	codec := c.chunk.Codec
	if header.IsCompressed.Valid && !header.IsCompressed.V {
		codec = format.Uncompressed
	}
	c.buffer = c.unpacked(&c.pageBytes, c.buffer, c.packed[repeated+defined:], codec, size-repeated-defined)
	if c.hold(&c.pageBytes, repeated+defined) {
		levels := slices.Clone(c.packed[:repeated+defined])
		c.begin(int(header.NumValues), header.Encoding, levels[:repeated], levels[repeated:], c.buffer)
	}
}

func (c *cursor) begin(entries int, encoding format.Encoding, repetitions, definitions, data []byte) {
	if entries < 0 || int64(entries) > c.unread {
		c.damaged()
	}
	if entries == 0 || c.err != nil {
		return
	}
	levels := func(highest uint32, data []byte) runs {
		if highest == 0 {
			return constantRuns
		}
		return runs{pass: c.pass, data: data, width: bits.Len32(highest)}
	}
	if values := c.decoder(encoding, data, entries); c.err == nil {
		c.unread -= int64(entries)
		c.page = page{entries: entries, left: entries, values: values, repetitions: levels(c.repeated, repetitions), definitions: levels(c.defined, definitions)}
		c.repetition = c.repetitions.next()
	}
}
