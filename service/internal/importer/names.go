package importer

import (
	"cmp"
	"regexp"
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
	// vagueEventHeaders may as well stand over a dimension.
	vagueEventHeaders = []string{"行为类型", "behaviortype", "behaviourtype", "actiontype", "操作类型"}
	// In a log of events, id is more likely the row's than the user's.
	bareIDHeaders = []string{"id", "ids"}
	// timeEndings finds order_date or 登录时间 in a log that has no usual header for its times.
	timeEndings = []string{"date", "time", "timestamp", "edat", "日期", "时间", "時間"}
	// timeWord finds Buy Ts or paid_at where those find none. It is a word of its own, or points would match.
	timeWord = regexp.MustCompile(`([ _.-](?i:ts|dt|at|day|utc)|[a-z](Ts|TS|Dt|DT|At))$`)
	// qualified is a header after the name of its table, as Hive prints it: t.user_id.
	qualified = regexp.MustCompile(`^(?:\w+\.)+([^.]+)$`)

	usualHeaders = slices.Concat(slices.Concat(userHeaders, timeHeaders, eventHeaders, [][]string{vagueEventHeaders, bareIDHeaders})...)
	// The last group of userHeaders is plain words, which end many an id too.
	userIDHeaders  = slices.Concat(userHeaders[:len(userHeaders)-1]...)
	anyUserHeaders = slices.Concat(slices.Concat(userHeaders...), bareIDHeaders)
)

// longestHeader spares the work of folding a whole line that the wrong separator left in one cell.
const longestHeader = 1 << 10

// headerKey makes User ID, user_id and ｕｓｅｒｉｄ the same.
func headerKey(header string) string {
	if len(header) > longestHeader {
		return header
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#'`", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(header))
}

// headerKeys gives the key of each header in a row. If the users are found only
// under a header such as t.user_id, the names of tables are dropped from all.
func headerKeys(headers []string) []string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = headerKey(header)
	}
	if slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(anyUserHeaders, key) }) {
		return keys
	}
	bare := slices.Clone(keys)
	for i, header := range headers {
		if strings.Contains(header, ".") && !slices.Contains(usualHeaders, keys[i]) {
			bare[i] = headerKey(qualified.ReplaceAllString(header, "$1"))
		}
	}
	if slices.ContainsFunc(bare, func(key string) bool { return slices.Contains(userIDHeaders, key) }) {
		return bare
	}
	return keys
}

// headerNames is the keys by which a header row is recognised: the usual ones,
// and those that the options name. There are none for a file that is said to have no header.
type headerNames map[string]bool

func newHeaderNames(options Options) headerNames {
	names := headerNames{}
	if options.Header == headerNo {
		return names
	}
	for _, key := range usualHeaders {
		names[key] = true
	}
	for _, column := range options.typedColumns() {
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
	for _, key := range headerKeys(cells[:(&row{cells: cells}).width()]) {
		if names[key] {
			found[key] = true
		}
	}
	if len(found) == 1 && slices.ContainsFunc(cells, isDate) {
		return 0
	}
	return len(found)
}

// typedColumns is every COL of the options.
func (o Options) typedColumns() []string {
	typed := []string{trim(o.UserColumn), trim(o.TimeColumn), trim(o.EventColumn)}
	for _, named := range o.namedColumns() {
		typed = append(typed, named.column)
	}
	return slices.DeleteFunc(typed, func(column string) bool { return column == "" })
}

// typedColumn is the COL[=NAME] of an option, taken apart.
type typedColumn struct{ option, column, name string }

// keptAs is the name of the dimension, amount or property.
func (t typedColumn) keptAs() string { return norm.NFC.String(cmp.Or(t.name, t.column)) }

// namedColumns is the options' dimensions, amounts and properties.
func (o Options) namedColumns() (named []typedColumn) {
	add := func(option string, values []string) {
		for _, typed := range values {
			column, name, _ := strings.Cut(typed, "=")
			named = append(named, typedColumn{option, trim(column), trim(name)})
		}
	}
	add("dimension", o.Dimensions)
	add("amount", o.Amounts)
	add("property", o.Properties)
	return named
}
