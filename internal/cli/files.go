package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"

	"rollcall/service/fault"
	"rollcall/service/importer"
)

// foundFiles is the files that the arguments of an import stand for, each once.
type foundFiles struct {
	paths []string
	// size is their sum, or -1 if one is a stream.
	size int64
	// alone says that the only argument is a file, which messages then need not name.
	alone bool
	// seen has the files and folders by a mark that few share, so that not all are compared with each other.
	seen map[fileMark][]fs.FileInfo
	// links wait for all else, so that a file goes by its own path, with the partitions in that.
	links []string
}

type fileMark struct{ size, changed int64 }

func findFiles(ctx context.Context, arguments []string) (*foundFiles, error) {
	found := &foundFiles{seen: map[fileMark][]fs.FileInfo{}}
	for _, path := range arguments {
		if path != "-" {
			if err := found.add(ctx, path, true); err != nil {
				return nil, err
			}
		} else if !slices.Contains(found.paths, path) {
			found.paths, found.size = append(found.paths, path), -1
		}
	}
	for i := 0; i < len(found.links); i++ { // a link may lead to more
		if err := found.add(ctx, found.links[i], false); err != nil {
			return nil, err
		}
	}
	if len(found.paths) == 0 {
		return nil, fault.New(fault.InvalidInput, "%q has no files to import; those whose names begin with . or _ are passed over", arguments[0])
	}
	found.alone = len(found.paths) == 1 && found.paths[0] == arguments[0]
	return found, nil
}

// add takes a file, or all below a folder. A pipe or a device is taken only if it is named, since reading it may never end.
func (f *foundFiles) add(ctx context.Context, path string, named bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return cannotOpen(path, err)
	}
	mark := fileMark{info.Size(), info.ModTime().UnixNano()}
	if slices.ContainsFunc(f.seen[mark], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	f.seen[mark] = append(f.seen[mark], info)
	switch {
	case info.IsDir():
		return f.addFolder(ctx, path)
	case info.Mode().IsRegular():
		if f.paths = append(f.paths, path); f.size >= 0 {
			f.size += info.Size()
		}
	case named:
		f.paths, f.size = append(f.paths, path), -1
	}
	return nil
}

func (f *foundFiles) addFolder(ctx context.Context, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return cannotOpen(folder, err)
	}
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(folder, entry.Name()); {
		case name == "_delta_log" || name == ".hoodie":
			return fault.New(fault.InvalidInput, "%q is a Delta Lake or Hudi table, whose files also hold the rows that were changed or deleted; export the table to a new folder", folder)
		case holdsNoData(name):
		case entry.Type()&fs.ModeSymlink != 0:
			f.links = append(f.links, path)
		default:
			if err := f.add(ctx, path, false); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// holdsNoData recognises what Hadoop, S3's tools, Office and Windows leave beside the data. A partition's name may begin with _.
func holdsNoData(name string) bool {
	return name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name, ".crc") || strings.HasSuffix(name, "_$folder$") || name == "Thumbs.db" || name == "desktop.ini"
}

func cannotOpen(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fault.New(fault.InvalidInput, "cannot open %q: %w", path, err)
}

// toImport gives files that move a bar as they are read.
func (f *foundFiles) toImport(ctx context.Context, stdin io.Reader, bar *progressbar.ProgressBar) []importer.File {
	files := make([]importer.File, len(f.paths))
	for i, path := range f.paths {
		if !f.alone {
			files[i].Name = path
		}
		// The partitions are the same from whichever folder the file is named.
		if whole, err := filepath.Abs(path); err == nil && path != "-" {
			files[i].Folder = filepath.Dir(whole)
		}
		files[i].Open = func() (io.Reader, func(), error) {
			if path == "-" {
				return io.TeeReader(interruptible(ctx, stdin), barWriter{bar}), func() {}, nil
			}
			file, size, err := openFile(path)
			if err != nil {
				return nil, nil, err
			}
			release := func() { _ = file.Close() }
			if size < 0 {
				return io.TeeReader(interruptible(ctx, file), barWriter{bar}), release, nil
			}
			return io.NewSectionReader(barFile{file, barWriter{bar}}, 0, size), release, nil
		}
	}
	return files
}
