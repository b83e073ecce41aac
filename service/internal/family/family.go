// Package family groups key names into families, each with a pattern such as
// sign:<yyyy-MM-dd>. It does no I/O, and its memory does not grow with the keys.
package family

import (
	"bytes"
	"strings"
)

// Group numbers a provisional group of keys, from 0 up without gaps.
type Group int

// Family is the keys of one or more groups.
type Family struct {
	// Pattern is in the syntax of attachments, though not every family can be attached.
	Pattern string
	// Segmented is the pattern with its last number read as <segment>, if the numbers allow that.
	Segmented string
	// Swapped is the pattern with day and month the other way round, if no key tells them apart.
	Swapped string
	// Lowest is the least number that <segment> would stand for.
	Lowest uint64
	Keys   int64
	Groups []Group
	// Parts is the families that were merged into this one because a text varies, or nil.
	Parts []Family
}

const (
	// maxBranches is how many different texts may follow one prefix before the rest are taken as <name>.
	maxBranches = 500
	// maxNodes is when that happens after every prefix.
	maxNodes = 30_000
)

// Grouper takes keys one at a time. It is not safe for concurrent use.
type Grouper struct {
	root   node
	nodes  int
	groups []*group
	key    shape
}

// node is a prefix of shapes, up to a colon or the end.
type node struct {
	next map[string]*node
	// branches is counted apart by sort, so that a flood of one sort does not hide the others.
	branches [3]int
	prefix   string
	group    *group
}

// group is the keys of one shape.
type group struct {
	ids     []Group
	shape   string
	keys    int64
	numbers []span
	// firm says that some key's date can be spelt in no other way.
	firm bool
}

// New returns a Grouper with no keys.
func New() *Grouper { return &Grouper{} }

// Add takes a key of any bytes and returns its group.
func (g *Grouper) Add(key string) Group {
	g.key.read(key)
	at, numbers := &g.root, g.key.numbers[:0]
	var from part
	for i, to := range g.key.parts {
		next, exact := g.step(at, g.key.text[from.text:to.text], i == len(g.key.parts)-1)
		if exact {
			numbers = append(numbers, g.key.numbers[from.numbers:to.numbers]...)
		}
		at, from = next, to
	}
	if at.group == nil {
		at.group = &group{ids: []Group{Group(len(g.groups))}, shape: at.prefix, numbers: append([]span(nil), numbers...)}
		g.groups = append(g.groups, at.group)
	}
	at.group.take(1, numbers, g.key.firm)
	return at.group.ids[0]
}

func (g *group) take(keys int64, numbers []span, firm bool) {
	g.keys, g.firm = g.keys+keys, g.firm || firm
	for i, n := range numbers {
		g.numbers[i].widen(n)
	}
}

// step goes from a prefix to the next, by the text itself if there is room, or else by <name>.
func (g *Grouper) step(from *node, text []byte, last bool) (to *node, exact bool) {
	if to = from.next[string(text)]; to != nil {
		return to, true
	}
	sort, wild := 0, anyText+":"
	if last {
		if sort, wild = 1, anyText; bytes.Contains(text, []byte("yy")) {
			sort = 2
		}
	}
	if from.branches[sort] < maxBranches && g.nodes < maxNodes {
		from.branches[sort]++
		return g.child(from, string(text)), true
	}
	if from == &g.root && last {
		if stemmed := stem(string(text)) + anyText; from.next[stemmed] != nil || g.nodes < maxNodes {
			wild = stemmed
		}
	}
	return g.child(from, wild), false
}

func (g *Grouper) child(from *node, text string) *node {
	if from.next == nil {
		from.next = map[string]*node{}
	}
	if from.next[text] == nil {
		from.next[text] = &node{prefix: from.prefix + text}
		g.nodes++
	}
	return from.next[text]
}

// stem is the first word of a key without colons, with the sign that ends it.
func stem(text string) string {
	literal, _, _ := strings.Cut(text, "<")
	return literal[:strings.IndexAny(literal, "_-./|")+1]
}
