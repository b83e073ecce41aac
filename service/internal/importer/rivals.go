package importer

import (
	"regexp"

	"rollcall/service/message"
)

// The headers, as headerKey spells them, of ids that a file may have beside those that were chosen.
var (
	personHeader = regexp.MustCompile(`^(uid|(unique|global|master)?(user|customer|member|player|account|buyer|person|distinct|open|union)(unique|global|master)?(id|uuid)` +
		`|(用户|用戶|客户|会员|玩家|账号|买家)(唯一)?(id|编号|标识))$`)
	visitorHeader = regexp.MustCompile(`^\$?(userpseudo|anonymous|device|cookie|client|visitor|fullvisitor|amplitude|设备|匿名|访客)id$`)
)

// rivals is the other columns that could hold the users. Which is right depends
// on what the reader means to count, so they are only pointed out.
type rivals struct {
	// people is another id of a person, and all has those of devices and anonymous visitors too.
	people, all []int
	// standIn had an id in the first row that had none in the user column. It is none until then.
	standIn int
}

func findRivals(table layout, user int) rivals {
	found := rivals{standIn: none}
	for column, key := range table.keys {
		switch {
		case column == user:
		case personHeader.MatchString(key):
			found.people, found.all = append(found.people, column), append(found.all, column)
		case visitorHeader.MatchString(key):
			found.all = append(found.all, column)
		}
	}
	return found
}

// seeAnonymous is told of a row without a user id.
func (v *rivals) seeAnonymous(r *row) {
	for _, column := range v.all {
		if cell := r.cell(column); v.standIn == none && cell != "" && !isNoValue(cell) && !isNullWord(cell) {
			v.standIn = column
		}
	}
}

func (l *loader) standInAdvice() message.Message {
	return message.Advice("user-column", "stand-in", "pass --user-column %d to count by %s", l.rivals.standIn+1, l.table.label(l.rivals.standIn))
}

// remedy says what to do about bad rows. mend is the advice for when no other column has their users.
func (l *loader) remedy(mend message.Message) message.Message {
	skip := message.Advice("skip-bad-rows", "set", "pass --skip-bad-rows")
	if l.rivals.standIn != none {
		return message.New("to keep the rows without a user id, %s; to leave them out, %s", l.standInAdvice(), skip)
	}
	return message.New("%s, or %s", mend, skip)
}

func (l *loader) noteRivals() {
	choose := func(column int) message.Message {
		return message.Advice("user-column", "rival", "pass --user-column %d", column+1)
	}
	if column := l.rivals.standIn; column != none {
		l.summary.note("Rows without a user id have one in %s; to count by that, %s.", l.table.label(column), choose(column))
	} else if len(l.rivals.people) > 0 && l.options.UserColumn == "" {
		column = l.rivals.people[0]
		l.summary.note("Users were counted by %s, but %s may be the id that stays with a person; to count by that, %s.",
			l.table.label(l.columns.user), l.table.label(column), choose(column))
	}
}
