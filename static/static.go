// Package static holds the dashboard's stylesheet, scripts and icon, embedded
// in the binary.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
)

//go:embed css/*.css *.js *.svg
var sources embed.FS

// Files is every asset, by its file name. The parts in css are one app.css, in the order of their names.
var Files = sync.OnceValue(func() map[string][]byte {
	files := map[string][]byte{}
	// Embedded files cannot fail to be read.
	_ = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, _ error) error {
		content, _ := sources.ReadFile(name)
		if path.Ext(name) == ".css" {
			name = "app.css"
		}
		if !entry.IsDir() {
			files[name] = append(files[name], content...)
		}
		return nil
	})
	return files
})

// Version changes whenever any asset does. It is a folder in the assets' URLs
// rather than a parameter, so that modules that import each other get it too.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(Files())) {
		hash.Write([]byte(name))
		hash.Write(Files()[name])
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})
