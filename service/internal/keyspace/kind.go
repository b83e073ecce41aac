package keyspace

import (
	"iter"

	"rollcall/service/message"
)

// Kind is one row of the table.
type Kind struct {
	Pattern
	Type     Type
	Owner    Owner
	Group    *Group
	Backup   Backup
	Restore  Restore
	Check    Check
	Deletion Deletion
	Erasure  Erasure
}

// table has the rows in the order in which they are declared.
var table []*Kind

// row adds a kind to the table. Each column has a type of its own, so a row that leaves one out does not compile.
func row(pattern string, redisType Type, owner Owner, group *Group, backup Backup, restore Restore, check Check, deletion Deletion, erasure Erasure) *Kind {
	kind := &Kind{newPattern(pattern), redisType, owner, group, backup, restore, check, deletion, erasure}
	table = append(table, kind)
	return kind
}

// Kinds yields every row, in the table's order.
func Kinds() iter.Seq[*Kind] { return Where(func(*Kind) bool { return true }) }

// Where yields the rows that are wanted, in the table's order.
func Where(wanted func(*Kind) bool) iter.Seq[*Kind] {
	return func(yield func(*Kind) bool) {
		for _, kind := range table {
			if wanted(kind) && !yield(kind) {
				return
			}
		}
	}
}

// Type is a key's type, as Redis's TYPE command names it.
type Type string

// The types.
const (
	String    Type = "string"
	Hash      Type = "hash"
	List      Type = "list"
	SortedSet Type = "zset"
	AnyType   Type = "any" // of the keys that this Rollcall does not know
)

// Owner says whether a key belongs to one name, and to which kind of name.
type Owner string

// The owners. The last three are spelled as the catalog spells those kinds of name.
const (
	OfStore     Owner = "store"
	OfAnyName   Owner = "name"
	OfEvent     Owner = "event"
	OfTag       Owner = "tag"
	OfDimension Owner = "dimension"
)

// Group is a line of the memory audit, which adds up the keys of one or more kinds.
type Group struct {
	Name message.Message
	// Pattern describes the keys to people, without the prefix.
	Pattern string
	// Lifetime says how long the keys stay, and why.
	Lifetime message.Message
}

// Backup is what a backup does with a kind of key. The steps that copy are listed in the order in which they run.
type Backup int

// What a backup does.
const (
	NotCopied Backup = iota + 1
	// CopiedWithNames keys are copied a name at a time, by code that makes them agree with each other.
	CopiedWithNames
	// CopiedAsIs keys are found and copied whole, without a TTL. They need no code of their own.
	CopiedAsIs
	// CopiedLast keys are copied whole too, in the table's order, after the sets whose users they name.
	CopiedLast
	// CopiedIfUnfinished is for the log of erasures: the backup has a new log of those that overlapped it.
	CopiedIfUnfinished
)

// Restore is what a restore does when it finds such a key in the store that it is to fill.
type Restore int

// What a restore does.
const (
	// Occupies means that the store is in use, so the restore is refused.
	Occupies Restore = iota + 1
	// Replaced keys are removed. A server writes them even in a store that nobody has used.
	Replaced
	// Ignored keys stay as they are.
	Ignored
)

// Check is what a check does with a kind of key.
type Check int

// What a check does.
const (
	// Unchecked keys cannot be compared with any other, so their loss is not noticed. A check may still find one damaged.
	Unchecked Check = iota + 1
	// Checked keys have a step of their own, which notices their loss.
	Checked
	// CheckedAsSet keys are found by a scan, and compared with their index and with the catalog.
	CheckedAsSet
	// CheckedAsUnion keys are compared with the days that they stand for.
	CheckedAsUnion
	// CheckedAsIndex keys are found by a scan, and a lost record is rebuilt from them.
	CheckedAsIndex
	// CheckedIfUnfinished is for the log of erasures: a check finishes those that have not ended.
	CheckedIfUnfinished
)

// Deletion is what deleting a name does with a kind of key. The steps that delete are listed in the order in which they run.
type Deletion int

// What a deletion does.
const (
	Kept Deletion = iota + 1
	// DeletedFirst keys, one for each segment and name, go before that segment's sets. They need no code of their own.
	DeletedFirst
	// DeletedByPart keys go if the name's record lists their part. Deleting days removes the parts of those days.
	DeletedByPart
	// Pruned keys belong to the store, and lose what they say of the name.
	Pruned
	// DeletedLast keys, one for each name, go in one script, so they need the catalog's hash tag. They need no code of their own.
	DeletedLast
	// Unlisted is for the list of names, which loses the name in that same script.
	Unlisted
)

// Erasure is what erasing a user does with a kind of key.
type Erasure int

// What an erasure does.
const (
	// Untouched keys are not changed.
	Untouched Erasure = iota + 1
	// Swept keys are sets of users, and the user is taken out of each.
	Swept
	// Recounted keys describe sets or merges, and change with them.
	Recounted
	// Forgotten keys hold text ids, and lose the user's.
	Forgotten
	// Noted keys record the erasure itself, so that the user is not written back.
	Noted
	// LeftToExpire keys may hold the user's offset, and are gone within an hour.
	LeftToExpire
)
