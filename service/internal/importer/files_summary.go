package importer

import (
	"slices"

	"rollcall/service/message"
)

// fileNote is the first note of a kind, the file that it is about, and how many other files had one like it.
type fileNote struct {
	note       message.Message
	kind, file string
	// last is the last file that had one.
	last   string
	others int
}

// merge adds a file's summary to that of the import. The columns and the sheet are those of the first file.
func (f *fileSet) merge(name string, l *loader) {
	s, part := f.summary, l.summary
	if len(s.Columns) == 0 {
		s.Columns, s.Sheets, s.Sheet, s.Times, s.Properties = part.Columns, part.Sheets, part.Sheet, part.Times, part.Properties
	}
	if name != "" {
		s.Files++
	}
	s.Rows += part.Rows
	s.Skipped += part.Skipped
	for i, sum := range part.Amounts {
		if i == len(s.Amounts) {
			s.Amounts = append(s.Amounts, AmountTotal{Name: sum.Name})
		}
		s.Amounts[i].Total = s.Amounts[i].Total.Plus(sum.Total)
	}
	for _, shown := range part.Preview[:min(len(part.Preview), previewRows-len(s.Preview))] {
		shown.File = name
		s.Preview = append(s.Preview, shown)
	}
	for _, bad := range part.BadRows[:min(len(part.BadRows), listedBadRows-len(s.BadRows))] {
		bad.File = name
		s.BadRows = append(s.BadRows, bad)
		s.said.Add(part.MessageOf(bad.Cause))
	}
	if f.firstBad == nil && part.Skipped > 0 {
		f.firstBad = l
	}
	for _, note := range part.NoteMessages() {
		f.keepNote(name, note)
	}
}

// keepNote keeps a thousand files from making a thousand notes.
func (f *fileSet) keepNote(name string, note message.Message) {
	kind := note.Store().Format
	at := slices.IndexFunc(f.notes, func(n fileNote) bool { return n.kind == kind && n.last != name })
	if at < 0 {
		f.notes = append(f.notes, fileNote{note: note, kind: kind, file: name, last: name})
		return
	}
	f.notes[at].last = name
	f.notes[at].others++
}

func (f *fileSet) addNotes() {
	for _, n := range f.notes {
		switch {
		case n.file == "":
			f.summary.addNote(n.note)
		case n.others == 0:
			f.summary.note("%s: %s", n.file, n.note)
		default:
			f.summary.addNote(message.Plural(n.others, "%[2]s, and likewise %[1]d other file: %[3]s", "%[2]s, and likewise %[1]d other files: %[3]s", n.file, n.note))
		}
	}
}
