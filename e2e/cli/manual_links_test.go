package cli_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	code    = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
	fenced  = regexp.MustCompile("(?s)```.*?```")
	link    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	// notInAnchor is what GitHub drops from a heading to make its anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// manualLink is a link from one page to a file of the repository. Both paths start at the repository's root.
type manualLink struct{ page, file, anchor string }

func linksOfTheManual(t *testing.T) []manualLink {
	var links []manualLink
	for page, text := range pagesOfTheManual(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			target, anchor, _ := strings.Cut(match[1], "#")
			file := page
			if target != "" {
				file = path.Join(path.Dir(page), target)
			}
			links = append(links, manualLink{page, file, anchor})
		}
	}
	return links
}

func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheLinksOfTheManualResolve(t *testing.T) {
	t.Parallel()
	pages := pagesOfTheManual(t)
	for _, l := range linksOfTheManual(t) {
		if _, err := os.Stat(filepath.Join(repositoryRoot, l.file)); err != nil {
			t.Errorf("%s links to %s: %v", l.page, l.file, err)
		} else if l.anchor != "" && !slices.Contains(anchorsOf(pages[l.file]), l.anchor) {
			t.Errorf("%s links to %s, which has no heading #%s", l.page, l.file, l.anchor)
		}
	}
}

func TestTheManualListsEveryPageAndShowsEveryPicture(t *testing.T) {
	t.Parallel()
	links := linksOfTheManual(t)
	for page := range pagesOfTheManual(t) {
		if page != "README.md" && !slices.Contains(links, manualLink{page: "README.md", file: page}) {
			t.Errorf("the README does not list %s", page)
		}
	}
	pictures, err := os.ReadDir(filepath.Join(repositoryRoot, "docs/pictures"))
	must(t, err)
	for _, picture := range pictures {
		file := "docs/pictures/" + picture.Name()
		if !slices.ContainsFunc(links, func(l manualLink) bool { return l.file == file }) {
			t.Errorf("no page shows %s", file)
		}
	}
}
