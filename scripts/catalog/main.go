// Command catalog brings the catalogs in locale/ in step with the code. It lists each message under the first package
// that says it, gives a new one a blank translation, and drops those that are gone. Then it says what is left to do.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"rollcall/locale"
)

func main() {
	problems, err := update(".")
	if err != nil {
		problems = []string{err.Error()}
	}
	if len(problems) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(problems, "\n"))
		os.Exit(1)
	}
}

func update(root string) (problems []string, err error) {
	sources, err := extract(root)
	if err != nil {
		return nil, err
	}
	for _, path := range catalogPaths(root) {
		catalog, err := read(path)
		if err == nil {
			err = os.WriteFile(path, layOut(sources, catalog), 0o644)
		}
		if err == nil {
			catalog, err = read(path)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, problem := range compare(sources, catalog) {
			problems = append(problems, path+": "+problem)
		}
	}
	return problems, nil
}

func catalogPaths(root string) []string {
	paths, _ := filepath.Glob(filepath.Join(root, "locale", "*.json")) // the pattern is well formed
	return paths
}

func read(path string) (catalog locale.Catalog, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &catalog)
	}
	return catalog, err
}

// layOut writes a catalog with a line for each message, in the order of the code, so that a page's sentences stand together.
func layOut(sources []source, catalog locale.Catalog) []byte {
	translations := map[string]locale.Translation{}
	for _, group := range catalog.Messages {
		maps.Copy(translations, group)
	}
	var groups, lines []string
	sources = distinct(sources)
	for i, s := range sources {
		spelled := oneLine(translations[s.key]["other"])
		if len(translations[s.key]) > 1 {
			spelled = oneLine(translations[s.key])
		}
		lines = append(lines, fmt.Sprintf("      %s: %s", oneLine(s.key), spelled))
		if i == len(sources)-1 || sources[i+1].folder != s.folder {
			groups, lines = append(groups, fmt.Sprintf("    %q: {\n%s\n    }", s.folder, strings.Join(lines, ",\n"))), nil
		}
	}
	conventions, _ := json.MarshalIndent(catalog.Conventions, "", "  ") // plain data
	return fmt.Appendf(nil, "%s,\n  \"messages\": {\n%s\n  }\n}\n", bytes.TrimSuffix(conventions, []byte("\n}")), strings.Join(groups, ",\n"))
}

// oneLine is JSON that leaves < and & as they are.
func oneLine[T string | locale.Translation](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data
	return strings.TrimSpace(text.String())
}
