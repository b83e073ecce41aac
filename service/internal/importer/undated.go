package importer

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// birthday is the key of a column whose dates describe a user, and are not those of events.
	birthday = regexp.MustCompile(`birth|^dob$|生日|出生`)
	// personal is the key of a column that tells one user from all others, as a dimension is not meant to.
	personal = regexp.MustCompile(`^(user|full|first|last|real|nick|display)?name$|e?mail(address)?$|^(phone|mobile|tel)(number|no)?$|姓名|昵称|用户名|邮箱|手机号|^手机$|电话`)
)

// fewestToTell is how many cells must all differ before a column is taken to have another value for every user.
const fewestToTell = 30

// undated reports whether a table has user ids but neither dates nor events, as a list of users or a sheet of profiles
// does. It gives the positions, from 1, of the columns that would suit dimensions.
func (l layout) undated() (dimensions []int, ok bool) {
	l = l.withKeys()
	c := columns{user: none, event: none, time: none, clock: none}
	if c.chooseEvent(l, Options{}) != nil || c.events || c.chooseUser(l, Options{}) != nil {
		return nil, false
	}
	for column, key := range l.keys {
		switch {
		case column == c.user, birthday.MatchString(key), personal.MatchString(key):
		case l.most(column, isPlainDate), hasTimeEnding(key) && l.most(column, isDate), slices.Contains(slices.Concat(timeHeaders...), key):
			return nil, false
		case l.name(column) != "" && l.groupsUsers(column):
			dimensions = append(dimensions, column+1)
		}
	}
	return dimensions, true
}

// isPlainDate leaves out the short numbers by which a spreadsheet counts days, which may as well be points or postcodes.
func isPlainDate(cell string) bool {
	whole, _, _ := strings.Cut(cell, ".")
	return isDate(cell) && (len(whole) != len("46000") || !allDigits(whole))
}

// groupsUsers reports whether a column has values, and users may share them.
func (l layout) groupsUsers(column int) bool {
	filled, values := 0, map[string]bool{}
	for _, r := range l.data {
		if cell := r.cell(column); cell != "" {
			filled++
			values[cell] = true
		}
	}
	return filled > 0 && (filled < fewestToTell || len(values) < filled)
}
