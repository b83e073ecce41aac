package importer

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The usual headers, as headerKey spells them. A header of an earlier group is
// preferred; between two of one group the user must choose.
var (
	userHeaders = [][]string{
		{"userid", "用户id", "用戶id"},
		{"uid", "用户编号"},
		{"customerid", "memberid", "playerid", "accountid", "distinctid", "visitorid", "openid",
			"客户id", "会员id", "玩家id", "账号id", "客户编号", "会员编号", "会员号"},
		{"user", "users", "userids", "customer", "member", "player", "用户", "用戶", "客户", "会员", "玩家", "账号"},
	}
	timeHeaders = [][]string{
		{"eventtime", "eventtimestamp", "事件时间"},
		{"timestamp", "datetime", "时间戳", "日期时间"},
		{"eventdate", "事件日期"},
		{"date", "日期"},
		{"time", "时间", "時間"},
		{"day", "dt", "ts"},
	}
	eventHeaders = [][]string{
		{"event", "eventname", "事件", "事件名", "事件名称"},
		{"eventtype", "事件类型"},
		{"action", "行为"},
	}
	// In a log of events, id is more likely the row's than the user's.
	bareIDHeaders = []string{"id", "ids"}
	// timeEndings finds order_date or 登录时间 in a log that has no usual header for its times.
	timeEndings = []string{"date", "time", "timestamp", "edat", "日期", "时间", "時間"}
)

// headerKey makes User ID, user_id and ｕｓｅｒｉｄ the same.
func headerKey(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#'`", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(header))
}

// headerNames is the keys by which a header row is recognised: the usual ones,
// and those that the options name.
type headerNames map[string]bool

func newHeaderNames(options Options) headerNames {
	names := headerNames{}
	for _, group := range slices.Concat(userHeaders, timeHeaders, eventHeaders, [][]string{bareIDHeaders}) {
		for _, key := range group {
			names[key] = true
		}
	}
	typed := []string{options.UserColumn, options.TimeColumn, options.EventColumn}
	for _, dimension := range options.Dimensions {
		column, _ := splitDimension(dimension)
		typed = append(typed, column)
	}
	for _, column := range typed {
		if key := headerKey(column); key != "" && !allDigits(key) {
			names[key] = true
		}
	}
	return names
}

// count says how many known headers a row has. A row that has a date is data,
// or a detail of the export such as "Date,2026-04-03", and has none.
func (names headerNames) count(cells []string) int {
	found := map[string]bool{}
	for _, cell := range cells {
		if key := headerKey(cell); names[key] {
			found[key] = true
		}
	}
	if len(found) == 1 && slices.ContainsFunc(cells, isDate) {
		return 0
	}
	return len(found)
}

// splitDimension takes COL[=NAME] apart.
func splitDimension(typed string) (column, name string) {
	column, name, _ = strings.Cut(typed, "=")
	return trim(column), trim(name)
}
