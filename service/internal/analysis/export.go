package analysis

import (
	"bufio"
	"context"
	"io"
	"math"
	"math/bits"

	"github.com/RoaringBitmap/roaring/v2"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// ExportFormat is a way to write a whole set of users.
type ExportFormat string

// The formats.
const (
	CSVFormat     ExportFormat = "csv"
	XLSXFormat    ExportFormat = "xlsx"    // an Excel workbook of text cells
	TextFormat    ExportFormat = "txt"     // an id a line
	RedisFormat   ExportFormat = "redis"   // bytes as SETBIT orders them
	BitSetFormat  ExportFormat = "bitset"  // bytes as Java's BitSet.ValueOf reads them
	RoaringFormat ExportFormat = "roaring" // the portable format, 32-bit
)

// Bitmap reports whether the format is binary, and holds numeric ids only.
func (f ExportFormat) Bitmap() bool {
	return f == RedisFormat || f == BitSetFormat || f == RoaringFormat
}

// Export is a set of users that is known to fit a format.
type Export struct {
	Format ExportFormat
	Outcome
	// Omitted counts the users whom a request with Partial leaves out, because their ids are lost.
	Omitted int64

	request MembersRequest
	list    *memberList
	csv     csvCheck
}

// Export checks all that can be checked before the first byte is written. It ignores the request's Limit.
func (s *Service) Export(ctx context.Context, request MembersRequest, format string) (*Export, error) {
	chosen, err := input.OneOf("format", format, CSVFormat, XLSXFormat, TextFormat, RedisFormat, BitSetFormat, RoaringFormat)
	if err != nil {
		return nil, err
	}
	list, err := s.memberList(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Limit = ""
	e := &Export{Format: chosen, Outcome: list.outcome, request: request, list: list}
	switch {
	case chosen.Bitmap():
		return e, list.each(ctx, max(list.from, e.end()), e.checkFit)
	case chosen == XLSXFormat:
		err = e.checkRows(ctx)
	}
	if err == nil && request.Partial {
		err = e.countOmitted(ctx)
	}
	return e, err
}

// countOmitted looks the text ids up beforehand, since a file of ids has no place for a note.
func (e *Export) countOmitted(ctx context.Context) error {
	err := e.list.eachID(ctx, max(e.list.from, store.FirstTextOffset), idsPerLookup, func(string) error { return nil })
	if e.Omitted = e.list.lostIDs; e.Omitted > 0 {
		e.noteLostIDs()
	}
	return err
}

// eachID gives visit each user's id. It fails rather than leave users out with no note.
func (e *Export) eachID(ctx context.Context, visit func(id string) error) error {
	err := e.list.eachID(ctx, e.list.from, idsPerLookup, visit)
	if err == nil && e.Omitted == 0 && e.list.lostIDs > 0 {
		return fault.New(fault.Unavailable, "ids were lost from the dictionary while the users were being listed; ask again")
	}
	return err
}

// end is the first offset that a bitmap format cannot hold.
func (e *Export) end() store.Offset {
	if e.Format == BitSetFormat {
		return math.MaxInt32 + 1
	}
	return store.FirstTextOffset
}

func (e *Export) checkFit(segment store.Segment, members bitmap.Set) error {
	if (segment + 1).Offset(0) <= e.end() {
		return nil
	}
	switch last := segment.Offset(members.Members()[members.Len()-1]); {
	case last >= store.FirstTextOffset:
		return fault.Invalid("format", "the set has text ids, and a %s bitmap holds only numbers; export txt or xlsx", e.Format)
	case last >= e.end():
		return fault.Invalid("format", "the set has the id %d, and Java's BitSet ends at %d; export roaring or txt", last, e.end()-1)
	}
	return nil
}

// Write writes the users. Its memory does not grow with them, but for Roaring's
// format, which begins with a table of all its parts.
func (e *Export) Write(ctx context.Context, w io.Writer) error { return e.WriteIn(ctx, w, nil) }

// WriteIn is Write for a workbook that is worded in a language. The header of the ids is
// the same in every language, since an import goes by it.
func (e *Export) WriteIn(ctx context.Context, w io.Writer, language message.Translator) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var err error
	switch e.Format {
	case CSVFormat:
		err = e.writeCSV(ctx, out)
	case XLSXFormat:
		err = e.writeWorkbook(ctx, out, language)
	case TextFormat:
		err = e.eachID(ctx, func(id string) error {
			_, _ = out.WriteString(id) // the next write gives the error again
			return out.WriteByte('\n')
		})
	case RoaringFormat:
		err = e.writeRoaring(ctx, out)
	default:
		err = e.writePlain(ctx, out)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// eachFitting gives visit the users of each segment. It checks again that they fit the format, since users may have been added after Export checked.
func (e *Export) eachFitting(ctx context.Context, visit func(store.Segment, bitmap.Set) error) error {
	return e.list.each(ctx, e.list.from, func(segment store.Segment, members bitmap.Set) error {
		if err := e.checkFit(segment, members); err != nil {
			return err
		}
		return visit(segment, members)
	})
}

func (e *Export) writeRoaring(ctx context.Context, w io.Writer) error {
	all := roaring.New()
	err := e.eachFitting(ctx, func(segment store.Segment, members bitmap.Set) error {
		all.Or(roaring.AddOffset(members.Roaring(), uint32(segment.Offset(0))))
		return nil
	})
	if err != nil {
		return err
	}
	all.RunOptimize()
	_, err = all.WriteTo(w)
	return err
}

// writePlain writes a bit for each id. The file ends with the byte of the last member, as SETBIT would.
func (e *Export) writePlain(ctx context.Context, w io.Writer) error {
	zeros, written := make([]byte, bitmap.PlainBytes), 0
	return e.eachFitting(ctx, func(segment store.Segment, members bitmap.Set) error {
		for start := int(segment) * bitmap.PlainBytes; written < start; {
			n, err := w.Write(zeros[:min(len(zeros), start-written)])
			if written += n; err != nil {
				return err
			}
		}
		plain := members.Expand()
		for plain[len(plain)-1] == 0 {
			plain = plain[:len(plain)-1]
		}
		for i := 0; e.Format == BitSetFormat && i < len(plain); i++ {
			plain[i] = bits.Reverse8(plain[i])
		}
		written += len(plain)
		_, err := w.Write(plain)
		return err
	})
}
