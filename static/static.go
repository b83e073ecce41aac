// Package static holds the dashboard's stylesheet, scripts and icon, embedded
// in the binary.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

// Files is every asset, by its file name.
//
//go:embed *.css *.js *.svg
var Files embed.FS

// Version changes whenever any asset does. It is a folder in the assets' URLs
// rather than a parameter, so that modules that import each other get it too.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	entries, _ := fs.ReadDir(Files, ".") // embedded files cannot fail to be read
	for _, entry := range entries {
		content, _ := Files.ReadFile(entry.Name())
		hash.Write([]byte(entry.Name()))
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})
